import { ours, theirs } from '../base/authorship.js';
import { pollUntil, startUpLeft } from '../base/waiting.js';
import { denial, explainDenial, PERMISSIONS } from '../host/permissions.js';
import { tool } from '../page/tool.js';
import type { Permission } from '../types.js';
import { later } from './later.js';

export const execute_action = tool({
  leavesMeanwhile: true,
  args: { action: 'name', params: 'object?' },
  async run({ action, params = {} }, { page, isAgent, signal, progress, mayStart }) {
    const { host, catalog } = page;
    const refusalFor = (flag: Permission) => {
      const { reason, remedy } = explainDenial(flag, isAgent);
      return { action, success: false, reason: ours(reason), remedy: ours(remedy) };
    };
    // Just after a reload, the app may not have registered the action again yet.
    const isDecided = (): boolean =>
      !host.allows('executeActions') || catalog.list().some(({ name }) => name === action);
    if (!isDecided()) await catalog.refresh();
    await pollUntil(isDecided, startUpLeft());
    if (!host.allows('executeActions')) return refusalFor('executeActions');
    const webTool = catalog.webTool(action);
    const runWebTool = webTool && (await later(page)).runWebTool;
    await mayStart();
    page.actionsRunning++;
    const outcome = await (
      runWebTool
        ? runWebTool(webTool, params, signal, isAgent)
        : host.execute(action, params, { signal, progress, mayStart })
    ).finally(() => page.actionsRunning--);
    // The relay looks for this key in the first place.
    if ('$content' in outcome) return outcome;
    const denied = PERMISSIONS.find((flag) => outcome.reason === denial(flag));
    return denied ? refusalFor(denied) : { action, ...outcome, result: theirs(outcome.result) };
  },
});
