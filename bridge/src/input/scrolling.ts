import { builtIn } from '../base/util.js';
import { dispatch, documentOf, viewOf } from '../read/dom.js';
import { type Axis, canScroll, extentOf } from '../read/scroll-extent.js';
import { lineage, topmostAt } from '../read/tree.js';

/** Positions run from 0 downwards where the content starts at the right or at the bottom. */
function runsBackwards(box: Element, axis: Axis): boolean {
  const { direction, display, flexDirection } = getComputedStyle(box);
  const isReversed = display.endsWith('flex') && flexDirection === (axis === 'x' ? 'row-reverse' : 'column-reverse');
  return axis === 'x' ? isReversed !== (direction === 'rtl') : isReversed;
}

/** How much farther the box can go in the direction of `sign`. */
export function roomIn(box: Element, axis: Axis, sign: number): number {
  const { position, most } = extentOf(box, axis);
  const fromStart = runsBackwards(box, axis) ? position + most : position;
  return sign < 0 ? fromStart : most - fromStart;
}

/** The boxes round an element that a person can scroll along `axis`, the nearest first. */
export const scrollersOf = (element: Element, axis: Axis): Element[] =>
  lineage(element).filter((one) => canScroll(one, axis));

/** The nearest that has room. One at its end passes the movement on, unless its style forbids that. */
export function scrollerFor(element: Element, axis: Axis, sign: number): Element | undefined {
  const keeps = (box: Element): boolean =>
    getComputedStyle(box).getPropertyValue(`overscroll-behavior-${axis}`) !== 'auto';
  return scrollersOf(element, axis).find((box) => roomIn(box, axis, sign) >= 1 || keeps(box));
}

export function scrollBy(box: Element, axis: Axis, distance: number): void {
  const before = extentOf(box, axis).position;
  const scroll: (options: ScrollToOptions) => void = builtIn(box, 'scrollBy');
  scroll.call(box, { [axis === 'x' ? 'left' : 'top']: distance, behavior: 'instant' });
  if (!document.hidden || extentOf(box, axis).position === before) return;
  // The event comes with the next frame, and a hidden tab has none.
  const isPage = box === documentOf(box).scrollingElement;
  dispatch(isPage ? documentOf(box) : box, new (viewOf(box).Event)('scroll', { bubbles: isPage }));
}

/** What the keys and the wheel scroll when they are aimed at no part: the page, or else its largest box that scrolls. */
export function mainScroller(axis: Axis): Element | undefined {
  const page = document.scrollingElement;
  if (page && canScroll(page, axis)) return page;
  const points = [0.5, 0.75, 0.25].flatMap((x) =>
    [0.5, 0.75, 0.25].map((y) => topmostAt(document, innerWidth * x, innerHeight * y)),
  );
  const area = (box: Element): number => extentOf(box, 'x').window * extentOf(box, 'y').window;
  return points.flatMap((point) => (point ? scrollersOf(point, axis) : [])).sort((a, b) => area(b) - area(a))[0];
}
