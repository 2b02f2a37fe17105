import { ours } from '../base/authorship.js';
import { tool } from '../page/tool.js';
import { list_apps } from './list-apps.js';

export const status = tool({
  async run(_args, call) {
    const { host, catalog, events } = call.page;
    await catalog.refresh();
    return {
      connected: true,
      framework: ours(host.framework),
      apps: list_apps.run({}, call),
      storeKeys: host.allows('readStore') ? Object.keys((host.store.get('') ?? {}) as object) : [],
      actionsCount: catalog.list().length,
      eventLogSize: events.length,
    };
  },
});
