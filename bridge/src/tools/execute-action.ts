import { denial, denialWithRemedy, PERMISSIONS } from '../host/permissions.js';
import { startUpLeft, waitUntil } from '../watch/waiting.js';
import { tool } from './tool.js';

export const execute_action = tool({
  args: { action: 'name', params: 'object?' },
  async run({ action, params = {} }, { page, signal, progress }) {
    const { host, catalog } = page;
    const patience = startUpLeft();
    // Just after a reload, the app may not have registered the action again yet.
    const isDecided = (): boolean =>
      !host.allows('executeActions') || catalog.list().some(({ name }) => name === action);
    if (patience > 0) await waitUntil(isDecided, patience, signal);
    if (!host.allows('executeActions')) return { action, success: false, reason: denialWithRemedy('executeActions') };
    page.actionsRunning++;
    const outcome = await catalog.execute(action, params, { signal, progress }).finally(() => page.actionsRunning--);
    const denied = PERMISSIONS.find((flag) => outcome.reason === denial(flag));
    return { action, ...outcome, ...(denied && { reason: denialWithRemedy(denied) }) };
  },
});
