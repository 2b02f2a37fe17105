// HTML's drag and drop, which the browser runs only for a real mouse.

import { viewOf } from '../read/dom.js';
import type { Modifiers } from './keys.js';
import { fire } from './pointer-events.js';
import type { Spot } from './reach.js';

const HELD = { buttons: 1 };

export class HtmlDrag {
  readonly data: DataTransfer;
  /** Absent for files, which come from outside the page. */
  readonly #source?: Element;
  readonly #modifiers?: Modifiers;
  #over?: Spot;
  #effect: DataTransfer['dropEffect'] = 'none';

  constructor(near: Element, source?: Element, modifiers?: Modifiers) {
    [this.#source, this.#modifiers] = [source, modifiers];
    // A script's own DataTransfer ignores what is written to these two.
    this.data = Object.defineProperties(new (viewOf(near).DataTransfer)(), {
      effectAllowed: { value: source ? 'uninitialized' : 'all', writable: true },
      dropEffect: { value: 'none', writable: true },
    });
  }

  #fire(type: string, spot: Spot, init: MouseEventInit = HELD): boolean {
    return fire(type, spot, { ...this.#modifiers, ...init, dataTransfer: this.data });
  }

  /** Returns false if the app would not have it. */
  start(spot: Spot): boolean {
    const source = this.#source as HTMLAnchorElement & HTMLImageElement;
    const url = source.href || source.src;
    if (url) for (const format of ['text/uri-list', 'text/plain']) this.data.setData(format, url);
    return this.#fire('dragstart', { ...spot, element: source });
  }

  #allows(effect: string): boolean {
    const allowed = this.data.effectAllowed.toLowerCase();
    return effect !== 'none' && (/^(all|uninitialized)$/.test(allowed) || allowed.includes(effect));
  }

  /** Returns whether the element there would take a drop. */
  moveTo(spot: Spot): boolean {
    const last = this.#over;
    this.#over = spot;
    if (this.#source) this.#fire('drag', { ...spot, element: this.#source });
    const usual =
      (this.#source && this.data.effectAllowed === 'all'
        ? (['move'] as const)
        : (['copy', 'move', 'link'] as const)
      ).find((one) => this.#allows(one)) ?? 'none';
    this.data.dropEffect = usual;
    if (last?.element !== spot.element) {
      this.#fire('dragenter', spot, { ...HELD, relatedTarget: last?.element });
      if (last) this.#fire('dragleave', { ...spot, element: last.element }, { ...HELD, relatedTarget: spot.element });
      this.data.dropEffect = usual;
    }
    const isWanted = !this.#fire('dragover', spot);
    this.#effect = isWanted && this.#allows(this.data.dropEffect) ? this.data.dropEffect : 'none';
    return this.#effect !== 'none';
  }

  /** Returns whether there was a drop. */
  end(drops: boolean): boolean {
    const spot = this.#over;
    const isDropped = drops && this.#effect !== 'none';
    this.data.dropEffect = isDropped ? this.#effect : 'none';
    if (spot) this.#fire(isDropped ? 'drop' : 'dragleave', spot, {});
    if (this.#source) this.#fire('dragend', { x: 0, y: 0, ...spot, element: this.#source }, {});
    return isDropped;
  }
}
