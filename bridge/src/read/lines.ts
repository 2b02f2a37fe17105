// An outline as lines of text. Everything from the page is quoted, so that no text can pass for a line or a ref.

import { quote, REDACTED } from '../base/mask.js';
import { CELL, type Entry, isEntry, type Item, type Prose } from './items.js';

export interface Line {
  item: Item;
  /** The children that fit on this line. */
  inlined: Item[];
  depth: number;
  parent?: Line;
}

/** Gives the marks that depend on who asks, such as the ref. */
export type ExtraMarks = (entry: Entry) => string[];

function fitsInline(item: Item): boolean {
  if (!isEntry(item)) return true;
  if (!CELL.test(item.role) || item.isControl) return !item.children.length;
  return !item.name && !item.marks.length && item.children.every(fitsInline);
}

export function linesOf(items: Item[], parent?: Line, lines: Line[] = []): Line[] {
  for (const item of items) {
    const line: Line = { item, inlined: [], depth: parent ? parent.depth + 1 : 0, parent };
    lines.push(line);
    if (!isEntry(item)) continue;
    const { role, children, value } = item;
    const isShort = role === 'row' || (children.length === 1 && !children.some(isEntry));
    if (!value && isShort && children.every(fitsInline)) line.inlined = children;
    else linesOf(children, line, lines);
  }
  return lines;
}

function heading(entry: Entry, extraMarks?: ExtraMarks): string {
  const { role, name, marks, value } = entry;
  const shownValue = value === REDACTED ? value : value && quote(value);
  const allMarks = extraMarks ? [...marks, ...extraMarks(entry)] : marks;
  return (
    role +
    (name && ` ${quote(name)}`) +
    allMarks.map((mark) => ` [${mark}]`).join('') +
    (shownValue ? `: ${shownValue}` : '')
  );
}

const printProse = ({ text, mark }: Prose): string => (mark ? `${quote(text)} [${mark}]` : quote(text));

function inline(item: Item, extraMarks?: ExtraMarks): string {
  if (!isEntry(item)) return printProse(item);
  if (!CELL.test(item.role) || item.isControl) return heading(item, extraMarks);
  return item.children.map((child) => inline(child, extraMarks)).join(' ') || '""';
}

/** Without its indent. */
export function print({ item, inlined }: Line, extraMarks?: ExtraMarks): string {
  if (!isEntry(item)) return printProse(item);
  const head = heading(item, extraMarks);
  return inlined.length ? `${head}: ${inlined.map((child) => inline(child, extraMarks)).join(' | ')}` : head;
}
