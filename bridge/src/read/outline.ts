// The page as a tree of what is worth telling a model.

import type { Secrets } from '../privacy/secrets.js';
import { REDACTED } from '../privacy/mask.js';
import { scrub } from '../privacy/redact.js';
import { CONTROL_ROLES } from './controls.js';
import { actsOnInput, isPlain, nameOf, roleOf, statesOf, valueOf } from './describe.js';
import { attributeOf, documentOf, is, isElement, isText, parentNodeOf, rootOf, withoutFields } from './dom.js';
import { childrenOf, isVisible, renderingOf, squeeze, visibleText } from './tree.js';

/** A run of text, with the block that holds it. */
export interface Prose {
  element: Element;
  text: string;
}

/** An element worth a line. */
export interface Entry {
  element: Element;
  role: string;
  name: string;
  /** Its states, each shown in brackets. */
  marks: string[];
  isControl: boolean;
  value?: string;
  children: Item[];
}

export type Item = Prose | Entry;

/** While walking: some text, an entry, or the block to which the text after it belongs. */
type Piece = string | Item | { block: Element };

export interface Options {
  isPassword?: Secrets['isPassword'];
  /** Keeps the page that a modal has only shut off, so that opening one does not read as the page's removal. */
  withBackdrop?: boolean;
}

const NAMED_BY_CONTENT = /^(button|link|heading|checkbox|radio|switch|tab|option|menuitem\w*|treeitem|tooltip)$/;
/** Landmarks only when they have a name. */
const NEEDS_NAME = /^(region|group|figure)$/;

export const isEntry = (item: Item): item is Entry => 'role' in item;
const hasControl = (item: Item): boolean => isEntry(item) && (item.isControl || item.children.some(hasControl));
export const textOf = (item: Item): string =>
  isEntry(item) ? [item.name, ...item.children.map(textOf)].join(' ') : item.text;

/** Every entry, in the page's order. */
export function entriesIn(items: Item[], found: Entry[] = []): Entry[] {
  for (const item of items) {
    if (!isEntry(item)) continue;
    found.push(item);
    entriesIn(item.children, found);
  }
  return found;
}

/** Joins the runs of text that no block or entry divides. */
function tidy(pieces: Piece[], top: Element): Item[] {
  const items: Item[] = [];
  let [run, element] = ['', top];
  pieces.push({ block: top });
  for (const piece of pieces) {
    if (typeof piece === 'string') {
      run += piece;
      continue;
    }
    if ((run &&= squeeze(run))) items.push({ element, text: run });
    run = '';
    if ('block' in piece) element = piece.block;
    else items.push(piece);
  }
  return items;
}

const optionsOf = (select: HTMLSelectElement): Entry[] =>
  [...select.options]
    .filter(({ hidden }) => !hidden)
    .map((element) => ({
      element,
      role: 'option',
      name: element.label,
      marks: statesOf(element, ''),
      isControl: false,
      children: [],
    }));

export function outline(top: Element, { isPassword, withBackdrop }: Options = {}): Item[] {
  const labelsByRoot = new Map<Node, Map<Element | null, string>>();

  /** One search of each root for labels, in place of one for each control. */
  function labelsOf(element: Element): string | undefined {
    if (!('labels' in element) || is(element, 'form')) return undefined;
    const root = rootOf(element);
    let labels = labelsByRoot.get(root);
    if (!labels) {
      labelsByRoot.set(root, (labels = new Map<Element | null, string>()));
      for (const label of root.querySelectorAll('label')) {
        labels.set(label.control, squeeze(`${labels.get(label.control) ?? ''} ${visibleText(label)}`));
      }
    }
    return labels.get(element);
  }

  /** `subject` is the element whose name and state are shown for `element`. */
  function entryFor(element: Element, subject: Element, role: string, isControl: boolean, children: Item[]): Entry {
    if (!isControl && isPlain(subject, role)) return { element, role, name: '', marks: [], isControl, children };
    const byContent =
      role === 'clickable' ? !children.some(isEntry) : NAMED_BY_CONTENT.test(role) && !children.some(hasControl);
    const content = byContent ? squeeze(children.map(textOf).join(' ')) : undefined;
    const name = nameOf(subject, rootOf(element), labelsOf(subject), content);
    const marks = statesOf(subject, role);
    let value = valueOf(subject);
    if (value && isPassword?.(subject)) value = REDACTED;
    if (role === 'link' && subject.hasAttribute('href')) value = scrub(subject.getAttribute('href') ?? '', 200);
    if (is(element, 'iframe') && !element.contentDocument) marks.push('cross-origin');
    if (is(element, 'select')) {
      children = optionsOf(element);
      value = [...element.selectedOptions].map(({ label }) => label).join(', ');
    }
    const others = name === content ? [] : children.filter((child) => isEntry(child) || child.text !== name);
    return { element, role, name, marks, isControl, value, children: others };
  }

  function isShutOff(element: Element, style: CSSStyleDeclaration): boolean {
    if (attributeOf(element, 'aria-hidden') !== 'true' && attributeOf(element, 'inert') === null) return false;
    return !(withBackdrop && parentNodeOf(element) === document.body && /static|relative/.test(style.position));
  }

  function walk(element: Element, into: Piece[], block: Element, underPointer: boolean, isMuted: boolean): void {
    const rendering = renderingOf(element);
    if (!rendering || isShutOff(element, rendering.style)) return;
    const { style, isShown, isInline } = rendering;
    const hasPointer = style.getPropertyValue('cursor') === 'pointer';
    const labelled = is(element, 'label') ? element.control : null;
    // A styled checkbox hides its input, and its label is what a person clicks.
    const standsIn = labelled?.matches('[type=checkbox],[type=radio]') && !isVisible(labelled) ? labelled : undefined;
    const subject = standsIn ?? withoutFields(element);
    const looksClickable = (hasPointer && !underPointer) || actsOnInput(subject);
    const isClickable = looksClickable && !labelled && element !== documentOf(element).body && !is(element, 'iframe');
    const role = isShown ? (roleOf(subject) ?? (isClickable ? 'clickable' : undefined)) : undefined;

    // A label's text is its control's name, and is not said twice.
    const mutes = labelled ? !!standsIn || isVisible(labelled) : isMuted && !role;
    const pieces = role ? [] : into;
    const inner = isInline && !role ? block : element;
    if (!isInline) into.push({ block: element });
    for (const child of childrenOf(element)) {
      if (isElement(child)) walk(child, pieces, inner, hasPointer, mutes);
      else if (isShown && !mutes && isText(child) && child.data) pieces.push(child.data);
    }
    if (role) {
      const entry = entryFor(element, subject, role, isClickable || CONTROL_ROLES.has(role), tidy(pieces, element));
      if (!NEEDS_NAME.test(role) || entry.name || entry.marks.length) into.push(entry);
      else for (const child of entry.children) into.push(child);
    }
    if (!isInline) into.push({ block });
  }

  const pieces: Piece[] = [];
  walk(top, pieces, top, false, false);
  return tidy(pieces, top);
}

/** The element as a snapshot shows it, if it has a line there. This is the one source of an element's name. */
export const entryOf = (element: Element): Entry | undefined =>
  outline(element)
    .filter(isEntry)
    .find((entry) => entry.element === element);
