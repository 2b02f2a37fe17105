// Whether a person can see an element that is displayed.

import { builtIn } from '../base/util.js';
import { boxOf, matches, tagOf, viewOf } from './dom.js';
import { isVisible, lineage } from './tree.js';

export interface Concealment {
  /** `clipped` is a box with no room, which what is placed outside its flow can leave. */
  how: 'transparent' | 'clipped' | 'offscreen';
  by: Element;
}

const FIELD = 'input,select,textarea,[role=combobox],[role=textbox]';
/** The usual ways to keep a text for screen readers alone. */
const NO_AREA = /^rect\((\dpx,? ?){4}\)$|^inset\((50|100)%\)$/;

/** A fade that has yet to begin does not count. What is animated without end comes into sight again and again. */
const isAnimated = (element: Element): boolean =>
  Element.prototype.getAnimations.call(element).some(({ playState, effect }) => {
    const { progress, iterations } = effect?.getComputedTiming() ?? {};
    return playState === 'running' && (progress !== null || iterations === Infinity);
  });

export function isOffScreen(element: Element, isPinned: boolean): boolean {
  const { left, top, right, bottom, width, height } = boxOf(element);
  if (!width || !height) return false;
  if (isPinned) {
    const { innerWidth, innerHeight } = viewOf(element);
    return right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
  }
  // Nobody can scroll to what lies before the start.
  const isAtStart = (offset: 'scrollLeft' | 'scrollTop'): boolean =>
    lineage(element).every((one) => !builtIn(one, offset));
  const startsAtLeft = (): boolean => getComputedStyle(element).direction === 'ltr' || right < -9000;
  return (right <= 0 && isAtStart('scrollLeft') && startsAtLeft()) || (bottom <= 0 && isAtStart('scrollTop'));
}

function hasNoRoom(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.overflow === 'visible' || /^(inline|contents)$/.test(style.display) || /^(html|body)$/.test(tagOf(element)))
    return false;
  const { width, height } = boxOf(element);
  return (width <= 1 && style.overflowX !== 'visible') || (height <= 1 && style.overflowY !== 'visible');
}

function isStillConcealed(element: Element, position: string, { how, by }: Concealment): boolean {
  if (how === 'offscreen') return isOffScreen(element, true);
  if (position !== 'fixed' && position !== 'absolute') return true;
  if (how === 'transparent') return !matches(element, ':is(:modal,:popover-open)');
  const anchor = builtIn(element as HTMLElement, 'offsetParent');
  return !!anchor && lineage(anchor).includes(by);
}

/** `outer` is the concealment of the element's parent. */
export function concealmentWithin(
  element: Element,
  style: CSSStyleDeclaration,
  outer: Concealment | undefined,
): Concealment | undefined {
  const { position } = style;
  if (outer && isStillConcealed(element, position, outer)) return outer;
  const isPlaced = position === 'absolute' || position === 'fixed';
  const isShrunk = (): boolean => !boxOf(element).width && builtIn(element as HTMLElement, 'offsetWidth') > 0;
  const how =
    style.opacity === '0' || (isPlaced && (NO_AREA.test(style.clip) || NO_AREA.test(style.clipPath) || isShrunk()))
      ? 'transparent'
      : hasNoRoom(element, style)
        ? 'clipped'
        : isPlaced && isOffScreen(element, position === 'fixed') && 'offscreen';
  return how && !isAnimated(element) ? { how, by: element } : undefined;
}

export const concealmentOf = (element: Element): Concealment | undefined =>
  lineage(element).reduceRight<Concealment | undefined>(
    (outer, one) => concealmentWithin(one, getComputedStyle(one), outer),
    undefined,
  );

/** A styled control conceals its own input, and something else is drawn in that one's place. */
export const isStoodInFor = (element: Element, { by }: Concealment): boolean =>
  matches(element, FIELD) &&
  (by === element || (lineage(element).indexOf(by) <= 2 && !builtIn(by, 'textContent').trim()));

/** As a snapshot marks it. */
export const markOf = ({ how }: Concealment): string => (how === 'offscreen' ? how : 'invisible');

export function isInSight(element: Element): boolean {
  if (!isVisible(element)) return false;
  const concealment = concealmentOf(element);
  return !concealment || isStoodInFor(element, concealment);
}
