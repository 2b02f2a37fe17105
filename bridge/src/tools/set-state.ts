import { ours, theirs } from '../base/authorship.js';
import { clip } from '../base/mask.js';
import { refuse } from '../base/util.js';
import { storePath } from '../host/store.js';
import { tool } from '../page/tool.js';
import { sameJson } from '../privacy/serialize.js';

const NO_APP_STORE =
  "No app store is attached, so the app did not change: the value is only in the bridge's own store, which the app " +
  'has never read. Attach one in the app with wu.attachStore(store)';

export const set_state = tool({
  needs: 'writeStore',
  args: { path: 'name', value: 'any' },
  run({ path, value }, { page: { host } }) {
    const dotted = storePath(path);
    if (!dotted) throw refuse('"path" is required');
    const before: unknown = host.store.get(dotted);
    host.store.set(dotted, value);
    const after: unknown = host.store.get(dotted);
    if (Object.is(after, before) && !sameJson(after, value))
      throw refuse(`The store did not take the value for ${clip(path, 200)}`);
    return { path, value: theirs(value), updated: true, note: host.hasAppStore() ? undefined : ours(NO_APP_STORE) };
  },
});
