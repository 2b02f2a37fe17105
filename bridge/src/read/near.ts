// On a large page, the work for one command follows what is in view, and passes over the far rows of long lists.

import { builtIn } from '../base/util.js';
import { boxOf, countOf, firstChildOf, isElement, nextSiblingOf, parentNodeOf, viewOf, within } from './dom.js';

/** A page with fewer elements is always read whole. */
const LARGE_PAGE = 5000;
const LONG_LIST = 100;
/** A list's ends often hold something else: a heading, a total, a dialog. */
const END = 5;
const MOST_PROBES = 10;
const CAPTIONS = ['aria-label', 'alt', 'title', 'placeholder', 'value'];

export const isPageLarge = (): boolean => !!document.getElementsByTagName('*')[LARGE_PAGE];

/** The box of the first row from `index` on that is in the list's flow. */
function boxFrom(rows: HTMLCollection, index: number): DOMRect | undefined {
  for (let at = index; at < Math.min(rows.length, index + MOST_PROBES); at++) {
    const row = rows[at] as Element;
    const box = boxOf(row);
    if (box.height && !/fixed|sticky/.test(getComputedStyle(row).position)) return box;
  }
  return undefined;
}

/**
 * For a long list whose rows run down the page: the places of the first that is in view, and of the first below.
 * `margin` widens the view, in heights of the window.
 */
export function rowsInView(list: Element, margin: number): [from: number, to: number] | undefined {
  const length = countOf(list);
  if (length < LONG_LIST) return undefined;
  const rows = builtIn(list, 'children');
  const [first, middle, last] = [END, length >> 1, length - END - MOST_PROBES].map((at) => boxFrom(rows, at));
  if (!first || !middle || !last || first.bottom > middle.top || middle.bottom > last.top) return undefined;

  function firstWhere(isPast: (box: DOMRect) => boolean): number | undefined {
    let [low, high] = [0, length];
    while (low < high) {
      const at = (low + high) >> 1;
      const box = boxFrom(rows, at);
      if (!box && at < length - MOST_PROBES) return undefined;
      if (!box || isPast(box)) high = at;
      else low = at + 1;
    }
    return low;
  }
  const { innerHeight } = viewOf(list);
  const from = firstWhere(({ bottom }) => bottom >= -margin * innerHeight);
  const to = firstWhere(({ top }) => top > (1 + margin) * innerHeight);
  return from === undefined || to === undefined ? undefined : [from, Math.max(from, to)];
}

/** Gives the rows of a long list that are worth reading, in order. Nothing stands for all that the element holds. */
export type Narrowing = (list: Element) => Element[] | undefined;

export const nearRows: Narrowing = (list) => {
  const range = rowsInView(list, 0.25);
  if (!range) return undefined;
  const rows = builtIn(list, 'children');
  const near: Element[] = [];
  let at = 0;
  for (const [from, to] of [[0, END], range, [rows.length - END, rows.length]] as const)
    for (at = Math.max(at, from); at < to; at++) near.push(rows[at] as Element);
  return near;
};

/** Nothing on a page that is small enough to be read whole. */
export const ifLarge = (narrowing: Narrowing): Narrowing | undefined => (isPageLarge() ? narrowing : undefined);

/** The near rows, and the far ones that `farIn` gives. */
export const nearAnd =
  (farIn: (list: Element) => Iterable<Element>): Narrowing =>
  (list) => {
    const near = nearRows(list);
    if (!near) return undefined;
    const kept = new Set([...near, ...farIn(list)]);
    return kept.size > near.length ? rowsOf(list).filter((row) => kept.has(row)) : near;
  };

export function rowsOf(list: Element): Element[] {
  const rows = [];
  for (let row = firstChildOf(list); row; row = nextSiblingOf(row)) if (isElement(row)) rows.push(row);
  return rows;
}

function rowsWithText(list: Element, words: string[]): Element[] {
  const hasAll = (element: Element): boolean => {
    const markup = builtIn(element, 'textContent').normalize().toLowerCase();
    return words.every((word) => markup.includes(word));
  };
  return hasAll(list) ? rowsOf(list).filter(hasAll) : [];
}

/** Loses no row that shows the text, given the `hosts` of shadow roots and frames with their ancestors. */
export const rowsThatMayShow = (text: string, hosts: Element[]): Narrowing =>
  nearAnd((list) => [
    ...rowsWithText(list, text.toLowerCase().split(' ')),
    ...hosts.filter((host) => parentNodeOf(host) === list),
  ]);

/** Those with the text in one piece, in their content or in a caption. */
export function rowsLikelyToShow(text: string): Narrowing {
  const captioned = CAPTIONS.map((name) => `[${name}*="${CSS.escape(text)}" i]`).join();
  function rowOf(inner: Node, list: Element): Element {
    const parent = parentNodeOf(inner) as Element;
    return parent === list ? (inner as Element) : rowOf(parent, list);
  }
  return nearAnd((list) => [
    ...rowsWithText(list, [text.toLowerCase()]),
    ...within(list, captioned).map((one) => rowOf(one, list)),
  ]);
}

/** Keeps what it gave for each long list. */
export function once(narrowing: Narrowing, kept = new Map<Element, Element[]>()): Narrowing {
  return (list) => {
    const rows = kept.get(list) ?? narrowing(list);
    if (rows) kept.set(list, rows);
    return rows;
  };
}
