// A comparison as lines for a client: `+` came, `-` went, `~` changed.

import { clip } from '../base/mask.js';
import { is, isConnected } from '../read/dom.js';
import { type Entry, isEntry, type Item } from '../read/items.js';
import { type Line, print } from '../read/lines.js';
import { refOf } from '../read/refs.js';
import { type Shown, type Sighting, sightingsOf } from '../read/shown.js';
import { closest, isVisible, lineage } from '../read/tree.js';
import { type Comparison, controlsOn } from './dom-changes.js';
import { URGENT, wordsOn } from './glimpses.js';

const LONGEST_TEXT = 200;
const LONGEST_LINE = 600;
/** What went matters less than what came. */
const MOST_REMOVED = 12;
/** Controls that were drawn anew and look the same. More of them than this are left to the next snapshot. */
const MOST_RENEWED = 10;
/** A clock or a ticker is left out in silence. More lines than this are counted. */
const MOST_SILENT = 20;

interface Told {
  line: Line;
  sign: '+' | '-' | '~';
  remark?: string;
  /** Whether its controls are still there to be given refs. */
  isLive: boolean;
}

export interface DomReport {
  text: string;
  omitted: number;
  /** For the client to keep, once it is given the text. */
  sightings: Map<Element, Sighting>;
}

/** With its long texts cut, so that the ref after them is kept. */
function shortened(item: Item): Item {
  if (!isEntry(item)) return { ...item, text: clip(item.text, LONGEST_TEXT) };
  return { ...item, name: clip(item.name, LONGEST_TEXT), value: item.value && clip(item.value, LONGEST_TEXT) };
}

function present({ after, origins, changed, moved, far, touched }: Comparison, shown: Shown): Told[] {
  const isRenewed = (line: Line): boolean =>
    controlsOn(origins.get(line) as Line).some(({ element }) => shown.has(element) && !isConnected(element));
  const renewed = new Set(after.filter((line) => origins.has(line) && isRenewed(line)));
  return after.flatMap((line, index): Told[] => {
    const { element, isBehindModal } = line.item;
    if (!origins.has(line)) {
      // A part that was shut off already is read again only because a modal has opened.
      const isOld =
        isBehindModal && !lineage(element).some((one) => touched.added.has(one)) && !touched.places.has(element);
      return isOld ? [] : [{ line, sign: far.wasUnread(element) ? '~' : '+', isLive: true }];
    }
    // The select's own line has its value.
    if (is(element, 'option')) return [];
    if (moved.has(line) && wordsOn(line)) return [{ line, sign: '~', remark: 'moved', isLive: true }];
    // A row that now shows something else is told with its controls, whose refs then stand for that.
    const isRehoused = (): boolean =>
      after.slice(Math.max(0, index - 6), index + 6).some((near) => changed.has(near)) &&
      controlsOn(line).some((control) => shown.newRowOf(control.element));
    const isTold =
      changed.has(line) || (renewed.size <= MOST_RENEWED && renewed.has(line)) || (changed.size > 0 && isRehoused());
    return isTold ? [{ line, sign: '~', isLive: true }] : [];
  });
}

function gone({ removed }: Comparison): Told[] {
  const isStillShutOff = ({ item: { element, isBehindModal } }: Line): boolean =>
    !!isBehindModal && isConnected(element) && isVisible(element) && !!closest(element, '[aria-hidden=true],[inert]');
  return removed.filter((line) => !isStillShutOff(line)).map((line) => ({ line, sign: '-', isLive: false }));
}

/** One line stands for all that a modal had shut off. */
function returnOfThePage({ origins }: Comparison, told: Set<Line>): string[] {
  const back = [...origins].filter(([line, origin]) => origin.item.isBehindModal && !line.item.isBehindModal);
  const count = back.filter(([line]) => !told.has(line)).length;
  return count ? [`~ the page behind is back, with ${count} ${count === 1 ? 'line' : 'lines'} as before`] : [];
}

/** `room` is in characters of JSON. */
export function writeDom(comparison: Comparison, room: number, shown: Shown): DomReport {
  const { passed, doingOf, far, controls } = comparison;
  const glimpsed = passed.map((line): Told => ({ line, sign: '+', remark: 'came and went', isLive: false }));
  const found = { come: [...glimpsed, ...present(comparison, shown)], removed: gone(comparison) };
  const isOurs = ({ line }: Told): boolean => doingOf(line.item.element) !== 'page';
  const [come, removed] = [found.come.filter(isOurs), found.removed.filter(isOurs)];
  const all = [...come, ...removed];
  const withheld = found.come.length + found.removed.length - all.length;

  const wordedRemoved = removed.length > MOST_REMOVED ? removed.filter(({ line }) => wordsOn(line)) : removed;
  const signs = new Map([...come, ...wordedRemoved].map(({ line, sign }) => [line, sign]));
  function write({ line, sign, remark, isLive }: Told): string {
    let indent = '';
    for (let parent = line.parent; parent && signs.get(parent) === sign; parent = parent.parent) indent += '  ';
    const refs = (entry: Entry): string[] => (isLive && entry.isControl ? [`ref=${refOf(entry.element)}`] : []);
    const text = print({ ...line, item: shortened(line.item), inlined: line.inlined.map(shortened) }, refs);
    const cut = text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE).replace(/ \[?[^ ]*$/, '')} …` : text;
    // Its ref is about to stand for another row, and the line alone would not say so.
    const row =
      isLive &&
      !(isEntry(line.item) && line.item.role === 'row') &&
      controlsOn(line)
        .map(({ element }) => shown.newRowOf(element))
        .find(Boolean);
    const remarks = [
      remark,
      isLive && line.item.isBehindModal && 'behind the modal',
      isLive && doingOf(line.item.element) === 'restless' && 'keeps changing',
      row && `now in the row ${row}`,
    ].filter(Boolean);
    return `${sign} ${indent}${cut}${remarks.length ? ` (${remarks.join(', ')})` : ''}`;
  }

  // Where not all fits, messages come first, and the options of a select last.
  const rankOf = ({ line: { item }, isLive }: Told): number =>
    !isLive || closest(item.element, URGENT) ? 0 : is(item.element, 'option') || item.isBehindModal ? 2 : 1;
  const ranks = new Map(come.map((told) => [told, rankOf(told)]));
  const byRank = [...come].sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  const summary = returnOfThePage(comparison, new Set(come.map(({ line }) => line)));
  room -= JSON.stringify(summary).length;
  const written = new Map<Told, string>();
  for (const told of [...wordedRemoved.slice(0, 3), ...byRank, ...wordedRemoved.slice(3, MOST_REMOVED)]) {
    const text = write(told);
    if ((room -= JSON.stringify(text).length) < 0) break;
    written.set(told, text);
  }

  const kept = all.filter((told) => written.has(told));
  return {
    text: [...kept.map((told) => written.get(told)), ...summary].join('\n'),
    omitted: all.length - kept.length + far.omitted + (withheld > MOST_SILENT ? withheld : 0),
    sightings: sightingsOf(
      kept.flatMap(({ line, isLive }) => (isLive ? controlsOn(line) : [])),
      controls,
    ),
  };
}
