import { ours } from '../base/authorship.js';
import { refuse } from '../base/util.js';
import { tool } from '../page/tool.js';

export const navigate = tool({
  needs: 'emitEvents',
  args: { route: 'name' },
  run({ route }, { page: { host }, isAgent }) {
    const audience = host.emit('shell:navigate', { route });
    const writes = host.allows('writeStore');
    const isHeard = audience === 'own' || (writes && host.isRead('currentPath'));
    if (isAgent && !isHeard && audience === 'none') {
      throw refuse(
        "The page did not move: nothing listens for shell:navigate or for the store's currentPath. Use wu_goto",
      );
    }
    try {
      if (writes) host.store.set('currentPath', route);
    } catch (error) {
      // A read-only store does not undo a navigation that the app has heard of.
      if (audience !== 'own') throw error;
    }
    const isSure = isAgent ? isHeard : audience === 'own';
    return {
      navigated: route,
      note: isSure ? undefined : ours('Nothing listens for shell:navigate, so the page may not have moved'),
    };
  },
});
