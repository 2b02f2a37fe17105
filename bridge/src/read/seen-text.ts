import { isElement, isText } from './dom.js';
import type { Narrowing } from './near.js';
import { type Concealment, concealmentOf, concealmentWithin } from './sight.js';
import { childrenOf, parentOf, renderingOf } from './tree.js';

/** The text in an element that a person can see, or scroll to. */
export function seenText(top: Element, narrowing?: Narrowing): string {
  function textIn(element: Element, outer?: Concealment): string {
    const rendering = renderingOf(element);
    if (!rendering) return '';
    const concealment = concealmentWithin(element, rendering.style, outer);
    let text = '';
    for (const child of childrenOf(element, undefined, narrowing)) {
      if (isElement(child)) text += textIn(child, concealment);
      else if (rendering.isShown && !concealment && isText(child)) text += child.data;
    }
    return rendering.isInline ? text : ` ${text} `;
  }
  const parent = parentOf(top);
  return textIn(top, parent ? concealmentOf(parent) : undefined);
}
