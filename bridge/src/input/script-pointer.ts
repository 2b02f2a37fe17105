// A mouse made of a script's events.

import { nextTask } from '../watch/clock.js';
import { answerHoverQueries, CssHover } from './css-hover.js';
import type { Point, Pointer, Press, PressManner } from './hands.js';
import type { Modifiers } from './keys.js';
import { fire } from './pointer-events.js';
import { ifPresent, Trail } from './pointer-trail.js';
import type { Spot } from './reach.js';
import { ScriptPress } from './script-press.js';

export class ScriptPointer implements Pointer {
  readonly #trail = new Trail();
  readonly #cssHover: CssHover;
  #inAct?: AbortController;
  #pressedOn?: WeakRef<Element>;

  constructor(stop: AbortSignal) {
    this.#cssHover = new CssHover(stop);
    stop.addEventListener('abort', () => this.endAct());
  }

  lastPressed(): Element | undefined {
    return ifPresent(this.#pressedOn?.deref());
  }

  async moveTo(spot: Spot, modifiers: Modifiers = {}, isInReach = () => true): Promise<void> {
    this.#cssHover.leave(spot.element, isInReach);
    if (!this.#inAct) answerHoverQueries(() => this.#trail.hovered(), (this.#inAct = new AbortController()).signal);
    this.#trail.moveTo(spot, modifiers);
    await nextTask();
  }

  async hover(spot: Spot): Promise<string | undefined> {
    const unread = this.#cssHover.apply(spot.element);
    this.#trail.moveTo(spot);
    await nextTask();
    return unread ? `The :hover rules of ${unread} style sheets from other origins cannot be applied` : undefined;
  }

  async press(spot: Spot, manner: PressManner = {}): Promise<Press> {
    this.#pressedOn = new WeakRef(spot.element);
    const press = new ScriptPress(this.#trail, spot, manner);
    await press.down();
    return press;
  }

  async turnWheel(spot: Spot, { x, y }: Point, scroll: () => void): Promise<boolean> {
    await this.moveTo(spot);
    const isAllowed = fire('wheel', spot, { deltaX: x, deltaY: y });
    if (isAllowed) scroll();
    return isAllowed;
  }

  catchUp(): void {
    this.#trail.catchUp();
  }

  endAct(): void {
    this.#inAct?.abort();
    this.#inAct = undefined;
  }
}
