// A mouse, or on a touch screen a finger, whose events the browser makes.

import { viewOf } from '../read/dom.js';
import { inTopDocument, isTouchScreen } from '../read/screen.js';
import { nextFrame, nextTask, pause } from '../watch/clock.js';
import type { Point, Pointer, Press, PressManner } from './hands.js';
import type { Modifiers } from './keys.js';
import type { Spot } from './reach.js';
import { afterApp, allViews, bitsOf, type RealInput } from './real-input.js';

const BUTTONS = { left: 1, right: 2, middle: 4 };
/** A page with no viewport tag gets its click only once no second tap has come. */
const LONGEST_TAP = 450;

/** A point of one frame, as a point of the screen. */
function onScreen(view: Window, { x, y }: Point): Point {
  const point = inTopDocument(new DOMRect(x, y), view);
  const { offsetLeft = 0, offsetTop = 0 } = top?.visualViewport ?? {};
  return { x: point.x - offsetLeft, y: point.y - offsetTop };
}

const placeOf = (spot: Spot): Point => onScreen(viewOf(spot.element), spot);

class RealPress implements Press {
  readonly #input: RealInput;
  readonly #manner: PressManner;
  readonly #isTouch: boolean;
  readonly #listening = new AbortController();
  readonly #tapEnded: Promise<unknown>;
  #view: Window;
  #at: Point;
  #hasMoved = false;
  /** Set once this has become an HTML drag. */
  #dropped?: boolean;

  constructor(input: RealInput, spot: Spot, manner: PressManner) {
    [this.#input, this.#manner, this.#view, this.#at] = [input, manner, viewOf(spot.element), placeOf(spot)];
    this.#isTouch = isTouchScreen() && (manner.button ?? 'left') === 'left';
    const { signal } = this.#listening;
    const options = { capture: true, signal };
    afterApp(this.#view, 'dragstart', signal, (event) => void (event.defaultPrevented || (this.#dropped = false)));
    for (const view of allViews()) view.addEventListener('drop', () => (this.#dropped = true), options);
    this.#tapEnded = new Promise((resolve) => this.#view.addEventListener('click', resolve, options));
  }

  #mouse(type: string, isDown: boolean, clickCount = 0): Promise<void> {
    const { button = 'left', modifiers } = this.#manner;
    const state = {
      button,
      buttons: isDown ? BUTTONS[button] : 0,
      modifiers: bitsOf(modifiers),
      force: isDown ? 0.5 : 0,
    };
    return this.#input.send('Input.dispatchMouseEvent', { type, ...this.#at, ...state, clickCount });
  }

  #touch(type: string, isDown: boolean, until?: () => Promise<unknown>): Promise<void> {
    const event = { type, touchPoints: isDown ? [this.#at] : [], modifiers: bitsOf(this.#manner.modifiers) };
    return this.#input.send('Input.dispatchTouchEvent', event, until);
  }

  down(): Promise<void> {
    return this.#isTouch
      ? this.#touch('touchStart', true)
      : this.#mouse('mousePressed', true, this.#manner.clicks ?? 1);
  }

  async moveTo(place: Point | Spot): Promise<void> {
    if ('element' in place) this.#view = viewOf(place.element);
    [this.#at, this.#hasMoved] = [onScreen(this.#view, place), true];
    await (this.#isTouch ? this.#touch('touchMove', true) : this.#mouse('mouseMoved', true));
    await nextFrame();
  }

  async release(): Promise<{ dropped?: boolean }> {
    const untilClick = (): Promise<unknown> => Promise.race([this.#tapEnded, pause(LONGEST_TAP)]);
    try {
      if (this.#isTouch) await this.#touch('touchEnd', false, this.#hasMoved ? undefined : untilClick);
      else await this.#mouse('mouseReleased', false, this.#manner.clicks ?? 1);
      if (this.#dropped === false) await nextFrame();
    } finally {
      this.#listening.abort();
    }
    return { dropped: this.#dropped };
  }

  abandon(): void {
    this.#listening.abort();
    // A release that counts as no click makes none.
    const steps = this.#isTouch
      ? [this.#touch('touchCancel', false)]
      : [this.#input.send('Input.cancelDragging'), this.#mouse('mouseReleased', false)];
    void Promise.allSettled(steps);
  }
}

export class RealPointer implements Pointer {
  readonly isReal = true;
  readonly #input: RealInput;

  constructor(input: RealInput) {
    this.#input = input;
  }

  #move(spot: Spot, modifiers?: Modifiers): Promise<void> {
    const event = { type: 'mouseMoved', ...placeOf(spot), modifiers: bitsOf(modifiers) };
    return this.#input.send('Input.dispatchMouseEvent', event);
  }

  moveTo(spot: Spot, modifiers?: Modifiers): Promise<void> {
    return isTouchScreen() ? nextTask() : this.#move(spot, modifiers);
  }

  async hover(spot: Spot): Promise<string | undefined> {
    await this.#move(spot);
    return isTouchScreen() ? 'A mouse did this. A finger on this device cannot hover' : undefined;
  }

  async press(spot: Spot, manner: PressManner = {}): Promise<Press> {
    const press = new RealPress(this.#input, spot, manner);
    await press.down();
    return press;
  }

  /** The browser would scroll the innermost box, and take its time. `scroll` moves the one that was named. */
  async turnWheel(spot: Spot, { x, y }: Point, scroll: () => void): Promise<boolean> {
    const listening = new AbortController();
    let outcome = 'scrolled' as 'prevented' | 'left to us' | 'scrolled';
    const heard = new Promise<void>((resolve) =>
      afterApp(viewOf(spot.element), 'wheel', listening.signal, (event) => {
        if (event.cancelable) outcome = event.defaultPrevented ? 'prevented' : 'left to us';
        resolve(event.cancelable ? event.preventDefault() : undefined);
      }),
    );
    try {
      await this.moveTo(spot);
      // The browser learns of our listener with the next frame.
      await nextFrame();
      const event = { type: 'mouseWheel', ...placeOf(spot), deltaX: x, deltaY: y };
      await this.#input.send('Input.dispatchMouseEvent', event, () => Promise.race([heard, nextFrame()]));
    } finally {
      listening.abort();
    }
    if (outcome === 'left to us') scroll();
    return outcome !== 'prevented';
  }

  /** The browser does that itself. */
  catchUp(): void {}

  endAct(): void {
    this.#input.endAct();
  }
}
