// How much of each long list a snapshot reads. A few of its rows tell how long the whole would be.

import { builtIn } from '../base/util.js';
import { countOf, isText } from './dom.js';
import { foldBetween } from './fold.js';
import { type Entry, isEntry, type Item } from './items.js';
import { type Narrowing, nearAnd, rowsInView, rowsOf } from './near.js';
import type { Options } from './outline.js';
import { inScreenOrder } from './screen-order.js';
import { childrenOf, parentOf } from './tree.js';

const SAMPLES = 8;
/** For the error of a guess from so few rows. */
const MARGIN = 1.1;
const BOOKMARK = 'bookmark';

export interface Room {
  /** With more characters than this, the lists are folded. */
  most: number;
  /** With more than this, reading may stop. */
  enough?: number;
  sizeOf(row: Element): number;
}

export interface Portion extends Required<Pick<Options, 'narrowing' | 'fold'>> {
  /** The first row that was left unread, and a guess at the characters from there on. */
  rest?: { row: Element; size: number };
}

export const isBookmark = (item: Item): boolean => isEntry(item) && item.role === BOOKMARK;

/** Marks the place before `row`. It is never printed. */
export const bookmarkAt = (row: Element): Entry => ({
  element: row,
  role: BOOKMARK,
  name: '',
  marks: [],
  isControl: false,
  children: [],
});

/** Whether its first rows read the same without the others. */
function isPlain(list: Element, rows: Element[]): boolean {
  const style = getComputedStyle(list);
  return (
    ![...childrenOf(list)].some((child) => isText(child) && child.data.trim()) &&
    !getComputedStyle(rows[0] as Element).display.startsWith('inline') &&
    [...inScreenOrder(rows, style, style.display)].every((row, index) => row === rows[index])
  );
}

/** Has each long list's ends and the rows in view. A bookmark goes before `marked`. */
export function foldedPortion(marked?: Element): Portion {
  const folded = new Set<Element | null>();
  const near = nearAnd(() => (marked ? [marked] : []));
  return {
    narrowing(list) {
      const rows = near(list);
      if (rows) folded.add(list);
      return rows;
    },
    fold: (before, after) =>
      after === marked ? bookmarkAt(after) : folded.has(parentOf(after)) ? foldBetween(before, after) : undefined,
  };
}

/** Folds from the first list that could not be sent, or stops in the first that is more than enough. */
export function portionFor(room: Room): Portion {
  const folded = foldedPortion();
  let isFolding = false;
  let hasStopped = false;

  const narrowing: Narrowing = (list) => {
    if (hasStopped) return [];
    if (isFolding) return folded.narrowing(list);
    if (portion.rest || !rowsInView(list, 0)) return undefined;
    const count = countOf(list);
    const children = builtIn(list, 'children');
    const samples = Array.from({ length: SAMPLES }, (_, at) => children[Math.floor(((at + 0.5) * count) / SAMPLES)]);
    const each = samples.reduce((sum, row) => sum + room.sizeOf(row as Element), 0) / SAMPLES;
    isFolding = each * count > room.most * MARGIN;
    if (isFolding) return folded.narrowing(list);

    const wanted = Math.ceil((room.enough ?? Infinity) / each);
    // What is read twice must be the smaller part.
    if (!(wanted * 2 < count)) return undefined;
    const rows = rowsOf(list);
    if (!isPlain(list, rows)) return undefined;
    portion.rest = { row: rows[wanted] as Element, size: Math.round((count - wanted) * each) };
    return rows.slice(0, wanted + 1);
  };
  const portion: Portion = {
    narrowing,
    fold(before, after) {
      if (after !== portion.rest?.row) return folded.fold(before, after);
      hasStopped = true;
      return bookmarkAt(after);
    },
  };
  return portion;
}
