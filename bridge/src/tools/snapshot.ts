import { ours } from '../base/authorship.js';
import { quote } from '../base/mask.js';
import { describeElement, refuse } from '../base/util.js';
import { whileConnected } from '../page/connection-state.js';
import type { Call } from '../page/page.js';
import { tool } from '../page/tool.js';
import { scrub } from '../privacy/redact.js';
import { buildError } from '../read/build-error.js';
import { isConnected, rootOf } from '../read/dom.js';
import { find, query } from '../read/find.js';
import { selectorOf } from '../read/fold.js';
import { isVisible, lineage, wholePage } from '../read/tree.js';
import { randomHex } from '../wire/login.js';
import { explainFailure } from './failed-page.js';
import { type Subject, writeRest, writeStart } from './snapshot-text.js';

/** As many as a relay holds results for one client. */
const MOST_UNREAD = 32;

/** Where a snapshot has stopped. `place` finds the row again in a list that was drawn anew. */
interface Unread {
  top: WeakRef<Element>;
  interactive?: boolean;
  row: WeakRef<Element>;
  place?: string;
  url: string;
}

const unread = whileConnected(() => new Map<string, Unread>());

function leaveUnread({ top, interactive }: Subject, row: Element): string {
  const id = randomHex(8);
  const place = rootOf(row) === document ? selectorOf(row) : undefined;
  unread().set(id, { top: new WeakRef(top), interactive, row: new WeakRef(row), place, url: location.href });
  if (unread().size > MOST_UNREAD) unread().delete(unread().keys().next().value as string);
  return id;
}

function topOf(appName: string | undefined, selector: string | undefined, { page }: Call): Element {
  if (!appName) return selector ? find(selector) : wholePage();
  const escaped = CSS.escape(appName);
  const app =
    page.host.apps().find(({ name }) => name === appName)?.container ??
    query(`[data-wu-app="${escaped}"],#wu-app-${escaped}`)[0];
  if (!app) throw new Error(`App "${appName}" not found in DOM`);
  const top = selector ? query(selector).find((element) => lineage(element).includes(app)) : app;
  if (!top) throw new Error(`Element not found in app "${appName}": ${selector}`);
  return top;
}

export const snapshot = tool({
  needs: 'readDOM',
  args: { appName: 'name?', selector: 'name?', interactive: 'boolean?', $enough: 'number?' },
  async run({ appName, selector, interactive, $enough }, call) {
    const subject = { top: topOf(appName, selector, call), interactive };
    if (!isVisible(subject.top)) throw refuse(`${describeElement(subject.top)} is hidden`);
    const { lines, items, rest } = writeStart(subject, call, $enough);
    const error = buildError();
    const app = appName ?? '(page)';
    // Before the text, which a long result has cut.
    if (call.isAgent)
      return {
        app,
        url: scrub(location.href, 2000),
        buildError: error,
        ...(subject.top === wholePage() && (await explainFailure(items, call))),
        snapshot: ours(lines.join('\n')),
        ...(rest
          ? { $rest: ours({ id: leaveUnread(subject, rest.row), bytes: rest.size }) }
          : { timestamp: Date.now() }),
      };
    if (error) lines.unshift(`- buildError: ${quote(error)}`);
    return { app, snapshot: ours(lines.join('\n')), timestamp: Date.now() };
  },
});

function readOn({ top, interactive, row, place, url }: Unread, call: Call): string[] | undefined {
  const [subject, known] = [top.deref(), row.deref()];
  const from = known && isConnected(known) ? known : place && url === location.href && document.querySelector(place);
  return subject && from ? writeRest({ top: subject, interactive }, call, from) : undefined;
}

/** Only the relay sends this, and joins the result to the snapshot's own. */
export const snapshot_rest = tool({
  needs: 'readDOM',
  leavesMeanwhile: true,
  args: { id: 'string' },
  run({ id }, call) {
    const left = unread().get(id);
    const lines = left && readOn(left, call);
    if (!lines)
      throw refuse('The rest of that snapshot was not read, and its list has left the page. Take a new snapshot');
    return { snapshot: ours(lines.map((line) => `\n${line}`).join('')), timestamp: Date.now() };
  },
});
