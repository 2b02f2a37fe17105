import { builtIn } from '../base/util.js';
import { documentOf } from './dom.js';

export type Axis = 'x' | 'y';

export interface Extent {
  position: number;
  /** The largest position. */
  most: number;
  window: number;
}

export function extentOf(box: Element, axis: Axis): Extent {
  const [position, whole, window] = (
    axis === 'x'
      ? (['scrollLeft', 'scrollWidth', 'clientWidth'] as const)
      : (['scrollTop', 'scrollHeight', 'clientHeight'] as const)
  ).map((key) => builtIn(box, key)) as [number, number, number];
  return { position, most: whole - window, window };
}

/** Whether a person can scroll the element along `axis`. The page's own scrolling is that of its scrolling element. */
export function canScroll(element: Element, axis: Axis, style = getComputedStyle(element)): boolean {
  const { scrollingElement, documentElement, body } = documentOf(element);
  const overflowOf = (one: Element): string => getComputedStyle(one).getPropertyValue(`overflow-${axis}`);
  if (element === scrollingElement) {
    const overflow = [documentElement, body]
      .filter(Boolean)
      .map(overflowOf)
      .find((one) => one !== 'visible');
    if (overflow === 'hidden' || overflow === 'clip') return false;
  } else if (
    !/auto|scroll/.test(style.getPropertyValue(`overflow-${axis}`)) ||
    (element === body && overflowOf(documentElement) === 'visible')
  ) {
    return false;
  }
  return extentOf(element, axis).most > 1;
}
