// The screenshot library replaces a slot with its `assignedNodes()`. That loses fallback content and what another slot
// passes on, and draws the content of a hidden slot.

import { is, isElement } from '../read/dom.js';
import { childrenOf, renderingOf } from '../read/tree.js';

function drawnFor(node: Node): Node[] {
  if (!isElement(node) || !is(node, 'slot')) return [node];
  return renderingOf(node) ? [...childrenOf(node)].flatMap(drawnFor) : [];
}

/** Makes each slot answer with what it really shows. Returns the function that undoes this. */
export function flattenSlots(elements: Element[]): () => void {
  const slots = elements.filter((element) => is(element, 'slot'));
  for (const slot of slots) {
    const nodes = drawnFor(slot);
    slot.assignedNodes = () => nodes;
  }
  return () => slots.forEach((slot) => Reflect.deleteProperty(slot, 'assignedNodes'));
}
