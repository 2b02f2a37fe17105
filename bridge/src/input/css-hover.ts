// CSS :hover follows only a real mouse. While ours rests somewhere, the page's own rules also match an attribute.
// They are changed in place, which keeps their order, layers and conditions.

import { allRoots, lineage } from '../read/tree.js';
import { builtIn } from '../util.js';

const HOVER_MARK = 'data-wu-hover';
/** An escaped colon and a quoted text are passed over. */
const HOVER = /\\.|"(?:\\.|[^"\\])*"|:hover(?![\w-])/g;

let resting: { undo: AbortController; stop: AbortSignal } | undefined;

/** Returns how many style sheets could not be read. */
function widen(sheet: CSSStyleSheet | CSSGroupingRule, undo: AbortSignal): number {
  let rules: CSSRuleList | undefined;
  try {
    rules = sheet.cssRules;
  } catch {
    return 1;
  }
  let unread = 0;
  for (const rule of (rules ?? []) as Iterable<CSSStyleRule & Partial<CSSImportRule>>) {
    const original = rule.selectorText as string | undefined;
    if (original?.includes(':hover')) {
      rule.selectorText = original.replace(HOVER, (part) => (part === ':hover' ? `:is(:hover,[${HOVER_MARK}])` : part));
      undo.addEventListener('abort', () => (rule.selectorText = original));
    }
    unread += widen(rule.styleSheet ?? rule, undo);
  }
  return unread;
}

/** Holds until the next move of our pointer or of the real one, or `stop`. Returns how many sheets it could not read. */
export function applyHover(element: Element, stop: AbortSignal): number {
  resting?.undo.abort();
  if (stop.aborted) return 0;
  const undo = new AbortController();
  const { signal } = undo;
  resting = { undo, stop };
  stop.addEventListener('abort', () => undo.abort(), { signal });
  // The browser also sends a move when the page shifts under a mouse that lies still.
  addEventListener(
    'pointermove',
    ({ isTrusted, movementX, movementY }) => isTrusted && (movementX || movementY) && undo.abort(),
    { capture: true, signal },
  );
  for (const one of lineage(element)) {
    builtIn(one, 'setAttribute').call(one, HOVER_MARK, '');
    signal.addEventListener('abort', () => builtIn(one, 'removeAttribute').call(one, HOVER_MARK));
  }
  const sheets = new Set(allRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]));
  return [...sheets].reduce((unread, sheet) => unread + widen(sheet, signal), 0);
}

/** Ends the hover, unless the pointer is going to something that only the hover shows, such as a menu's item. */
export function leaveHover(next: Element, isInReach: () => boolean): void {
  if (!resting || resting.undo.signal.aborted) return;
  resting.undo.abort();
  if (!isInReach()) applyHover(next, resting.stop);
}
