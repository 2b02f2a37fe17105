// The mouse: where it is, and what is pressed.

import { documentOf, isConnected, matches, tagOf, viewOf } from '../read/dom.js';
import { lineage, squeeze } from '../read/tree.js';
import { builtIn } from '../util.js';
import { nextTask } from '../watch/clock.js';
import { isGecko } from './engine.js';
import type { Modifiers } from './keys.js';
import { type Capture, emulateCapture } from './pointer-capture.js';
import { type Held, onMouseDown } from './pointer-defaults.js';
import { fire, type PointerInit } from './pointer-events.js';
import { type Spot, spotAt } from './reach.js';

/** `button` and `buttons`, as events give them. */
export const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2] } as const;
export type Button = keyof typeof BUTTONS;

type Kind = 'pointer' | 'mouse';

/** The element under the pointer and its ancestors, held weakly, since the app may drop them at any time. */
const over: Record<Kind, WeakRef<Element>[]> = { pointer: [], mouse: [] };
let last: { x: number; y: number } | undefined;
let pressedOn: WeakRef<Element> | undefined;

const ifPresent = (element?: Element): Element | undefined => (element && isConnected(element) ? element : undefined);

export const lastPressed = (): Element | undefined => ifPresent(pressedOn?.deref());

/** Tells the elements that the pointer leaves and enters. Without `to`, it leaves them all. */
function cross(kind: Kind, spot: Spot, to: Element | undefined, init: PointerInit): void {
  const was = over[kind].map((element) => ifPresent(element.deref()));
  const [from] = was;
  if (from === to) return;
  const left = was.filter((element) => element !== undefined);
  const entered = to ? lineage(to) : [];
  over[kind] = entered.map((element) => new WeakRef(element));
  const common = kind === 'pointer' ? { button: -1, ...init } : { ...init, button: 0 };
  const tell = (type: string, element: Element, relatedTarget?: Element): boolean =>
    fire(kind + type, { ...spot, element }, { ...common, relatedTarget });
  if (from) tell('out', from, to);
  for (const element of left.filter((one) => !entered.includes(one))) tell('leave', element, to);
  if (to) tell('over', to, left[0]);
  for (const element of entered.filter((one) => !left.includes(one)).reverse()) tell('enter', element, left[0]);
}

function crossBoth(spot: Spot, init: PointerInit): void {
  for (const kind of ['pointer', 'mouse'] as const) cross(kind, spot, spot.element, init);
}

export function moveTo(spot: Spot, held: PointerInit = {}, withMouse = true): void {
  const init = { ...held, button: -1 };
  const movement = {
    movementX: Math.round(spot.x - (last ?? spot).x),
    movementY: Math.round(spot.y - (last ?? spot).y),
  };
  if (isGecko && last?.x === spot.x && last.y === spot.y && over.pointer[0]?.deref() === spot.element && !held.buttons)
    return;
  last = { x: spot.x, y: spot.y };
  cross('pointer', spot, spot.element, init);
  if (!isGecko) cross('mouse', spot, spot.element, init);
  fire('pointermove', spot, { ...init, ...movement });
  cross('mouse', spot, spot.element, init);
  if (withMouse) fire('mousemove', spot, { ...held, ...movement, button: 0 });
}

/** An element that a render has put in another's place. */
export const isTwin = (one: Element, other: Element): boolean =>
  tagOf(one) === tagOf(other) && squeeze(builtIn(one, 'textContent')) === squeeze(builtIn(other, 'textContent'));

/** One press of a button, from `down` to `up`, `cancel` or `abandon`. One of those must follow. */
export class Press {
  readonly #start: Spot;
  readonly #button: Button;
  readonly #clicks: number;
  readonly #modifiers: Modifiers;
  readonly #ended = new AbortController();
  readonly #capture: Capture;
  #spot: Spot;
  #held: Held = {};
  /** Preventing pointerdown holds back the mouse events, but not the click. */
  #withMouse = true;
  /** Whether the browser would have gone on to its own handling, such as a drag. */
  isUnprevented = false;

