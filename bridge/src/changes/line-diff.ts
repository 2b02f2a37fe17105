// Which lines of an outline came, went, changed or moved.

import { type Entry, isEntry, textOf } from '../read/items.js';
import { type Line, print } from '../read/lines.js';

export interface Diff {
  /** For each later line that is not new, the earlier one that it goes on from. */
  origins: Map<Line, Line>;
  changed: Set<Line>;
  moved: Set<Line>;
  removed: Line[];
}

const ROW = /^(row|listitem|article|treeitem)$/;
const LAYER = /^(dialog|alertdialog|menu|listbox)$/;

/** For each line, the nearest line round it with one of these roles, as `tell` gives that. */
function enclosing(
  lines: Line[],
  roles: RegExp,
  tell = ({ role, name }: Entry) => role + name,
): Map<Line | undefined, string> {
  const texts = new Map<Line | undefined, string>();
  for (const line of lines) {
    const { item, parent } = line;
    texts.set(line, isEntry(item) && roles.test(item.role) ? tell(item) : (texts.get(parent) ?? ''));
  }
  return texts;
}

/** The text of each line's row, which tells one Delete button from the next. */
const rowTexts = (lines: Line[]): Map<Line | undefined, string> =>
  enclosing(lines, ROW, (row) => textOf(row).slice(0, 300));

/** The positions of the longest rising run, which need not be unbroken. */
function longestRise(values: number[]): Set<number> {
  const ends: number[] = [];
  const previous = values.map((value, index) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((values[ends[middle] as number] as number) < value) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    return ends[low - 1];
  });
  const rise = new Set<number>();
  for (let index = ends.at(-1); index !== undefined; index = previous[index]) rise.add(index);
  return rise;
}

/** `texts` has each line as it was printed in its own time, since what is masked may have changed. */
export function diffLines(before: Line[], after: Line[], texts: Map<Line, string>): Diff {
  const rows = new Map([...rowTexts(before), ...rowTexts(after)]);
  const layers = new Map([...enclosing(before, LAYER), ...enclosing(after, LAYER)]);
  const ids = new Map<Element, number>();
  const idOf = ({ item: { element } }: Line): number => ids.get(element) ?? ids.set(element, ids.size).size - 1;
  const wordsOf = (line: Line): string => texts.get(line) ?? print(line);
  const origins = new Map<Line, Line>();
  const unmatched = new Set(before);
  let open = after;

  function matchBy(keyOf: (line: Line) => string): void {
    const waiting = new Map<string, Line[]>();
    for (const line of [...unmatched].reverse()) {
      const key = keyOf(line);
      if (!waiting.get(key)?.push(line)) waiting.set(key, [line]);
    }
    for (const line of open) {
      const origin = waiting.get(keyOf(line))?.pop();
      if (origin) origins.set(line, origin);
      if (origin) unmatched.delete(origin);
    }
    open = open.filter((line) => !origins.has(line));
  }
  // A list may hand a row's nodes to another row, so what a line says counts for more than whose line it is.
  matchBy((line) => `${idOf(line)} ${wordsOf(line)} ${rows.get(line)}`);
  // A dialog's Delete is not the one that opened it.
  matchBy((line) => `${wordsOf(line)} ${rows.get(line)} ${layers.get(line)}`);
  matchBy((line) => `${idOf(line)} ${wordsOf(line)}`);
  matchBy((line) => `${idOf(line)} ${isEntry(line.item) && line.item.role}`);

  const changed = new Set(
    after.filter((line) => origins.has(line) && wordsOf(origins.get(line) as Line) !== wordsOf(line)),
  );
  const positions = new Map(before.map((line, index) => [line, index]));
  // Of lines that say the same, nobody can tell which has moved.
  const counts = new Map<string, number>();
  for (const line of before) counts.set(wordsOf(line), (counts.get(wordsOf(line)) ?? 0) + 1);
  const kept = after.filter((line) => origins.has(line) && counts.get(wordsOf(origins.get(line) as Line)) === 1);
  const inOrder = longestRise(kept.map((line) => positions.get(origins.get(line) as Line) as number));
  return { origins, changed, moved: new Set(kept.filter((_, index) => !inOrder.has(index))), removed: [...unmatched] };
}
