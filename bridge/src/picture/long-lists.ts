// A picture of the window leaves out a long list's far rows, and keeps those in view in their place without them.

import { builtIn } from '../base/util.js';
import { boxOf, parentNodeOf } from '../read/dom.js';
import { type Narrowing, rowsInView } from '../read/near.js';

const isInFlow = (row: Element): boolean => !/fixed|absolute/.test(getComputedStyle(row).position);
const isSticky = (row: Element): boolean => getComputedStyle(row).position === 'sticky';
/** How many rows at each end are looked at for a header or a dialog. */
const END = 10;

export class LongLists {
  /** The styles that each copy gets on top of its own. */
  readonly restyled = new Map<Element, Record<string, string>>();
  readonly #kept = new Map<Node | null, Set<Element>>();

  readonly narrowing: Narrowing = (list) => {
    const range = rowsInView(list, 0);
    if (!range || builtIn(list, 'namespaceURI') !== document.documentElement.namespaceURI) return undefined;
    const rows = builtIn(list, 'children');
    const slice = (from: number, to: number): Element[] =>
      Array.from({ length: Math.max(0, to - from) }, (_, at) => rows[from + at] as Element);
    const [from, to] = range;
    const floats = (row: Element): boolean => !isInFlow(row) || isSticky(row);
    const [above, below] = [slice(0, Math.min(END, from)), slice(Math.max(to, rows.length - END), rows.length)];
    const inView = slice(from, to);
    const kept = [...above.filter(floats), ...inView, ...below.filter(floats)];
    const [first, last] = [
      above.find((row) => !floats(row) && boxOf(row).height),
      below.findLast((row) => !floats(row) && boxOf(row).height),
    ];
    const flowing = inView.filter((row) => isInFlow(row) && boxOf(row).height);
    const gapAbove = first && (flowing[0] ? boxOf(flowing[0]).top : boxOf(list).bottom) - boxOf(first).top;

    if (!/flex|grid/.test(getComputedStyle(list).display)) {
      // A table shares its height among the rows that it has, so one row stands in for each stretch.
      if (first) this.#stretch(first, (gapAbove ?? 0) - this.#gapAfter(first, rows[from - 1], flowing[0]));
      if (last) this.#stretch(last, boxOf(last).bottom - boxOf(rows[to] as Element).top);
      kept.push(...[first, last].filter((row) => !!row));
    } else if (gapAbove) {
      // The rest moves up to where the list begins, and is shifted back.
      for (const row of flowing) this.restyled.set(row, { translate: `0 ${gapAbove}px` });
      this.restyled.set(list, { alignContent: 'start', gridTemplateRows: 'none' });
    }
    this.#kept.set(list, new Set(kept));
    return kept;
  };

  /** The margin or spacing that will lie between the stand-in and the first row in view. */
  #gapAfter(first: Element, previous: Element | undefined, next: Element | undefined): number {
    if (!previous || !next) return 0;
    const margins = [getComputedStyle(first).marginBottom, getComputedStyle(next).marginTop].map(parseFloat);
    const isRow = getComputedStyle(first).display === 'table-row';
    return isRow ? boxOf(next).top - boxOf(previous).bottom : Math.max(...margins);
  }

  #stretch(row: Element, height: number): void {
    const size = `${height}px`;
    this.restyled.set(row, {
      height: size,
      blockSize: size,
      maxHeight: 'none',
      boxSizing: 'border-box',
      visibility: 'hidden',
    });
  }

  isLeftOut(row: Element): boolean {
    return this.#kept.get(parentNodeOf(row))?.has(row) === false;
  }
}
