// CSS :hover follows only a real mouse. While ours rests somewhere, the page's own rules also match an attribute.
// They are changed in place, which keeps their order, layers and conditions.

import { patch } from '../base/patch.js';
import { builtIn } from '../base/util.js';
import { allRoots, lineage } from '../read/tree.js';

const HOVER_MARK = 'data-wu-hover';
/** An escaped colon and a quoted text are passed over. */
const HOVER = /\\.|"(?:\\.|[^"\\])*"|:hover(?![\w-])/g;

const QUERIES = ['matches', 'closest', 'querySelector', 'querySelectorAll'] as const;

const widened = (selector: string): string =>
  selector.replace(HOVER, (part) => (part === ':hover' ? `:is(:hover,[${HOVER_MARK}])` : part));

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
      rule.selectorText = widened(original);
      undo.addEventListener('abort', () => (rule.selectorText = original));
    }
    unread += widen(rule.styleSheet ?? rule, undo);
  }
  return unread;
}

/** Returns what takes the marks off again. */
function mark(elements: Element[]): () => void {
  const unmarked = elements.filter((one) => !builtIn(one, 'hasAttribute').call(one, HOVER_MARK));
  for (const one of unmarked) builtIn(one, 'setAttribute').call(one, HOVER_MARK, '');
  return () => unmarked.forEach((one) => builtIn(one, 'removeAttribute').call(one, HOVER_MARK));
}

/** Until `stop`, a script that asks for `:hover` is told of these elements too. */
export function answerHoverQueries(hovered: () => Element[], stop: AbortSignal): void {
  for (const owner of [Element, Document, DocumentFragment]) {
    for (const method of QUERIES) {
      patch(owner.prototype as Element, method, stop, (proceed, args) => {
        const [selector] = args;
        if (typeof selector !== 'string' || !selector.includes(':hover')) return proceed();
        args[0] = widened(selector);
        const unmark = mark(hovered());
        try {
          return proceed();
        } finally {
          unmark();
        }
      });
    }
  }
}

export class CssHover {
  readonly #stop: AbortSignal;
  #undo?: AbortController;

  constructor(stop: AbortSignal) {
    this.#stop = stop;
    stop.addEventListener('abort', () => this.#undo?.abort());
  }

  /** Holds until the next move of our pointer or of the real one. Returns how many sheets it could not read. */
  apply(element: Element): number {
    this.#undo?.abort();
    if (this.#stop.aborted) return 0;
    const undo = (this.#undo = new AbortController());
    const { signal } = undo;
    // The browser also sends a move when the page shifts under a mouse that lies still.
    addEventListener(
      'pointermove',
      ({ isTrusted, movementX, movementY }) => isTrusted && (movementX || movementY) && undo.abort(),
      { capture: true, signal },
    );
    signal.addEventListener('abort', mark(lineage(element)));
    answerHoverQueries(() => [], signal);
    const sheets = new Set(allRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]));
    return [...sheets].reduce((unread, sheet) => unread + widen(sheet, signal), 0);
  }

  /** Ends the hover, unless the pointer is going to something that only the hover shows, such as a menu's item. */
  leave(next: Element, isInReach: () => boolean): void {
    if (!this.#undo || this.#undo.signal.aborted) return;
    this.#undo.abort();
    if (!isInReach()) this.apply(next);
  }
}
