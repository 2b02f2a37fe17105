// The page as a tree of what is worth telling a model.

import type { Secrets } from '../privacy/secrets.js';
import { REDACTED } from '../privacy/mask.js';
import { scrub } from '../privacy/redact.js';
import { type Affordance, affordancesOf, likelyDropTargets, scrollMarksOf } from './affordances.js';
import { CONTROL_ROLES } from './controls.js';
import { isPlain, nameOf, roleOf, statesOf, valueOf } from './describe.js';
import { attributeOf, boxOf, is, isElement, isText, parentNodeOf, rootOf, tagOf, withoutFields } from './dom.js';
import { ifLarge, type Narrowing, nearRows } from './near.js';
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

/** What an element has from its parent. */
interface Surroundings {
  block: Element;
  cursor: string;
  isMuted: boolean;
  isInZone: boolean;
}

export interface Options {
  isPassword?: Secrets['isPassword'];
  /** Keeps the page that a modal has only shut off, so that opening one does not read as the page's removal. */
  withBackdrop?: boolean;
  narrowing?: Narrowing;
  /** Gives the line that stands for the rows left out between two others. */
  fold?: (before: Element, after: Element) => Entry | undefined;
}

const NAMED_BY_CONTENT = /^(button|link|heading|checkbox|radio|switch|tab|option|menuitem\w*|treeitem|tooltip)$/;
/** Landmarks only when they have a name. */
const NEEDS_NAME = /^(region|group|figure)$/;

/** Roles of our own, for what has none. They are named by their text, where that is all they hold. */
const OUR_ROLE = /^(clickable|draggable|droppable|area)$/;
/** Their handlers are the whole page's, or their role says all. */
const PASSIVE = new Set(['html', 'body', 'iframe', 'input', 'textarea', 'select', 'button']);
const NEVER_SCROLLS = new Set(['tr', 'td', 'th']);
const FIELD = /^(textbox|searchbox|combobox|spinbutton|slider)$/;
const NOTHING: ReadonlySet<Affordance> = new Set();

export const isEntry = (item: Item): item is Entry => 'role' in item;
const hasControl = (item: Item): boolean => isEntry(item) && (item.isControl || item.children.some(hasControl));
export const textOf = (item: Item): string =>
  isEntry(item) ? [item.name, ...item.children.map(textOf)].join(' ') : item.text;

function roleFor(can: ReadonlySet<Affordance>, scrolls: string[]): string {
  if (scrolls.length) return 'scrollable';
  return (['draggable', 'droppable'] as const).find((one) => can.has(one)) ?? (can.size ? 'clickable' : 'area');
}

/** Component libraries give every button a handler for the context menu, to stop its ripple. */
const marksFor = (can: ReadonlySet<Affordance>, role: string): string[] =>
  [...can].filter(
    (one) =>
      one !== 'clickable' && one !== role && role !== 'textbox' && !(one === 'contextmenu' && CONTROL_ROLES.has(role)),
  );

/** Whether a clickable element only frames controls that have refs of their own, or is a part of a label. */
function addsNothing(children: Item[], isInLabel: boolean, onlyClicks: boolean): boolean {
  const [first, second] = children;
  if (!first) return isInLabel;
  // What is done to the one control in it reaches it too.
  if (!second && isEntry(first) && first.isControl) return true;
  return (
    onlyClicks && (children.some((child) => isEntry(child) && FIELD.test(child.role)) || children.every(hasControl))
  );
}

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
  let run = '';
  let element = top;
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

