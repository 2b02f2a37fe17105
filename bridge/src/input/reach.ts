// Where a pointer can get at an element.

import { builtIn, describeElement, refuse } from '../base/util.js';
import { boxOf, documentOf, is, isText, rootOf, scrollTo, shadowOf, tagOf, viewOf, within } from '../read/dom.js';
import { labelAround, labelOf } from '../read/label.js';
import { NotYet } from '../read/not-yet.js';
import { lineage, type Root, squeeze, topmostAt } from '../read/tree.js';

/** Where a pointer lands, in the coordinates of the element's own frame. */
export interface Spot {
  element: Element;
  x: number;
  y: number;
}

/** From an element's top left. One that is left out is its middle. */
export interface Offset {
  x?: number;
  y?: number;
}

// prettier-ignore
const TRIES = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85],
  [0.15, 0.15], [0.85, 0.15], [0.15, 0.85], [0.85, 0.85]] as const;

export const offsetOf = (x?: number, y?: number): Offset | undefined => ((x ?? y) === undefined ? undefined : { x, y });

/** A hit test gives the host for text that is slotted into it. A real event starts at the slot. */
function slotAt(host: Element, x: number, y: number): Element | undefined {
  const range = documentOf(host).createRange();
  const isHit = (text: Text): boolean => {
    range.selectNode(text);
    return [...range.getClientRects()].some(
      ({ left, top, right, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
    );
  };
  return [...host.childNodes].filter(isText).find(isHit)?.assignedSlot ?? undefined;
}

function elementAt(root: Root, x: number, y: number): Element | null {
  const top = topmostAt(root, x, y);
  const shadow = top && shadowOf(top);
  if (!top || !shadow) return top;
  return (shadow === root ? slotAt(top, x, y) : (elementAt(shadow, x, y) ?? slotAt(top, x, y))) ?? top;
}

/** What lies at a point of a document now. Outside its window, that is the document itself. */
export const spotAt = (owner: Document, x: number, y: number): Spot => ({
  element: elementAt(owner, x, y) ?? owner.documentElement,
  x,
  y,
});

/** An element that a render has put in another's place. */
export const isTwin = (one: Element, other: Element): boolean =>
  tagOf(one) === tagOf(other) && squeeze(builtIn(one, 'textContent')) === squeeze(builtIn(other, 'textContent'));

/** What lies over the frames that hold `element`, at a point inside the innermost. */
function coverOfFrames(element: Element, x: number, y: number): Element | null | undefined {
  const frame = documentOf(element) === document ? null : viewOf(element).frameElement;
  if (!frame) return undefined;
  const { left, top } = frame.getBoundingClientRect();
  const [outerX, outerY] = [x + left + frame.clientLeft, y + top + frame.clientTop];
  const hit = elementAt(frame.ownerDocument, outerX, outerY);
  return hit === frame ? coverOfFrames(frame, outerX, outerY) : hit;
}

function* boxesOf(element: Element): Generator<DOMRect> {
  const sized = (boxes: DOMRectList): DOMRect[] =>
    [...boxes].filter(({ width, height }) => width && height).slice(0, 4);
  yield* sized(Element.prototype.getClientRects.call(element));
  // An element with `display: contents`, or with only floats in it, is where its content is.
  const range = documentOf(element).createRange();
  range.selectNodeContents(element);
  yield* sized(range.getClientRects());
}

function* pointsOn(target: Element, offset?: Offset): Generator<[x: number, y: number]> {
  if (offset) {
    const { left, top, width, height } = boxOf(target);
    yield [left + (offset.x ?? width / 2), top + (offset.y ?? height / 2)];
    return;
  }
  const { innerWidth, innerHeight } = viewOf(target);
  for (const box of boxesOf(target)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width > 0 && height > 0) for (const [across, down] of TRIES) yield [left + width * across, top + height * down];
  }
}

/** A spot on the element as the page is scrolled now, or else what is in the way, if anything. */
export function probe(target: Element, offset?: Offset): Spot | { cover?: Element } {
  let cover: Element | undefined;
  for (const [x, y] of pointsOn(target, offset)) {
    let element = elementAt(documentOf(target), x, y);
    if (!element) continue;
    // Text that is slotted into a control reports the control's host.
    if ((rootOf(target) as ShadowRoot).host === element && (is(target, 'slot') || within(target, 'slot').length))
      element = target;
    const outerCover = coverOfFrames(target, x, y);
    if (lineage(element).includes(target) && outerCover === undefined) return { element, x, y };
    cover ??= outerCover === undefined ? element : (outerCover ?? undefined);
  }
  return { cover };
}

/** The same, after scrolling to the element if need be. */
export function probeScrolling(target: Element, offset?: Offset): Spot | { cover?: Element } {
  let found = probe(target, offset);
  // Centring gets it out from under a sticky header; the edges, from under one that covers the centre.
  for (const block of ['center', 'end', 'start'] as const) {
    if ('element' in found) break;
    scrollTo(target, block);
    found = probe(target, offset);
  }
  if (offset && !('element' in found)) {
    // The point may lie anywhere in an element that is larger than the window.
    const [[x, y] = [0, 0]] = pointsOn(target, offset);
    const view = viewOf(target);
    view.scrollBy({ left: x - view.innerWidth / 2, top: y - view.innerHeight / 2, behavior: 'instant' });
    found = probe(target, offset);
  }
  return found;
}

export const covered = (target: Element, cover: Element): Error =>
  new NotYet(`${labelOf(target)} is covered by ${labelAround(cover)}`);

/** Finds where a person would point at the element. Throws if there is no such place. */
export function reach(target: Element, offset?: Offset): Spot {
  const name = describeElement(target);
  const { width, height } = boxOf(target);
  const { x = 0, y = 0 } = offset ?? {};
  if (offset && width && height && (x < 0 || y < 0 || x >= width || y >= height)) {
    throw refuse(`That point is outside ${name}, which is ${Math.round(width)} by ${Math.round(height)} pixels`);
  }
  const found = probeScrolling(target, offset);
  if ('element' in found) return found;
  const { cover } = found;
  if (cover && (!lineage(target).includes(cover) || documentOf(cover).querySelector(':modal')))
    throw covered(target, cover);
  if (getComputedStyle(target).pointerEvents === 'none') throw new NotYet(`${name} takes no pointer events`);
  throw new NotYet(`${name} is hidden: it has no size, is clipped or is off the screen`);
}
