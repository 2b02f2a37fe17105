// A screenshot is drawn from a copy of the DOM, and only attributes and styles get into it. This carries over the rest.

import { is, isElement, isText } from '../read/dom.js';

/** Set on an original for as long as the drawing takes, since the library does not say what a copy was made from. */
const MARK = 'data-wu-state';
const XML_NAME = /^(xml:|xlink:|xmlns:)?[a-z_][\w.-]*$/i;

interface LiveState {
  scroll?: [left: number, top: number];
  selected?: boolean;
  onTop?: boolean;
  hasNoScrollbar?: boolean;
  placeholder?: string;
  style?: object;
}

/** A picture would give it scrollbars that take room, where the real ones lie over the content or are hidden. */
function scrollsWithoutBars(element: Element): boolean {
  const { scrollHeight, scrollWidth, clientHeight, clientWidth, clientLeft, clientTop } = element;
  if (scrollHeight <= clientHeight && scrollWidth <= clientWidth) return false;
  if (element === document.scrollingElement) return innerWidth === clientWidth && innerHeight === clientHeight;
  const { offsetWidth, offsetHeight } = element as HTMLElement;
  const hasGutter = offsetWidth - clientWidth > clientLeft * 2 + 2 || offsetHeight - clientHeight > clientTop * 2 + 2;
  return !hasGutter && /auto|scroll/.test(getComputedStyle(element).overflow);
}

/** A copy has its original's size as a fixed one, which a table would share out anew among the rows that are left. */
function loosenTable({ style, localName }: HTMLElement): void {
  // The library leaves out a style that the tag has anyway.
  const kind = style.display || localName;
  if (/^(table-cell|td|th)$/.test(kind)) style.maxWidth = style.maxInlineSize = 'none';
  if (/^(table|tbody|table-row-group)$/.test(kind)) style.height = style.blockSize = 'auto';
}

/** Returns the function that takes the marks off again. */
export function markLiveState(
  elements: Element[],
  withPageScroll: boolean,
  restyled: Map<Element, object>,
): () => void {
  const marked = elements.filter((element) => {
    const { scrollLeft, scrollTop } = element;
    const state: LiveState = {};
    if ((scrollLeft || scrollTop) && (withPageScroll || element !== document.scrollingElement))
      state.scroll = [scrollLeft, scrollTop];
    if (is(element, 'option') && element.selected !== element.defaultSelected) state.selected = element.selected;
    if (element.matches(':modal,:popover-open')) state.onTop = true;
    if (scrollsWithoutBars(element)) state.hasNoScrollbar = true;
    if (element.matches(':placeholder-shown')) state.placeholder = getComputedStyle(element, '::placeholder').color;
    if (restyled.has(element)) state.style = restyled.get(element);
    if (!Object.keys(state).length) return false;
    element.setAttribute(MARK, JSON.stringify(state));
    return true;
  });
  return () => marked.forEach((element) => element.removeAttribute(MARK));
}

/** The library can shift content with a transform, but that takes fixed and sticky elements along. */
function restoreScroll(copy: HTMLElement, [left, top]: [number, number]): void {
  const isPage = copy.localName === 'html';
  if (isPage) copy.style.overflow = 'hidden';
  for (const { style } of copy.children as Iterable<HTMLElement>) {
    if (style.position === 'fixed' || style.position === 'sticky') continue;
    // A page's scrolling belongs to its window, whatever the body's style says.
    if (isPage) style.overflow = 'visible';
    if (style.position !== 'absolute') style.position = 'relative';
    style.inset = `${(parseFloat(style.top) || 0) - top}px auto auto ${(parseFloat(style.left) || 0) - left}px`;
  }
}

/** Makes a copy look as its original does, but for the secrets that `mask` hides. */
export function restoreLiveState(node: Node, mask: (text: string) => string): void {
  if (!isElement(node)) return;
  const copy = node as HTMLElement;
  const { scroll, selected, onTop, hasNoScrollbar, placeholder, style } = JSON.parse(
    copy.getAttribute(MARK) ?? '{}',
  ) as LiveState;
  // A frame's copy comes here twice: as the frame, and as its document.
  copy.removeAttribute(MARK);
  // One such name, as a template's `@click` or a utility's `2xl`, and the picture cannot be parsed.
  for (const name of copy.getAttributeNames()) if (!XML_NAME.test(name)) copy.removeAttribute(name);
  if (copy.style) loosenTable(copy);
  if (hasNoScrollbar) copy.style.scrollbarWidth = 'none';
  // Or it would look like typed text.
  if (placeholder) copy.style.webkitTextFillColor = placeholder;
  // No script runs in a picture, so this would show.
  if (is(copy, 'noscript')) copy.style.display = 'none';
  if (style) Object.assign(copy.style, style);
  if (scroll) restoreScroll(copy, scroll);
  if (selected !== undefined) copy.toggleAttribute('selected', selected);
  if (onTop) copy.style.zIndex = String(2 ** 31 - 1);
  if (is(copy, 'textarea')) copy.textContent = copy.getAttribute('value');
  for (const child of copy.childNodes) if (isText(child)) child.data = mask(child.data);
  if (!is(copy, 'input')) return;
  copy.toggleAttribute('checked', copy.checked);
  if (/password/i.test(copy.autocomplete) || mask(copy.value) !== copy.value) copy.type = 'password';
}
