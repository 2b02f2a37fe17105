// What an outline is made of.

/** A run of text, with the block that holds it. */
export interface Prose {
  element: Element;
  text: string;
  /** Why no person can see it. */
  mark?: string;
  /** It is hidden from screen readers, and so is no part of a name. */
  isDecor?: boolean;
  isBehindModal?: boolean;
}

/** An element worth a line. */
export interface Entry {
  element: Element;
  role: string;
  name: string;
  /** Its states, each shown in brackets. */
  marks: string[];
  isControl: boolean;
  value?: string;
  children: Item[];
  isBehindModal?: boolean;
}

export type Item = Prose | Entry;

export const CELL = /^(cell|gridcell|columnheader|rowheader)$/;

export const isEntry = (item: Item): item is Entry => 'role' in item;
export const hasControl = (item: Item): boolean => isEntry(item) && (item.isControl || item.children.some(hasControl));
export const textOf = (item: Item): string =>
  isEntry(item) ? [item.name, ...item.children.map(textOf)].join(' ') : item.text;

/** Every entry, in the page's order. */
export function entriesIn(items: Item[], found: Entry[] = []): Entry[] {
  for (const item of items) {
    if (!isEntry(item)) continue;
    found.push(item);
    entriesIn(item.children, found);
  }
  return found;
}