export function outline(top: Element, { isPassword, withBackdrop, narrowing, fold }: Options = {}): Item[] {
  const dropTargets = likelyDropTargets(top, !!narrowing);
  const labelsByRoot = new Map<Node, Map<Element | null, string>>();

  /** One search of each root for labels, in place of one for each control. */
  function labelsOf(element: Element): string | undefined {
    if (!('labels' in element) || is(element, 'form')) return undefined;
    const root = rootOf(element);
    let labels = labelsByRoot.get(root);
    if (!labels) {
      labelsByRoot.set(root, (labels = new Map<Element | null, string>()));
      // A document keeps this list until it changes.
      for (const label of (root as Partial<Document>).getElementsByTagName?.('label') ??
        root.querySelectorAll('label')) {
        labels.set(label.control, squeeze(`${labels.get(label.control) ?? ''} ${visibleText(label)}`));
      }
    }
    return labels.get(element);
  }

  /** `subject` is the element whose name and state are shown for `element`. */
  function entryFor(element: Element, subject: Element, role: string, isControl: boolean, children: Item[]): Entry {
    if (!isControl && isPlain(subject, role)) return { element, role, name: '', marks: [], isControl, children };
    const byContent = OUR_ROLE.test(role)
      ? !children.some(isEntry)
      : NAMED_BY_CONTENT.test(role) && !children.some(hasControl);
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

  function walk(element: Element, into: Piece[], around: Surroundings): void {
    const tag = tagOf(element);
    const rendering = renderingOf(element, tag);
    if (!rendering || isShutOff(element, rendering.style)) return;
    const { style, isShown, isInline } = rendering;
    const { cursor } = style;
    const labelled = tag === 'label' ? (element as HTMLLabelElement).control : null;
    // A styled checkbox hides its input, and its label is what a person clicks.
    const standsIn =
      labelled?.matches('[type=checkbox],[type=radio],[type=file]') && !isVisible(labelled) ? labelled : undefined;
    const subject = standsIn ?? (tag === 'form' ? withoutFields(element) : element);
    const isPassive = !isShown || !!labelled || PASSIVE.has(tag);
    const can = isPassive
      ? NOTHING
      : affordancesOf(element, subject, cursor === around.cursor ? '' : cursor, around.isInZone);
    const scrolls = isPassive || isInline || NEVER_SCROLLS.has(tag) ? [] : scrollMarksOf(element, style);
    const isOffered =
      can.size > 0 || scrolls.length > 0 || (!isPassive && (tag === 'canvas' || dropTargets.has(element)));
    const ownRole = isShown ? roleOf(subject) : undefined;
    const role = ownRole ?? (isOffered ? roleFor(can, scrolls) : undefined);

    // A label's text is its control's name, and is not said twice.
    const isMuted = labelled ? !!standsIn || isVisible(labelled) : around.isMuted && !ownRole;
    const pieces = role ? [] : into;
    const inside = {
      block: isInline && !role ? around.block : element,
      cursor,
      isMuted,
      isInZone: can.has('droppable'),
    };
    if (!isInline) into.push({ block: element });
    let previous: Element | undefined;
    for (const child of childrenOf(element, tag, narrowing)) {
      if (isElement(child)) {
        const folded = previous && fold?.(previous, child);
        if (folded) pieces.push(folded);
        walk((previous = child), pieces, inside);
      } else if (isShown && !isMuted && isText(child) && child.data) pieces.push(child.data);
    }
    if (role) {
      const children = tidy(pieces, element);
      // A dialog keeps the focus in by an empty stop at each end.
      const isEmpty = (): boolean => !children.length && !(boxOf(element).width && boxOf(element).height);
      const isWrapper =
        role === 'clickable' &&
        (addsNothing(children, around.isMuted, can.size === 1 && can.has('clickable')) || isEmpty());
      const entry = isWrapper
        ? undefined
        : entryFor(element, subject, role, isOffered || CONTROL_ROLES.has(role), children);
      if (entry && (can.size || scrolls.length)) entry.marks.push(...marksFor(can, role), ...scrolls);
      if (
        entry &&
        (!NEEDS_NAME.test(role) ||
          entry.name ||
          entry.marks.length ||
          (entry.isControl && !addsNothing(children, false, true)))
      )
        into.push(entry);
      else for (const child of entry?.children ?? children) into.push(child);
    }
    if (!isInline) into.push({ block: around.block });
  }

  const pieces: Piece[] = [];
  walk(top, pieces, { block: top, cursor: '', isMuted: false, isInZone: true });
  return tidy(pieces, top);
}

/** The element as a snapshot shows it, if it has a line there. This is the one source of an element's name. */
export const entryOf = (element: Element): Entry | undefined =>
  outline(element, { narrowing: ifLarge(nearRows) })
    .filter(isEntry)
    .find((entry) => entry.element === element);
