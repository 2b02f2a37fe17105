// Joins the texts that an outline's walk meets into runs.

import { isEntry, type Item, type Prose } from './items.js';
import { squeeze } from './tree.js';

/** The block to which the text after it belongs, and how that text is to be taken. */
export type Block = Omit<Prose, 'text'>;

/** While walking: some text, a finished item, or the start of a block. */
export type Piece = string | Item | { block: Block };

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** Decor that only repeats its neighbour, or is a sign such as a bullet, tells nothing. */
function isIdle(item: Item, index: number, items: Item[]): boolean {
  if (isEntry(item) || !item.isDecor) return false;
  const repeats = (other?: Item): boolean =>
    !!other && (isEntry(other) ? other.name : !other.isDecor && !other.mark && other.text) === item.text;
  return !hasWords(item.text) || repeats(items[index - 1]) || repeats(items[index + 1]);
}

/** Joins the runs of text that no block or entry divides. */
export function joinRuns(pieces: Piece[], top: Block): Item[] {
  const items: Item[] = [];
  let run = '';
  let block = top;
  let hasDecor = false;
  pieces.push({ block: top });
  for (const piece of pieces) {
    if (typeof piece === 'string') {
      run += piece;
      continue;
    }
    if ((run &&= squeeze(run))) {
      items.push({ ...block, text: run });
      hasDecor ||= !!block.isDecor;
    }
    run = '';
    if ('block' in piece) block = piece.block;
    else items.push(piece);
  }
  return hasDecor ? items.filter((item, index) => !isIdle(item, index, items)) : items;
}
