// The browser's own accessors. On a form, a field of any name hides the property of that name, so whatever may be a
// form is read through these. Kinds of node are told by name, since `instanceof` fails for a node of another frame.

import { builtIn } from '../base/util.js';
import { impliedAttributesOf } from './wiring.js';

type Tags = HTMLElementTagNameMap;

const { ELEMENT_NODE, TEXT_NODE } = Node;
// eslint-disable-next-line @typescript-eslint/unbound-method -- it is called on an element
const { getAttribute } = Element.prototype;

function getter<Owner extends object, Key extends keyof Owner>(
  prototype: Owner,
  key: Key,
): (owner: Owner) => Owner[Key] {
  const { get } = Object.getOwnPropertyDescriptor(prototype, key) as { get: (this: Owner) => Owner[Key] };
  return (owner) => get.call(owner);
}

// These three run for every node, and a plain read is quicker than a call.
export function tagOf({ localName }: Element): string {
  return typeof localName === 'string' ? localName : 'form';
}
export function isElement(node: Node): node is Element {
  const { nodeType } = node;
  return nodeType === ELEMENT_NODE || typeof nodeType !== 'number';
}
export const isText = (node: Node): node is Text => node.nodeType === TEXT_NODE;

export const shadowOf = (element: Element): ShadowRoot | null => (is(element, 'form') ? null : element.shadowRoot);
export const slotOf = getter(Element.prototype, 'assignedSlot');
export const countOf = getter(Element.prototype, 'childElementCount');
export const firstChildOf = getter(Node.prototype, 'firstChild');
export const nextSiblingOf = getter(Node.prototype, 'nextSibling');
export const parentNodeOf = getter(Node.prototype, 'parentNode');
export const isConnected = getter(Node.prototype, 'isConnected');
const ownerOf = getter(Node.prototype, 'ownerDocument');

export const is = <Name extends keyof Tags>(element: Element, name: Name): element is Tags[Name] =>
  tagOf(element) === name;
export const documentOf = (node: Node): Document => ownerOf(node) ?? (node as Document);
export const viewOf = (element: Element): typeof window => documentOf(element).defaultView ?? window;
export const rootOf = (node: Node): Document | ShadowRoot =>
  Node.prototype.getRootNode.call(node) as Document | ShadowRoot;

/** A custom element may have its role and its states in its internals. They count as the attributes would. */
export function attributeOf(element: Element, name: string): string | null {
  const written = getAttribute.call(element, name);
  if (written !== null || !(name === 'role' || name.startsWith('aria-'))) return written;
  return impliedAttributesOf(element)?.get(name) ?? null;
}

export function matches(element: Element, selector: string): boolean {
  if (Element.prototype.matches.call(element, selector)) return true;
  const implied = /role|aria-/.test(selector) ? impliedAttributesOf(element) : undefined;
  if (!implied?.size) return false;
  const standIn = document.createElement('span');
  for (const name of implied.keys()) standIn.setAttribute(name, attributeOf(element, name) as string);
  return standIn.matches(selector);
}

export const boxOf = (element: Element): DOMRect => Element.prototype.getBoundingClientRect.call(element);
export const within = (element: Element, selector: string): Element[] => [
  ...Element.prototype.querySelectorAll.call(element, selector),
];

/** The same, counting what internals say. */
export const withinByRole = (parent: ParentNode, selector: string): Element[] =>
  [...builtIn(parent, 'querySelectorAll').call(parent, '*')].filter((one) => matches(one, selector));

/** The same, with what is in the element's own shadow root first. */
export const withinAndShadow = (element: Element, selector: string): Element[] => [
  ...(shadowOf(element)?.querySelectorAll(selector) ?? []),
  ...within(element, selector),
];

/** Returns false if the app prevented the default. */
export const dispatch = (target: EventTarget, event: Event): boolean =>
  EventTarget.prototype.dispatchEvent.call(target, event);

export const scrollTo = (element: Element, block: ScrollLogicalPosition): void =>
  Element.prototype.scrollIntoView.call(element, { block, inline: 'nearest', behavior: 'instant' });

/** An element whose own attributes are safe to read by any means: for a form, a copy without its fields. */
export const withoutFields = (element: Element): Element =>
  is(element, 'form') ? (Node.prototype.cloneNode.call(element) as Element) : element;
