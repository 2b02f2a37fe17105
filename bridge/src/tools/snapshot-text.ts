// A snapshot's lines for one client, who from then on has been shown their refs.

import { byteLength } from '../base/util.js';
import { coveredAmong } from '../input/covered.js';
import type { Call } from '../page/page.js';
import { entriesIn, type Entry, isEntry, type Item } from '../read/items.js';
import { type Line, linesOf, print } from '../read/lines.js';
import { isPageLarge } from '../read/near.js';
import { outline } from '../read/outline.js';
import { bookmarkAt, foldedPortion, isBookmark, type Portion, portionFor } from '../read/portion.js';
import { refOf } from '../read/refs.js';
import { shownTo } from '../read/shown.js';
import { focused, lineage, wholePage } from '../read/tree.js';

/** Room in the frame for all but the text. */
const ENVELOPE = 6000;
/** What an indent and a ref usually take. */
const USUAL = { indent: '    - ', ref: 'ref=e1000' };

export interface Subject {
  top: Element;
  interactive?: boolean;
}

export interface Written {
  lines: string[];
  items: Item[];
  rest?: Portion['rest'];
}

interface Reading {
  items: Item[];
  entries: Entry[];
  lines: Line[];
}

const alone = (control: Entry): Entry => ({
  ...control,
  children: control.children.filter((child) => !isEntry(child)).slice(0, 1),
});

function read({ top, interactive }: Subject, { page }: Call, portion?: Partial<Portion>): Reading {
  const items = outline(top, {
    isPassword: page.secrets.isPassword,
    narrowing: portion?.narrowing,
    fold: portion?.fold,
  });
  const entries = entriesIn(items);
  const isKept = (entry: Entry): boolean => entry.isControl || entry.role === 'folded' || isBookmark(entry);
  return { items, entries, lines: linesOf(interactive ? entries.filter(isKept).map(alone) : items) };
}

/** Nothing if the bookmark has no line of its own. */
function sideOf({ items, entries, lines }: Reading, side: 'before' | 'after'): Reading | undefined {
  const [entry, line] = [entries.findIndex(isBookmark), lines.findIndex(({ item }) => isBookmark(item))];
  const cut = <One>(all: One[], at: number): One[] => (side === 'before' ? all.slice(0, at) : all.slice(at + 1));
  return line < 0 ? undefined : { items, entries: cut(entries, entry), lines: cut(lines, line) };
}

function write({ items, entries, lines }: Reading, { top, interactive }: Subject, { client }: Call): Written {
  const controls = entries.filter(({ isControl }) => isControl);
  shownTo(client).keepAll(controls, (row) => !interactive && (top === wholePage() || lineage(row).includes(top)));
  const covered = coveredAmong(controls);
  const active = focused();
  const marksOf = ({ element, isControl }: Entry): string[] => [
    ...(covered.has(element) ? ['covered'] : []),
    ...(element === active ? ['focused'] : []),
    ...(isControl ? [`ref=${refOf(element)}`] : []),
  ];
  return { items, lines: lines.map((line) => `${'  '.repeat(line.depth)}- ${print(line, marksOf)}`) };
}

const fits = ({ lines }: Written, { maxPayload }: Call): boolean =>
  byteLength(JSON.stringify(lines)) + ENVELOPE <= maxPayload;

/** It may stop after `enough` characters. */
export function writeStart(subject: Subject, call: Call, enough?: number): Written {
  if (!isPageLarge()) return write(read(subject, call), subject, call);
  function sizeOf(row: Element): number {
    const { lines } = read({ ...subject, top: row }, call);
    const texts = lines.map((line) => USUAL.indent + print(line, ({ isControl }) => (isControl ? [USUAL.ref] : [])));
    return JSON.stringify(texts.join('\n')).length;
  }
  const portion = portionFor({ most: call.maxPayload, enough, sizeOf });
  const reading = read(subject, call, portion);
  const start = portion.rest ? sideOf(reading, 'before') : reading;
  if (!start) return writeStart(subject, call);
  const written = write(start, subject, call);
  return fits(written, call)
    ? { ...written, rest: portion.rest }
    : write(read(subject, call, foldedPortion()), subject, call);
}

/** The lines from `row` on, or nothing if it is no longer shown. */
export function writeRest(subject: Subject, call: Call, row: Element): string[] | undefined {
  function writeWith(portion: Partial<Portion>): Written | undefined {
    const rest = sideOf(read(subject, call, portion), 'after');
    return rest && write(rest, subject, call);
  }
  const whole = writeWith({ fold: (_, after) => (after === row ? bookmarkAt(row) : undefined) });
  return (!whole || fits(whole, call) ? whole : writeWith(foldedPortion(row)))?.lines;
}
