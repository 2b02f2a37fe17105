// The snapshot's lines that an act changed: `+` came, `-` went, `~` changed.

import { clip } from '../privacy/mask.js';
import type { Secrets } from '../privacy/secrets.js';
import { is, isConnected } from '../read/dom.js';
import { type Line, linesOf, print } from '../read/lines.js';
import { ifLarge, type Narrowing } from '../read/near.js';
import { entriesIn, type Entry, isEntry, type Item, type Options, outline, textOf } from '../read/outline.js';
import { refOf } from '../read/refs.js';
import { newRowOf, noteShown, wasShown } from '../read/shown.js';
import { closest, isVisible, squeeze, wholePage } from '../read/tree.js';
import type { Mutations } from '../watch/mutations.js';
import { FarRows } from './far-rows.js';
import { type Diff, diffLines } from './line-diff.js';

const LONGEST_TEXT = 200;
const LONGEST_LINE = 600;
/** What went matters less than what came. */
const MOST_REMOVED = 12;
/** Controls that were drawn anew and look the same. More of them than this are left to the next snapshot. */
const MOST_RENEWED = 10;
const MOST_GLIMPSES = 200;
/** A larger part that comes and goes is a screen, and no message. */
const LARGEST_GLIMPSED = 300;
const MOST_PLAIN_PASSED = 8;
const URGENT = '[role=alert],[role=alertdialog],[role=status],[aria-live],[aria-invalid=true],output';

interface Told {
  line: Line;
  sign: '+' | '-' | '~';
  remark?: string;
  /** Whether its controls are still there to be given refs. */
  isLive: boolean;
}

const controlsOn = ({ item, inlined }: Line): Entry[] =>
  [...(isEntry(item) ? [item] : []), ...entriesIn(inlined)].filter(({ isControl }) => isControl);

/** What a line says, without its role and its states. */
const wordsOn = ({ item, inlined }: Line): string =>
  squeeze(isEntry(item) ? [item.name, ...inlined.map(textOf)].join(' ') : item.text);

/** With its long texts cut, so that the ref after them is kept. */
function shortened(item: Item): Item {
  if (!isEntry(item)) return { ...item, text: clip(item.text, LONGEST_TEXT) };
  return { ...item, name: clip(item.name, LONGEST_TEXT), value: item.value && clip(item.value, LONGEST_TEXT) };
}

export class DomChanges {
  readonly #mutations: Mutations;
  readonly #options: Options;
  readonly #far = new FarRows();
  readonly #before: Line[];
  readonly #texts: Map<Line, string>;
  /** Lines seen during the wait, by their words without digits, since a count or a percentage is one message. */
  readonly #glimpses = new Map<string, { line: Line; isUrgent: boolean }>();

  constructor(mutations: Mutations, isPassword: Secrets['isPassword'], isNewPage: boolean) {
    this.#mutations = mutations;
    this.#options = { isPassword, withBackdrop: !isNewPage };
    this.#before = isNewPage ? [] : this.#linesIn(wholePage(), ifLarge(this.#far.before));
    this.#texts = new Map(this.#before.map((line) => [line, print(line)]));
  }

