import { ours } from '../base/authorship.js';
import { quote } from '../base/mask.js';
import { byteLength, describeElement, refuse } from '../base/util.js';
import { coveredAmong } from '../input/covered.js';
import type { Call } from '../page/page.js';
import { tool } from '../page/tool.js';
import { scrub } from '../privacy/redact.js';
import { buildError } from '../read/build-error.js';
import { find, query } from '../read/find.js';
import { foldBetween } from '../read/fold.js';
import { entriesIn, type Entry, isEntry, type Item } from '../read/items.js';
import { linesOf, print } from '../read/lines.js';
import { isPageLarge, nearRows } from '../read/near.js';
import { outline } from '../read/outline.js';
import { refOf } from '../read/refs.js';
import { shownTo } from '../read/shown.js';
import { focused, isVisible, lineage, wholePage } from '../read/tree.js';
import { explainFailure } from './failed-page.js';

/** Of a snapshot, for each element of a list. Plain tables have 10 to 20. */
const LEAST_BYTES_EACH = 8;
/** Room in the frame for all but the text. */
const ENVELOPE = 6000;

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

const alone = (control: Entry): Entry => ({
  ...control,
  children: control.children.filter((child) => !isEntry(child)).slice(0, 1),
});

function write(
  top: Element,
  interactive: boolean | undefined,
  isFolded: boolean,
  { page, client }: Call,
): { lines: string[]; items: Item[] } {
  const items = outline(top, {
    isPassword: page.secrets.isPassword,
    ...(isFolded && { narrowing: nearRows, fold: foldBetween }),
  });
  const entries = entriesIn(items);
  const controls = entries.filter(({ isControl }) => isControl);
  shownTo(client).keepAll(controls, (row) => !interactive && (top === wholePage() || lineage(row).includes(top)));
  const covered = coveredAmong(controls);
  const active = focused();
  const marksOf = ({ element, isControl }: Entry): string[] => [
    ...(covered.has(element) ? ['covered'] : []),
    ...(element === active ? ['focused'] : []),
    ...(isControl ? [`ref=${refOf(element)}`] : []),
  ];
  const shown = interactive
    ? entries.filter(({ isControl, role }) => isControl || role === 'folded').map(alone)
    : items;
  return {
    lines: linesOf(shown).map((line) => `${'  '.repeat(line.depth)}- ${print(line, marksOf)}`),
    items,
  };
}

export const snapshot = tool({
  needs: 'readDOM',
  args: { appName: 'name?', selector: 'name?', interactive: 'boolean?' },
  async run({ appName, selector, interactive }, call) {
    const top = topOf(appName, selector, call);
    if (!isVisible(top)) throw refuse(`${describeElement(top)} is hidden`);
    const size = Element.prototype.getElementsByTagName.call(top, '*').length;
    const isHopeless = size * LEAST_BYTES_EACH > call.maxPayload && isPageLarge();
    let { lines, items } = write(top, interactive, isHopeless, call);
    if (!isHopeless && isPageLarge() && byteLength(JSON.stringify(lines)) + ENVELOPE > call.maxPayload)
      ({ lines, items } = write(top, interactive, true, call));
    const error = buildError();
    const app = appName ?? '(page)';
    // Before the text, which a long result has cut.
    if (call.isAgent)
      return {
        app,
        url: scrub(location.href, 2000),
        buildError: error,
        ...(top === wholePage() && (await explainFailure(items, call))),
        snapshot: ours(lines.join('\n')),
        timestamp: Date.now(),
      };
    if (error) lines.unshift(`- buildError: ${quote(error)}`);
    return { app, snapshot: ours(lines.join('\n')), timestamp: Date.now() };
  },
});
