// The ancestor whose `width` or `max-width` makes an element as wide as it is.

import { lineage } from '../read/tree.js';
import { computedValue } from './confirm.js';
import type { Obstacle } from './layout.js';

const SIDES = ['left', 'right'];

const sumOf = (style: CSSStyleDeclaration, pattern: string): number =>
  SIDES.reduce((sum, side) => sum + (parseFloat(style.getPropertyValue(pattern.replace('*', side))) || 0), 0);
const edgesOf = (style: CSSStyleDeclaration): number => sumOf(style, 'padding-*') + sumOf(style, 'border-*-width');
const contentWidthOf = (style: CSSStyleDeclaration): number =>
  parseFloat(style.width) - (style.boxSizing === 'border-box' ? edgesOf(style) : 0);
const isAbout = (one: number, other: number): boolean => Math.abs(one - other) < 0.5;

/** Its own property that holds it at its width, if one does. */
function ownLimitOf(element: Element): string | undefined {
  const width = parseFloat(getComputedStyle(element).width);
  const holds = (property: string): boolean => {
    const value = computedValue(element, property);
    return /^[\d.]+px$/.test(value) && isAbout(parseFloat(value), width);
  };
  // Without computed values, every width reads as a fixed one.
  return ['max-width', 'min-width', ...('computedStyleMap' in Element.prototype ? ['width'] : [])].find(holds);
}

/** Whether it would be wider in a wider parent. */
function follows(element: Element, parent: Element): boolean {
  const [style, outer] = [getComputedStyle(element), getComputedStyle(parent)];
  if (/absolute|fixed/.test(style.position)) return false;
  const isRow = outer.display.includes('flex') && outer.flexDirection.startsWith('row');
  const fills = isAbout(contentWidthOf(style) + edgesOf(style) + sumOf(style, 'margin-*'), contentWidthOf(outer));
  return computedValue(element, 'width').includes('%') || (isRow && Number(style.flexGrow) > 0) || fills;
}

export function widthSetterOf(element: Element): Obstacle | undefined {
  const isBox = (one: Element): boolean => !/^(contents|inline)$/.test(getComputedStyle(one).display);
  const [, ...ancestors] = lineage(element);
  if (ownLimitOf(element)) return undefined;
  let child = element;
  for (const parent of ancestors.filter(isBox)) {
    if (!follows(child, parent)) return undefined;
    const property = ownLimitOf(parent);
    if (property) return { element: parent, property };
    child = parent;
  }
  return undefined;
}