  #linesIn(top: Element, narrowing?: Narrowing): Line[] {
    return isConnected(top) && isVisible(top) ? linesOf(outline(top, { ...this.#options, narrowing })) : [];
  }

  look(): void {
    const { fresh } = this.#mutations;
    const tops = new Set(
      [...fresh].slice(0, MOST_GLIMPSES).map((place) => closest(place, `button,a[href],${URGENT}`) ?? place),
    );
    fresh.clear();
    for (const top of tops) {
      if (
        this.#glimpses.size >= MOST_GLIMPSES ||
        Element.prototype.getElementsByTagName.call(top, '*')[LARGEST_GLIMPSED] ||
        closest(top, '[aria-hidden=true]')
      )
        continue;
      for (const line of this.#linesIn(top)) {
        const words = wordsOn(line);
        if (words)
          this.#glimpses.set(words.replace(/\d+/g, '0'), { line, isUrgent: !!closest(line.item.element, URGENT) });
      }
    }
  }

  /** The glimpses whose words are on no line of the page before or after. */
  #passed(after: Line[]): Told[] {
    if (!this.#glimpses.size) return [];
    const lasting = [...this.#before, ...after].map(wordsOn).join('\n');
    const passed = [...this.#glimpses.values()].filter(({ line }) => !lasting.includes(wordsOn(line)));
    const isScreen = passed.filter(({ isUrgent }) => !isUrgent).length > MOST_PLAIN_PASSED;
    return passed
      .filter(({ isUrgent }) => isUrgent || !isScreen)
      .map(({ line }) => ({ line: { ...line, parent: undefined }, sign: '+', remark: 'came and went', isLive: false }));
  }

  #present(after: Line[], { origins, changed, moved }: Diff): Told[] {
    const isRenewed = (line: Line): boolean => {
      const olds = controlsOn(origins.get(line) as Line);
      return olds.some(({ element }) => wasShown(element) && !isConnected(element));
    };
    const renewed = new Set(after.filter((line) => origins.has(line) && isRenewed(line)));
    return after.flatMap((line, index): Told[] => {
      const { element } = line.item;
      if (!origins.has(line)) return [{ line, sign: this.#far.wasUnread(element) ? '~' : '+', isLive: true }];
      // The select's own line has its value.
      if (is(element, 'option')) return [];
      if (moved.has(line) && wordsOn(line)) return [{ line, sign: '~', remark: 'moved', isLive: true }];
      // A row that now shows something else is told with its controls, whose refs then stand for that.
      const isRehoused = (): boolean =>
        after.slice(Math.max(0, index - 6), index + 6).some((near) => changed.has(near)) &&
        controlsOn(line).some((control) => newRowOf(control.element));
      const isTold =
        changed.has(line) || (renewed.size <= MOST_RENEWED && renewed.has(line)) || (changed.size > 0 && isRehoused());
      return isTold ? [{ line, sign: '~', isLive: true }] : [];
    });
  }

  /** `room` is in characters of JSON. */
  report(room: number): { text: string; omitted: number } {
    const { touched } = this.#mutations;
    if (!this.#before.length) touched.added.add(wholePage());
    const narrowing = this.#far.isInUse() ? this.#far.after(touched) : undefined;
    const items = outline(wholePage(), { ...this.#options, narrowing });
    const after = linesOf(items);
    for (const line of after) this.#texts.set(line, print(line));
    const diff = diffLines(this.#before, after, this.#texts);
    const isNoise = this.#before.length ? this.#mutations.judge() : () => false;
    const isOurs = ({ line }: Told): boolean => !isNoise(line.item.element);
    const removed = diff.removed.map((line): Told => ({ line, sign: '-', isLive: false })).filter(isOurs);
    const come = [...this.#passed(after), ...this.#present(after, diff)].filter(isOurs);
    const all = [...come, ...removed];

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
          .map(({ element }) => newRowOf(element))
          .find(Boolean);
      const remarks = [remark, row && `now in the row ${row}`].filter(Boolean).join(', ');
      return `${sign} ${indent}${cut}${remarks && ` (${remarks})`}`;
    }

    // Where not all fits, messages come first, and the options of a select last.
    const rankOf = ({ line: { item }, isLive }: Told): number =>
      !isLive || closest(item.element, URGENT) ? 0 : is(item.element, 'option') ? 2 : 1;
    const ranks = new Map(come.map((told) => [told, rankOf(told)]));
    const byRank = [...come].sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
    const written = new Map<Told, string>();
    for (const told of [...wordedRemoved.slice(0, 3), ...byRank, ...wordedRemoved.slice(3, MOST_REMOVED)]) {
      const text = write(told);
      if ((room -= JSON.stringify(text).length) < 0) break;
      written.set(told, text);
    }

    const kept = all.filter((told) => written.has(told));
    noteShown(
      kept.flatMap(({ line, isLive }) => (isLive ? controlsOn(line) : [])),
      entriesIn(items).filter(({ isControl }) => isControl),
    );
    return {
      text: kept.map((told) => written.get(told)).join('\n'),
      omitted: all.length - kept.length + this.#far.omitted,
    };
  }
}
