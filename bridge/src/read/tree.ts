// The page as it is rendered: through open shadow roots, slots and same-origin frames.

import {
  attributeOf,
  documentOf,
  firstChildOf,
  is,
  isElement,
  isText,
  matches,
  nextSiblingOf,
  parentNodeOf,
  shadowOf,
  slotOf,
  tagOf,
  viewOf,
} from './dom.js';
import { ifLarge, isPageLarge, type Narrowing, nearRows } from './near.js';

export type Root = Document | ShadowRoot;

export const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();
/** A text as it is compared with what an agent asks for. */
export const fold = (text: string): string => squeeze(text).normalize().toLowerCase();

/** Elements whose children are not drawn as text. */
const OPAQUE = new Set(
  'select textarea video audio canvas object progress meter iframe noscript script style title desc defs metadata'.split(
    ' ',
  ),
);

export const BADGE_TAG = 'wu-mcp-badge';

/** What a dev server, or the bridge, lays over the app. It is no part of the page, and may quote the very text that is awaited. */
export function isDevOverlay(element: Element, tag = tagOf(element)): boolean {
  return tag === 'iframe'
    ? /dev-server.*overlay|error-overlay|refresh-overlay/.test(element.id)
    : tag.length > 10 && (tag === BADGE_TAG || /error-overlay|^nextjs-portal$/.test(tag));
}

/** What a pointer would meet, but for the bridge's own badge. */
export function topmostAt(root: Root, x: number, y: number): Element | null {
  const top = root.elementFromPoint(x, y);
  return top?.localName === BADGE_TAG ? (root.elementsFromPoint(x, y).find((one) => one !== top) ?? null) : top;
}

export function childrenOf(element: Element, tag = tagOf(element), narrowing?: Narrowing): Iterable<Node> {
  const shadow = tag !== 'form' && element.shadowRoot;
  if (shadow) return shadow.childNodes;
  const body = tag === 'iframe' && (element as HTMLIFrameElement).contentDocument?.body;
  if (body) return [body];
  const assigned = tag === 'slot' && (element as HTMLSlotElement).assignedNodes();
  if (assigned && assigned.length) return assigned;
  if (tag === 'details' && !element.hasAttribute('open'))
    return [...element.children].filter((child) => is(child, 'summary')).slice(0, 1);
  if (OPAQUE.has(tag)) return [];
  const rows = narrowing?.(element);
  if (rows) return rows;
  // Following siblings is several times faster than iterating over childNodes.
  const children = [];
  for (let child = firstChildOf(element); child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

export function parentOf(element: Element): Element | null {
  const parent = slotOf(element) ?? parentNodeOf(element);
  if (!parent || isElement(parent)) return parent;
  return parent === documentOf(element) ? viewOf(element).frameElement : ((parent as ShadowRoot).host ?? null);
}

/** The element, then each of its ancestors. */
export function lineage(element: Element): Element[] {
  const line = [];
  for (let current: Element | null = element; current; current = parentOf(current)) line.push(current);
  return line;
}

/** The element or its nearest ancestor that matches, across roots. */
export const closest = (element: Element, selector: string): Element | undefined =>
  lineage(element).find((one) => matches(one, selector));

/** The shadow root or the same-origin document that an element holds. */
export const innerRootOf = (element: Element): Root | null =>
  shadowOf(element) ?? (is(element, 'iframe') ? element.contentDocument : null);

/** The document and every shadow root and frame in it. */
export function allRoots(): Root[] {
  const roots: Root[] = [document];
  for (const root of roots) {
    // A walker is several times faster than a list of all elements.
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let element; (element = walker.nextNode() as Element | null);) {
      const inner = (element.shadowRoot ?? element.localName === 'iframe') && innerRootOf(element);
      if (inner && !isDevOverlay(element)) roots.push(inner);
    }
  }
  return roots;
}

/** Every element, through shadow roots and frames, but for the far rows of a large page's long lists. */
export function nearElements(narrowing = ifLarge(nearRows)): Element[] {
  const found: Element[] = [document.documentElement];
  for (const element of found) {
    const inner = innerRootOf(element);
    if (inner && !isDevOverlay(element)) found.push(...(inner.children as Iterable<Element>));
    const rows = narrowing?.(element);
    if (rows) for (const row of rows) found.push(row);
    else
      for (let child = firstChildOf(element); child; child = nextSiblingOf(child))
        if (isElement(child)) found.push(child);
  }
  return found;
}

/** What matches in these roots, or on a large page among those elements. */
export const matchingNear = (roots: ParentNode[], selector: string): Element[] =>
  isPageLarge()
    ? nearElements().filter((element) => matches(element, selector))
    : roots.flatMap((root) => [...root.querySelectorAll(selector)]);

/** The roots among those elements. */
export function nearRoots(): Root[] {
  if (!isPageLarge()) return allRoots();
  const inner = nearElements()
    .filter((element) => !isDevOverlay(element))
    .map(innerRootOf);
  return [document, ...inner.filter((root) => !!root)];
}

interface Rendering {
  style: CSSStyleDeclaration;
  display: string;
  /** Whether its own text is drawn. A child may be visible either way. */
  isShown: boolean;
  isInline: boolean;
}

/** How an element is drawn, or nothing if neither it nor its content is. */
export function renderingOf(element: Element, tag = tagOf(element)): Rendering | undefined {
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === 'none' || attributeOf(element, 'hidden') === 'until-found' || isDevOverlay(element, tag))
    return undefined;
  const isShown = style.visibility === 'visible';
  if (!isShown && tag === 'iframe') return undefined;
  return { style, display, isShown, isInline: (display === 'inline' || display === 'contents') && tag !== 'br' };
}

export function isVisible(element: Element): boolean {
  const { display, visibility } = getComputedStyle(element);
  const parent = parentOf(element);
  if (display === 'contents') return visibility === 'visible' && !!parent && isVisible(parent);
  const frame = viewOf(element).frameElement;
  if (documentOf(element) !== document && !(frame && isVisible(frame))) return false;
  return visibility === 'visible' && Element.prototype.checkVisibility.call(element);
}

/** The text that a person reads in an element. `visit` is given each element's own, the innermost first. */
export function visibleText(
  element: Element,
  visit?: (element: Element, text: string) => void,
  narrowing?: Narrowing,
): string {
  const rendering = renderingOf(element);
  if (!rendering) return '';
  const { isShown, isInline } = rendering;
  let text = '';
  for (const child of childrenOf(element, undefined, narrowing)) {
    if (isElement(child)) text += visibleText(child, visit, narrowing);
    else if (isShown && isText(child)) text += child.data;
  }
  if (isShown) visit?.(element, text);
  return isInline ? text : ` ${text} `;
}

/** The element that has the keyboard. */
export function focused(): Element {
  let element = document.activeElement ?? document.documentElement;
  for (let inner; (inner = innerRootOf(element)?.activeElement);) element = inner;
  return element;
}

export const wholePage = (): Element => document.body ?? document.documentElement;
