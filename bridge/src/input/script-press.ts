// One press of a button of our pointer, from `down` to its release.

import { builtIn, refuse } from '../base/util.js';
import { documentOf, isConnected, matches, viewOf } from '../read/dom.js';
import { lineage } from '../read/tree.js';
import { duePromises, nextFrame, nextTask } from '../watch/clock.js';
import { isGecko } from './engine.js';
import type { Button, Point, Press, PressManner } from './hands.js';
import { HtmlDrag } from './html-drag.js';
import type { Modifiers } from './keys.js';
import { type Capture, emulateCapture } from './pointer-capture.js';
import { type Held, onMouseDown } from './pointer-defaults.js';
import { fire, type PointerInit } from './pointer-events.js';
import { ifPresent, type Trail } from './pointer-trail.js';
import { isTwin, type Spot, spotAt } from './reach.js';
import { dismissOutside } from './top-layer.js';

/** `button` and `buttons`, as events give them. */
const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2] } as const;
/** Where a browser tells a drag from a click. */
const HTML_THRESHOLD = 4;

export class ScriptPress implements Press {
  readonly #trail: Trail;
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
  /** Whether the browser would go on to its own handling, such as a drag. */
  #isUnprevented = false;
  #mayStartHtmlDrag = true;
  #htmlDrag?: HtmlDrag;
  #owner: Document;

  constructor(trail: Trail, spot: Spot, { button = 'left', clicks = 1, modifiers = {} }: PressManner) {
    [this.#trail, this.#owner] = [trail, documentOf(spot.element)];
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
      if (wanted) this.#trail.crossBoth({ ...under, element: wanted }, init);
      if (wanted) fire('gotpointercapture', { ...under, element: wanted }, init);
      capture.holder = wanted;
    }
    return { ...under, element: wanted ?? under.element };
  }

  async down(): Promise<void> {
    const [spot, init] = [this.#start, this.#init(true)];
    this.#trail.crossBoth(spot, this.#modifiers);
    this.#withMouse = fire('pointerdown', spot, init);
    await duePromises();
    const isAllowed = !this.#withMouse || fire('mousedown', spot, { ...init, detail: this.#clicks });
    this.#isUnprevented = this.#withMouse && isAllowed;
    await duePromises();
    if (this.#isUnprevented && isConnected(spot.element))
      this.#held = onMouseDown(spot, this.#button === 'left', this.#clicks);
    if (this.#held.captures && !isGecko) this.#capture.wanted ??= spot.element;
    if (this.#button === 'right') fire('contextmenu', spot, init);
    await nextTask();
  }

  async moveTo(place: Point | Spot): Promise<void> {
    const { x, y } = place;
    if ('element' in place && documentOf(place.element) !== this.#owner) {
      if (!this.#htmlDrag) throw refuse('Only an HTML drag can go from one frame to another');
      this.#owner = documentOf(place.element);
    }
    if (!this.#htmlDrag) this.#move(x, y);
    if (Math.max(Math.abs(x - this.#start.x), Math.abs(y - this.#start.y)) >= HTML_THRESHOLD) this.#tryHtmlDrag();
    this.#htmlDrag?.moveTo(spotAt(this.#owner, x, y));
    await nextFrame();
  }

  #tryHtmlDrag(): void {
    const { element } = this.#start;
    // In a field, the mouse selects text.
    const mayStart = this.#mayStartHtmlDrag && this.#isUnprevented && !matches(element, 'input,textarea');
    this.#mayStartHtmlDrag = false;
    const dragged = mayStart && lineage(element).find((one) => builtIn(one as HTMLElement, 'draggable'));
    const attempt = dragged ? new HtmlDrag(dragged, dragged, this.#modifiers) : undefined;
    if (!attempt?.start(this.#start)) return;
    this.#htmlDrag = attempt;
    this.#cancel();
  }

  async release(): Promise<{ dropped?: boolean }> {
    if (this.#htmlDrag) return { dropped: this.#htmlDrag.end(true) };
    await this.#up();
    return {};
  }

  #move(x: number, y: number): void {
    this.#spot = { ...this.#spot, x, y };
    const init = { ...this.#init(true), button: 0 };
    const spot = this.#aim({ ...init, button: -1 });
    this.#trail.moveTo(spot, init, this.#withMouse);
    this.#held.move?.(spot);
  }

  async #up(): Promise<void> {
    const init = this.#init(false);
    const spot = this.#aim(init);
    const { holder } = this.#capture;
    this.#trail.crossBoth(spot, init);
    dismissOutside(this.#start.element, spot);
    fire('pointerup', spot, init);
    if (isGecko) {
      this.#end(init);
      const under = this.#aim(init);
      this.#trail.cross('pointer', under, under.element, { ...this.#init(true), button: -1 });
    }
    await duePromises();
    if (this.#withMouse) fire('mouseup', spot, { ...init, detail: this.#clicks });
    this.#held.release?.();
    this.#end(init);
    await duePromises();

    const pressed = this.#start.element;
    // What acts on the press alone, as a list of suggestions does, may be gone by the release.
    const origin = ifPresent(pressed) ?? (isTwin(pressed, spot.element) ? spot.element : undefined);
    const line = lineage(spot.element);
    const element = holder ?? (origin && lineage(origin).find((one) => line.includes(one)));
    if (!element || lineage(element).some((one) => matches(one, ':disabled:not(fieldset)'))) return;
    const clickInit = { ...init, detail: this.#clicks };
    fire(this.#button === 'left' ? 'click' : 'auxclick', { ...spot, element }, clickInit);
    await duePromises();
    if (this.#clicks === 2 && this.#button === 'left')
      fire('dblclick', { ...spot, element: ifPresent(element) ?? this.#aim(init).element }, clickInit);
    if (holder) this.#trail.crossBoth(this.#aim(init), init);
  }

  /** Ends the press with no release, as the browser does when it takes the pointer for a drag. */
  #cancel(): void {
    if (this.#ended.signal.aborted) return;
    const spot = { ...this.#aim(this.#modifiers), ...(!isGecko && { x: 0, y: 0 }) };
    fire('pointercancel', spot, this.#modifiers);
    this.#end(this.#modifiers);
    this.#trail.cross('pointer', spot, undefined, { button: 0 });
  }

  /** Ends a press that came to nothing. An app that listens only to mouse events has to hear of a release too. */
  abandon(): void {
    this.#htmlDrag?.end(false);
    if (this.#ended.signal.aborted) return;
    this.#move(this.#start.x, this.#start.y);
    const spot = this.#aim(this.#modifiers);
    this.#cancel();
    fire('mouseup', spot, this.#init(false));
  }

  #end(init: PointerInit): void {
    delete this.#capture.wanted;
    this.#aim(init);
    this.#ended.abort();
  }
}
