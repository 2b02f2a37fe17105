// Which of the snapshot's lines have come, gone or changed since the page was last read.

import type { Secrets } from '../privacy/secrets.js';
import { isField } from '../read/controls.js';
import { is, isConnected } from '../read/dom.js';
import { entriesIn, type Entry, isEntry } from '../read/items.js';
import { type Line, linesOf, print } from '../read/lines.js';
import { ifLarge, type Narrowing } from '../read/near.js';
import { type Options, outline } from '../read/outline.js';
import { isVisible, wholePage } from '../read/tree.js';
import type { Doing, Mutations, Touched } from '../watch/mutations.js';
import { FarRows } from './far-rows.js';
import { Glimpses } from './glimpses.js';
import { type Diff, diffLines } from './line-diff.js';

export interface Comparison extends Diff {
  after: Line[];
  controls: Entry[];
  /** The lines that came and went in between. */
  passed: Line[];
  touched: Touched;
  doingOf: (element: Element) => Doing;
  far: FarRows;
}

const SCROLL_MARK = / \[scrollX?=[-\d/]+\]/g;

/** What a script can change in a field with no mutation. */
const stateOf = (field: Element): string =>
  `${(field as HTMLInputElement).value} ${(field as HTMLInputElement).checked}`;

export class DomChanges {
  readonly #mutations: Mutations;
  readonly #options: Options;
  readonly #glimpses = new Glimpses((top) => this.#linesIn(top));
  #far = new FarRows();
  #before: Line[];
  #isNewPage: boolean;
  /** Each line as it was printed in its own time, since what is masked may change. */
  #texts: Map<Line, string>;
  #fields = new Map<Element, string>();
  #isWithholding = false;

  constructor(mutations: Mutations, isPassword: Secrets['isPassword'], isNewPage: boolean) {
    [this.#mutations, this.#isNewPage] = [mutations, isNewPage];
    this.#options = { isPassword, withBackdrop: true };
    this.#before = isNewPage ? [] : this.#linesIn(wholePage(), ifLarge(this.#far.before));
    this.#texts = new Map(this.#before.map((line) => [line, print(line)]));
  }

  #linesIn(top: Element, narrowing?: Narrowing): Line[] {
    return isConnected(top) && isVisible(top) ? linesOf(outline(top, { ...this.#options, narrowing })) : [];
  }

  look(): void {
    this.#glimpses.take(this.#mutations.fresh);
  }

  /** A quick test, which spares a page at rest another reading. */
  mayHaveChanged(): boolean {
    return (
      this.#isWithholding ||
      this.#mutations.touched.places.size > 0 ||
      [...this.#fields].some(([field, state]) => stateOf(field) !== state)
    );
  }

  /** Reads the page. The next comparison goes on from this one. */
  compare(isLate = false): Comparison {
    const [before, far, texts] = [this.#before, this.#far, this.#texts];
    const touched = this.#mutations.takeTouched();
    if (this.#isNewPage) touched.added.add(wholePage());
    const items = outline(wholePage(), { ...this.#options, narrowing: far.isInUse() ? far.after(touched) : undefined });
    const after = linesOf(items);
    for (const line of after) texts.set(line, print(line));
    const diff = diffLines(before, after, texts);
    // The person may have scrolled, or the next act, to reach its target.
    const unscrolled = (line?: Line): string | undefined => line && texts.get(line)?.replace(SCROLL_MARK, '');
    for (const line of isLate ? diff.changed : [])
      if (unscrolled(line) === unscrolled(diff.origins.get(line))) diff.changed.delete(line);
    const doingOf = this.#isNewPage ? (): Doing => 'act' : this.#mutations.judge(touched, isLate);
    const controls = entriesIn(items).filter(({ isControl }) => isControl);
    const passed = this.#glimpses.passed([...before, ...after]);
    this.#goOnFrom(after, diff, doingOf, controls);
    return { ...diff, after, controls, passed, touched, doingOf, far };
  }

  /** What is taken for the page's own doing stays untold, so that it is found again once it comes to rest. */
  #goOnFrom(
    after: Line[],
    { origins, changed, removed }: Diff,
    doingOf: Comparison['doingOf'],
    controls: Entry[],
  ): void {
    const texts = this.#texts;
    const isUntold = (line: Line): boolean => doingOf(line.item.element) === 'page';
    const untold = new Set(
      [...after.filter((line) => !origins.has(line) || changed.has(line)), ...removed].filter(isUntold),
    );
    const textOf = (line: Line): string => texts.get((untold.has(line) && origins.get(line)) || line) as string;
    this.#before = [
      ...after.filter((line) => origins.has(line) || !untold.has(line)),
      ...removed.filter((line) => untold.has(line)),
    ];
    this.#texts = new Map(this.#before.map((line) => [line, textOf(line)]));
    const fields = controls
      .map(({ element }) => element)
      .filter((one) => isField(one) || is(one, 'input') || is(one, 'select'));
    this.#fields = new Map(fields.map((field) => [field, stateOf(field)]));
    [this.#far, this.#isNewPage, this.#isWithholding] = [this.#far.next(), false, untold.size > 0];
  }
}

export const controlsOn = ({ item, inlined }: Line): Entry[] =>
  [...(isEntry(item) ? [item] : []), ...entriesIn(inlined)].filter(({ isControl }) => isControl);
