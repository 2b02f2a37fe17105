import { ours } from '../base/authorship.js';
import { clock } from '../base/native-clock.js';
import { ownBrowser } from '../base/own-browser.js';
import { failureOf, type Fields, isRecord } from '../base/util.js';
import { waitForScripts } from '../base/waiting.js';
import { rememberOverReload, urlNow } from '../page/clients.js';
import type { Call, Page } from '../page/page.js';
import { checkArguments, demand, type Tool } from '../page/tool.js';
import { atOnce } from './at-once.js';
import { isFollowed, later } from './later.js';

export const UNKNOWN = Symbol();
const LEFT = Symbol();
const LEFT_FIRST = 'The page began to load anew before this could start, so nothing ran. Try again';

type Code = Awaited<ReturnType<typeof later>>;

const findIn = (tools: object, name: string): Tool | undefined =>
  Object.hasOwn(tools, name) ? (tools as Record<string, Tool>)[name] : undefined;

const needsMoreThanReading = ({ needs }: Tool): boolean => !!needs && !needs.startsWith('read');

/** WebKit drops loads once the page begins to leave. With no answer from here, the relay asks the next document. */
const outlast = (error: Error): Promise<never> =>
  new Promise((_, reject) => clock.startTimer(() => reject(error), 2000));

/** It spares a quiet page the code that is loaded on first use. */
const mayHaveNews = ({ page, client }: Call): boolean =>
  client.hasActed ||
  isFollowed(page) ||
  !!page.network.mocker ||
  !!ownBrowser()?.happenings.length ||
  client.url !== urlNow() ||
  client.errorMark < page.errors.count ||
  page.network.ring.since(client.requestMark).some(({ error, status }) => error ?? status >= 400);

/** Gives what `work` does, or else `LEFT` in the document's last moment, which is the last chance to answer. */
async function unlessLeft<Result>(
  work: Promise<Result> | undefined,
  { lifecycle }: Page,
): Promise<Result | typeof LEFT | undefined> {
  const done = new AbortController();
  const left = new Promise<typeof LEFT>((resolve) =>
    lifecycle.addEventListener('pagehide', () => resolve(LEFT), { signal: done.signal }),
  );
  return Promise.race([work, left]).finally(() => done.abort());
}

/** An update that reloads the page may come first. The relay then repeats a read by itself. */
async function awaitEdits(tool: Tool, code: Code | undefined, call: Call): Promise<Fields | undefined> {
  const caughtUp = tool.isSequel ? undefined : code?.catchUp(call);
  const changes = tool === atOnce.execute_action || needsMoreThanReading(tool);
  if (!changes) return void (await caughtUp);
  return (await unlessLeft(caughtUp, call.page)) === LEFT ? { error: ours(LEFT_FIRST) } : undefined;
}

async function withMeanwhile(result: unknown, call: Call): Promise<unknown> {
  // The relay does not pass on the first half of an act that loads a document.
  if (!call.isAgent || call.signal.aborted || (isRecord(result) && '$follow' in result)) return result;
  const code = mayHaveNews(call) ? await later(call.page).catch(() => undefined) : undefined;
  const meanwhile = await unlessLeft(
    code?.takeMeanwhile(call).catch(() => undefined),
    call.page,
  );
  if (meanwhile === LEFT) return result;
  rememberOverReload(call.client);
  // First, since a long result comes in parts.
  return meanwhile ? { meanwhile, ...(isRecord(result) ? result : { items: result }) } : result;
}

/** An action does not wait for the code that keeps the history. */
function noteAction(params: Fields, result: unknown, call: Call): void {
  if (!call.page.host.allows('readDOM')) return;
  later(call.page).then(
    ({ beginStep, endStep }) => {
      beginStep('execute_action', params, call);
      endStep(result, call);
    },
    () => {},
  );
}

/** Never throws: a failure is a result with `error`. */
export async function runCommand(command: string, params: Fields, call: Call): Promise<unknown> {
  let tool: Tool | undefined;
  let code: Code | undefined;
  let result: unknown;
  ownBrowser()?.tell('used');
  if (call.isAgent) call.page.usedAt = clock.wallTime();
  try {
    // Behind an old relay, a new one adds this prefix, so that a page too old for the call does not run it.
    const name = command.replace(/^agent-/, '');
    tool = findIn(atOnce, name);
    // One wait for each command at most, so that they keep their order.
    let loaded: Code | undefined;
    if (!tool) loaded = await later(call.page).catch(outlast);
    else if (call.isAgent && isFollowed(call.page)) loaded = await later(call.page).catch(() => undefined);
    tool ??= findIn(loaded?.tools ?? {}, name);
    if (!tool) return UNKNOWN;
    code = call.isAgent ? loaded : undefined;
    await waitForScripts();
    const refusal = params.edit ? undefined : await awaitEdits(tool, code, call);
    if (refusal) return refusal;
    await call.mayStart(!tool.startsLater && needsMoreThanReading(tool));
    if (tool.needs) demand(tool.needs, call);
    call.page.secrets.search();
    const args = checkArguments(tool.args ?? {}, params, call.isAgent);
    code?.beginStep(name, args, call);
    result = await tool.run(args, call);
  } catch (error) {
    result = failureOf(error);
  }
  code?.endStep(result, call);
  if (!code && call.isAgent && tool === atOnce.execute_action) noteAction(params, result, call);
  return tool && !tool.leavesMeanwhile ? withMeanwhile(result, call) : result;
}
