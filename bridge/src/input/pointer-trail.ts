// Where our pointer is, and the events that tell elements of its coming and going.

import { documentOf, is, isConnected, rootOf } from '../read/dom.js';
import { lineage } from '../read/tree.js';
import { isGecko } from './engine.js';
import type { Point } from './hands.js';
import { fire, type PointerInit } from './pointer-events.js';
import { type Spot, spotAt } from './reach.js';

type Kind = 'pointer' | 'mouse';

export const ifPresent = (element?: Element): Element | undefined =>
  element && isConnected(element) ? element : undefined;

export class Trail {
  /** The element under the pointer and its ancestors, held weakly, since the app may drop them at any time. */
  readonly #over: Record<Kind, WeakRef<Element>[]> = { pointer: [], mouse: [] };
  #last?: Point;

  hovered(): Element[] {
    return this.#over.pointer.flatMap((element) => ifPresent(element.deref()) ?? []);
  }

  /** Tells the elements that the pointer leaves and enters. Without `to`, it leaves them all. */
  cross(kind: Kind, spot: Spot, to: Element | undefined, init: PointerInit): void {
    const was = this.#over[kind].map((element) => ifPresent(element.deref()));
    const [from] = was;
    if (from === to) return;
    const left = was.filter((element) => element !== undefined);
    const entered = to ? lineage(to) : [];
    this.#over[kind] = entered.map((element) => new WeakRef(element));
    const common = kind === 'pointer' ? { button: -1, ...init } : { ...init, button: 0 };
    const tell = (type: string, element: Element, relatedTarget?: Element): boolean =>
      fire(kind + type, { ...spot, element }, { ...common, relatedTarget });
    if (from) tell('out', from, to);
    for (const element of left.filter((one) => !entered.includes(one))) tell('leave', element, to);
    if (to) tell('over', to, left[0]);
    for (const element of entered.filter((one) => !left.includes(one)).reverse()) tell('enter', element, left[0]);
  }

  crossBoth(spot: Spot, init: PointerInit): void {
    for (const kind of ['pointer', 'mouse'] as const) this.cross(kind, spot, spot.element, init);
  }

  /** A browser also tells of a crossing when the page shifts under a mouse that lies still. */
  catchUp(): void {
    const [over] = this.hovered();
    if (!this.#last || !over || documentOf(over) !== document) return;
    const spot = spotAt(document, this.#last.x, this.#last.y);
    // Text that is slotted into a control reports the control's host.
    if (spot.element !== (rootOf(over) as ShadowRoot).host && !is(spot.element, 'iframe')) this.crossBoth(spot, {});
  }

  moveTo(spot: Spot, held: PointerInit = {}, withMouse = true): void {
    const last = this.#last;
    const init = { ...held, button: -1 };
    const movement = {
      movementX: Math.round(spot.x - (last ?? spot).x),
      movementY: Math.round(spot.y - (last ?? spot).y),
    };
    const isThere = last?.x === spot.x && last.y === spot.y && this.#over.pointer[0]?.deref() === spot.element;
    if (isGecko && isThere && !held.buttons) return;
    this.#last = { x: spot.x, y: spot.y };
    this.cross('pointer', spot, spot.element, init);
    if (!isGecko) this.cross('mouse', spot, spot.element, init);
    fire('pointermove', spot, { ...init, ...movement });
    this.cross('mouse', spot, spot.element, init);
    if (withMouse) fire('mousemove', spot, { ...held, ...movement, button: 0 });
  }
}
