// A style may draw an element's children in another order than the document's, as a grid does with recycled rows.

import { boxOf, isElement, isText, tagOf } from './dom.js';

/** Boxes whose tops are this close are side by side. */
const SAME_LINE = 4;

function byPlace(elements: Element[]): Element[] | undefined {
  const [first] = elements as [Element];
  const isPlacedRow = (one: Element): boolean =>
    tagOf(one) === tagOf(first) && getComputedStyle(one).position === 'absolute';
  if (!elements.every(isPlacedRow)) return undefined;
  const boxes = new Map(elements.map((one) => [one, boxOf(one)]));
  // Layers that lie on one another have no order on the screen.
  if ([...boxes.values()].some(({ width, height }) => !width || !height)) return undefined;
  const sign = getComputedStyle(first).direction === 'rtl' ? -1 : 1;
  return [...elements].sort((one, other) => {
    const [a, b] = [boxes.get(one), boxes.get(other)] as [DOMRect, DOMRect];
    return Math.abs(a.top - b.top) >= SAME_LINE ? a.top - b.top : sign * (a.left - b.left);
  });
}

function byStyle(elements: Element[], { display, flexDirection }: CSSStyleDeclaration): Element[] | undefined {
  const orders = new Map(elements.map((one) => [one, Number(getComputedStyle(one).order)]));
  const isReversed = display.endsWith('flex') && flexDirection.endsWith('reverse');
  if (!isReversed && ![...orders.values()].some(Boolean)) return undefined;
  const sorted = [...elements].sort((a, b) => (orders.get(a) ?? 0) - (orders.get(b) ?? 0));
  return isReversed ? sorted.reverse() : sorted;
}

export function inScreenOrder(children: Iterable<Node>, style: CSSStyleDeclaration, display: string): Iterable<Node> {
  if (display.startsWith('table') || (children as Node[]).length < 2) return children;
  const elements: Element[] = [];
  for (const child of children) {
    if (isElement(child)) elements.push(child);
    else if (isText(child) && child.data.trim()) return children;
  }
  if (elements.length < 2) return children;
  return byPlace(elements) ?? (/flex|grid/.test(display) ? byStyle(elements, style) : undefined) ?? children;
}
