import type { Call } from '../page.js';
import { failureOf, type Fields } from '../util.js';
import { waitForScripts } from '../watch/waiting.js';
import { atOnce } from './at-once.js';
import { later } from './later.js';
import { checkArguments, demand, type Tool } from './tool.js';

export const UNKNOWN = Symbol();

const findIn = (tools: object, name: string): Tool | undefined =>
  Object.hasOwn(tools, name) ? (tools as Record<string, Tool>)[name] : undefined;

/** WebKit drops loads once the page begins to leave. With no answer from here, the relay asks the next document. */
const outlast = (error: unknown): Promise<never> => new Promise((_, reject) => setTimeout(reject, 2000, error));

/** Never throws: a failure is a result with `error`. */
export async function runCommand(command: string, params: Fields, call: Call): Promise<unknown> {
  try {
    // Behind an old relay, a new one adds this prefix, so that a page too old for the call does not run it.
    const name = command.replace(/^agent-/, '');
    const tool = findIn(atOnce, name) ?? findIn((await later(call.page).catch(outlast)).tools, name);
    if (!tool) return UNKNOWN;
    await waitForScripts();
    await call.mayStart(!tool.startsLater && !!tool.needs && !tool.needs.startsWith('read'));
    if (tool.needs) demand(tool.needs, call);
    call.page.secrets.search();
    return await tool.run(checkArguments(tool.args ?? {}, params, call.isAgent), call);
  } catch (error) {
    return failureOf(error);
  }
}
