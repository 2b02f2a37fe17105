// What a snapshot does not say of text: how long a masked value is, and what is selected.

import { quote } from '../base/mask.js';
import { is } from '../read/dom.js';
import { labelOf } from '../read/label.js';
import { isInSight } from '../read/sight.js';
import { squeeze } from '../read/tree.js';

const LONGEST_SELECTION = 80;

/** What is selected in a field counts as collapsed. It may be a part of a password, which no mask would know. */
function selection(): string {
  const selected = getSelection();
  return !selected || selected.isCollapsed ? '' : squeeze(selected.toString());
}

export class UntoldText {
  /** Only lengths are compared. To tell that a password has stayed the same would confirm a guess at it. */
  readonly #lengths = new Map<HTMLInputElement, number>();
  readonly #selection = selection();

  constructor(elements: (Element | undefined)[]) {
    for (const one of elements) if (one && is(one, 'input')) this.#lengths.set(one, one.value.length);
  }

  /** For an act that changed no line of the snapshot. */
  changes(): (() => string)[] {
    const edits = [...this.#lengths]
      .filter(([field, length]) => field.value.length !== length && isInSight(field))
      .map(
        ([field, length]) =>
          () =>
            `the text in ${labelOf(field)} is now ${field.value.length > length ? 'longer' : 'shorter'}`,
      );
    const now = selection();
    const selecting = (): string =>
      now ? `the selected text is now ${quote(now, LONGEST_SELECTION)}` : 'no text is selected any more';
    return now === this.#selection ? edits : [...edits, selecting];
  }
}