  constructor(spot: Spot, button: Button = 'left', clicks = 1, modifiers: Modifiers = {}) {
    [this.#start, this.#spot, this.#button, this.#clicks, this.#modifiers] = [spot, spot, button, clicks, modifiers];
    this.#capture = emulateCapture(viewOf(spot.element), this.#ended.signal);
  }

  #init(isDown: boolean): PointerInit {
    const [button, buttons] = BUTTONS[this.#button];
    return { ...this.#modifiers, button, buttons: isDown ? buttons : 0 };
  }

  /** Where events go now: to the element that has captured the pointer, or else to the one under it. */
  #aim(init: PointerInit): Spot {
    const capture = this.#capture;
    const wanted = ifPresent(capture.wanted);
    const under = spotAt(documentOf(this.#start.element), this.#spot.x, this.#spot.y);
    // The pointer has not moved from text that is slotted into a control.
    if (
      this.#spot === this.#start &&
      isConnected(this.#start.element) &&
      lineage(this.#start.element).includes(under.element)
    )
      under.element = this.#start.element;
    if (capture.holder !== wanted) {
      if (capture.holder) fire('lostpointercapture', { ...under, element: capture.holder }, init);
      if (wanted) crossBoth({ ...under, element: wanted }, init);
      if (wanted) fire('gotpointercapture', { ...under, element: wanted }, init);
      capture.holder = wanted;
    }
    return { ...under, element: wanted ?? under.element };
  }

  async down(): Promise<void> {
    const [spot, init] = [this.#start, this.#init(true)];
    pressedOn = new WeakRef(spot.element);
    this.#withMouse = fire('pointerdown', spot, init);
    await Promise.resolve();
    const isAllowed = !this.#withMouse || fire('mousedown', spot, { ...init, detail: this.#clicks });
    this.isUnprevented = this.#withMouse && isAllowed;
    await Promise.resolve();
    if (this.isUnprevented && isConnected(spot.element))
      this.#held = onMouseDown(spot, this.#button === 'left', this.#clicks);
    if (this.#held.captures && !isGecko) this.#capture.wanted ??= spot.element;
    if (this.#button === 'right') fire('contextmenu', spot, init);
    await nextTask();
  }

  move(x: number, y: number): void {
    this.#spot = { ...this.#spot, x, y };
    const init = { ...this.#init(true), button: 0 };
    const spot = this.#aim({ ...init, button: -1 });
    moveTo(spot, init, this.#withMouse);
    this.#held.move?.(spot);
  }

  /** Gives the element that was clicked, if any was. */
  async up(): Promise<Element | undefined> {
    const init = this.#init(false);
    const spot = this.#aim(init);
    const { holder } = this.#capture;
    crossBoth(spot, init);
    fire('pointerup', spot, init);
    if (isGecko) {
      this.#end(init);
      const under = this.#aim(init);
      cross('pointer', under, under.element, { ...this.#init(true), button: -1 });
    }
    await Promise.resolve();
    if (this.#withMouse) fire('mouseup', spot, { ...init, detail: this.#clicks });
    this.#held.release?.();
    this.#end(init);
    await Promise.resolve();

    const pressed = this.#start.element;
    // What acts on the press alone, as a list of suggestions does, may be gone by the release.
    const origin = ifPresent(pressed) ?? (isTwin(pressed, spot.element) ? spot.element : undefined);
    const line = lineage(spot.element);
    const element = holder ?? (origin && lineage(origin).find((one) => line.includes(one)));
    if (!element || lineage(element).some((one) => matches(one, ':disabled:not(fieldset)'))) return undefined;
    const clickInit = { ...init, detail: this.#clicks };
    fire(this.#button === 'left' ? 'click' : 'auxclick', { ...spot, element }, clickInit);
    await Promise.resolve();
    if (this.#clicks === 2 && this.#button === 'left')
      fire('dblclick', { ...spot, element: ifPresent(element) ?? this.#aim(init).element }, clickInit);
    if (holder) crossBoth(this.#aim(init), init);
    return element;
  }

  /** Ends the press with no release, as the browser does when it takes the pointer for a drag. */
  cancel(): void {
    if (this.#ended.signal.aborted) return;
    const spot = { ...this.#aim(this.#modifiers), ...(!isGecko && { x: 0, y: 0 }) };
    fire('pointercancel', spot, this.#modifiers);
    this.#end(this.#modifiers);
    cross('pointer', spot, undefined, { button: 0 });
  }

  /** Ends a press that came to nothing. An app that listens only to mouse events has to hear of a release too. */
  abandon(): void {
    if (this.#ended.signal.aborted) return;
    this.move(this.#start.x, this.#start.y);
    const spot = this.#aim(this.#modifiers);
    this.cancel();
    fire('mouseup', spot, this.#init(false));
  }

  #end(init: PointerInit): void {
    delete this.#capture.wanted;
    this.#aim(init);
    this.#ended.abort();
  }
}
