import { isText } from '../read/dom.js';
import { childrenOf } from '../read/tree.js';

/** The box of each line of an element's own text. */
export function linesOf(element: Element): DOMRect[] {
  const texts = [...childrenOf(element)].filter(isText).filter(({ data }) => data.trim());
  return texts.flatMap((text) => {
    const range = document.createRange();
    // Spaces at the ends may hang out of the line.
    range.setStart(text, text.length - text.data.trimStart().length);
    range.setEnd(text, text.data.trimEnd().length);
    return [...range.getClientRects()].filter(({ width, height }) => width && height);
  });
}
