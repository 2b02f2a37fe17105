import type { Call } from '../page.js';
import { quote } from '../privacy/mask.js';
import { scrub } from '../privacy/redact.js';
import { buildError } from '../read/build-error.js';
import { find, query } from '../read/find.js';
import { linesOf, print } from '../read/lines.js';
import { entriesIn, type Entry, isEntry, outline } from '../read/outline.js';
import { refOf } from '../read/refs.js';
import { noteShown } from '../read/shown.js';
import { focused, isVisible, lineage, wholePage } from '../read/tree.js';
import { headlineOf, withMappedStacks } from '../source/headline.js';
import { describeElement, type Fields, refuse } from '../util.js';
import { tool } from './tool.js';

const MOST_ERRORS = 3;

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

/** A blank page is nearly always an app that failed to start. */
async function explainBlank({ page }: Call): Promise<Fields> {
  if (!page.host.allows('readDiagnostics'))
    return { note: 'The page is blank. wu_console may say why, with readDiagnostics on' };
  const messages = new Set(page.console.entries.filter(({ level }) => level === 'error').map(({ message }) => message));
  const errors = await Promise.all(
    [...messages].slice(0, MOST_ERRORS).map(async (message) => headlineOf(await withMappedStacks(page, message))),
  );
  if (!errors.length)
    return { note: 'The page is blank, and wu_console has no errors. It may still be loading: see wu_network' };
  return { note: 'The page is blank. wu_console has more on its errors', errors };
}

export const snapshot = tool({
  needs: 'readDOM',
  args: { appName: 'name?', selector: 'name?', interactive: 'boolean?' },
  async run({ appName, selector, interactive }, call) {
    const top = topOf(appName, selector, call);
    if (!isVisible(top)) throw refuse(`${describeElement(top)} is hidden`);
    const items = outline(top, call.page.secrets);
    const controls = entriesIn(items).filter(({ isControl }) => isControl);
    noteShown(controls);
    const active = focused();
    const marksOf = ({ element, isControl }: Entry): string[] => [
      ...(element === active ? ['focused'] : []),
      ...(isControl ? [`ref=${refOf(element)}`] : []),
    ];
    const lines = linesOf(interactive ? controls.map(alone) : items).map(
      (line) => `${'  '.repeat(line.depth)}- ${print(line, marksOf)}`,
    );
    const error = buildError();
    const app = appName ?? '(page)';
    // Before the text, which a long result has cut.
    if (call.isAgent)
      return {
        app,
        url: scrub(location.href, 2000),
        buildError: error,
        ...(!items.length && top === wholePage() && (await explainBlank(call))),
        snapshot: lines.join('\n'),
        timestamp: Date.now(),
      };
    if (error) lines.unshift(`- buildError: ${quote(error)}`);
    return { app, snapshot: lines.join('\n'), timestamp: Date.now() };
  },
});
