// The lines that are seen while an act settles, and may be gone by its end.

import { isEntry, textOf } from '../read/items.js';
import type { Line } from '../read/lines.js';
import { closest, squeeze } from '../read/tree.js';

const MOST_GLIMPSES = 200;
/** A larger part that comes and goes is a screen, and no message. */
const LARGEST_GLIMPSED = 300;
const MOST_PLAIN_PASSED = 8;
export const URGENT = '[role=alert],[role=alertdialog],[role=status],[aria-live],[aria-invalid=true],output';

/** What a line says, without its role and its states. */
export const wordsOn = ({ item, inlined }: Line): string =>
  squeeze(isEntry(item) ? [item.name, ...inlined.map(textOf)].join(' ') : item.text);

export class Glimpses {
  readonly #linesIn: (top: Element) => Line[];
  /** By their words without digits, since a count or a percentage is one message. */
  readonly #seen = new Map<string, { line: Line; isUrgent: boolean }>();

  constructor(linesIn: (top: Element) => Line[]) {
    this.#linesIn = linesIn;
  }

  /** Looks at these places, and empties the set. */
  take(fresh: Set<Element>): void {
    const tops = new Set(
      [...fresh].slice(0, MOST_GLIMPSES).map((place) => closest(place, `button,a[href],${URGENT}`) ?? place),
    );
    fresh.clear();
    for (const top of tops) {
      const isLarge = Element.prototype.getElementsByTagName.call(top, '*')[LARGEST_GLIMPSED];
      if (this.#seen.size >= MOST_GLIMPSES || isLarge || closest(top, '[aria-hidden=true]')) continue;
      for (const line of this.#linesIn(top)) {
        const words = wordsOn(line);
        if (words) this.#seen.set(words.replace(/\d+/g, '0'), { line, isUrgent: !!closest(line.item.element, URGENT) });
      }
    }
  }

  /** Gives those whose words are on none of these lines, and forgets them all. */
  passed(lasting: Line[]): Line[] {
    if (!this.#seen.size) return [];
    const words = lasting.map(wordsOn).join('\n');
    const passed = [...this.#seen.values()].filter(({ line }) => !words.includes(wordsOn(line)));
    this.#seen.clear();
    const isScreen = passed.filter(({ isUrgent }) => !isUrgent).length > MOST_PLAIN_PASSED;
    return passed.filter(({ isUrgent }) => isUrgent || !isScreen).map(({ line }) => ({ ...line, parent: undefined }));
  }
}
