// The page as a tree of what is worth telling a model.

import type { Secrets } from '../privacy/secrets.js';
import { type Affordance, affordancesOf, likelyDropTargets, scrollMarksOf } from './affordances.js';
import { CONTROL_ROLES } from './controls.js';
import { attributeOf, boxOf, firstChildOf, isElement, isText, tagOf, withoutFields } from './dom.js';
import { entryMaker, NAMED_BY_CONTENT } from './entries.js';
import { generatedTextOf, isIconFont } from './generated-text.js';
import { CELL, type Entry, hasControl, isEntry, type Item } from './items.js';
import { ifLarge, isPageLarge, type Narrowing, nearRows } from './near.js';
import { type Block, hasWords, joinRuns, type Piece } from './prose.js';
import { roleOf } from './roles.js';
import { inScreenOrder } from './screen-order.js';
import { hiddenParts, isRaised, raisedIn } from './shut-off.js';
import { type Concealment, concealmentOf, concealmentWithin, isOffScreen, isStoodInFor, markOf } from './sight.js';
import { childrenOf, closest, isVisible, parentOf, renderingOf } from './tree.js';

/** What an element has from its parent. */
interface Surroundings {
  block: Block;
  cursor: string;
  concealment?: Concealment;
  isMuted?: boolean;
  isInZone?: boolean;
  isInName?: boolean;
  isDisabled?: boolean;
  /** No scrolling moves it. */
  isPinned?: boolean;
  /** The nearest control round it that has a role. */
  control?: Element;
}

export interface Options {
  isPassword?: Secrets['isPassword'];
  /** Keeps the page that a modal has only shut off, so that opening one does not read as the page's removal. */
  withBackdrop?: boolean;
  narrowing?: Narrowing;
  /** Gives the line that stands for the rows left out between two others. */
  fold?: (before: Element, after: Element) => Entry | undefined;
}

/** Landmarks only when they have a name. */
const NEEDS_NAME = /^(region|group|figure)$/;
/** Their handlers are the whole page's, or their role says all. */
const PASSIVE = new Set(['html', 'body', 'iframe', 'input', 'textarea', 'select', 'button']);
const NATIVE_CONTROLS = new Set(['input', 'textarea', 'select', 'button']);
const NEVER_SCROLLS = new Set(['tr', 'td', 'th']);
const FIELD = /^(textbox|searchbox|combobox|spinbutton|slider)$/;
const NOTHING: ReadonlySet<Affordance> = new Set();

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

function markUnseen(entry: Entry, mark: string): void {
  const [first, second] = entry.children;
  if (entry.isControl || entry.name || first) entry.marks.push(mark);
  // It is on the same line.
  if (first && !second && !isEntry(first) && !entry.value) first.mark = undefined;
}

/** Whether a click on the control lands on this part of it, which then needs no ref of its own. */
function isFaceOf(control: Element, part: Element, can: ReadonlySet<Affordance>): boolean {
  if (can.size !== 1 || !can.has('clickable')) return false;
  const [whole, { left, top, right, bottom }] = [boxOf(control), boxOf(part)];
  const [x, y] = [whole.left + whole.width / 2, whole.top + whole.height / 2];
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** So that an element is read alone as it is in the whole page. */
function surroundingsOf(top: Element): Surroundings {
  const parent = parentOf(top);
  return {
    block: { element: top },
    cursor: parent ? getComputedStyle(parent).cursor : '',
    concealment: parent ? concealmentOf(parent) : undefined,
    isInZone: true,
    isDisabled: !!parent && !!closest(parent, '[aria-disabled=true]'),
  };
}

export function outline(top: Element, { isPassword, withBackdrop, narrowing, fold }: Options = {}): Item[] {
  const dropTargets = likelyDropTargets(top, !!narrowing);
  const entryFor = entryMaker(isPassword);
  const kindOfHidden = hiddenParts();
  const isLarge = isPageLarge();

  /** The block of the element's own text, or nothing if the element is left out. */
  function blockOf(
    element: Element,
    style: CSSStyleDeclaration,
    concealment: Concealment | undefined,
    around: Block,
  ): Block | undefined {
    let { isDecor, isBehindModal } = around;
    if (isBehindModal && isRaised(element, style)) isBehindModal = false;
    if (attributeOf(element, 'aria-hidden') === 'true' || attributeOf(element, 'inert') !== null) {
      const kind = kindOfHidden(element);
      if (kind === 'decor') isDecor = true;
      else if (kind === 'behind a modal' && withBackdrop && !isBehindModal) isBehindModal = true;
      else return undefined;
    }
    if (isDecor && concealment) return undefined;
    return { element, mark: concealment && markOf(concealment), isDecor, isBehindModal };
  }

  function walk(element: Element, into: Piece[], around: Surroundings): void {
    const tag = tagOf(element);
    const rendering = renderingOf(element, tag);
    if (!rendering) return;
    const { style, display, isShown } = rendering;
    const concealment = concealmentWithin(element, style, around.concealment);
    const block = blockOf(element, style, concealment, around.block);
    if (!block) {
      if (attributeOf(element, 'aria-hidden') === 'true' && kindOfHidden(element) !== 'decor')
        for (const raised of raisedIn(element, narrowing)) walk(raised, into, { ...around, ...surroundingsOf(raised) });
      return;
    }
    const isInRun = rendering.isInline && block.mark === around.block.mark && block.isDecor === around.block.isDecor;
    const { cursor } = style;
    const labelled = tag === 'label' ? (element as HTMLLabelElement).control : null;
    // A styled checkbox hides its input, and its label is what a person clicks.
    const standsIn =
      labelled?.matches('[type=checkbox],[type=radio],[type=file]') && !isVisible(labelled) ? labelled : undefined;
    const subject = standsIn ?? (tag === 'form' ? withoutFields(element) : element);
    const isPassive = !isShown || !!labelled || PASSIVE.has(tag);
    // In a control, a hand for a cursor says nothing new.
    const ownCursor = cursor === around.cursor || (around.control && cursor === 'pointer') ? '' : cursor;
    const found = isPassive ? NOTHING : affordancesOf(element, subject, ownCursor, !!around.isInZone);
    const can = around.control && isFaceOf(around.control, element, found) ? NOTHING : found;
    const scrolls = isPassive || rendering.isInline || NEVER_SCROLLS.has(tag) ? [] : scrollMarksOf(element, style);
    const isOffered =
      can.size > 0 || scrolls.length > 0 || (!isPassive && (tag === 'canvas' || dropTargets.has(element)));
    const givenRole = isShown ? roleOf(subject) : undefined;
    const isControl =
      isOffered ||
      (!!givenRole &&
        (CONTROL_ROLES.has(givenRole) ||
          NATIVE_CONTROLS.has(tag) ||
          (CELL.test(givenRole) && attributeOf(element, 'tabindex') !== null)));
    const ownRole = block.isDecor && !isControl ? undefined : givenRole;
    const role = ownRole ?? (isOffered ? roleFor(can, scrolls) : undefined);

    // A label's text is its control's name, and is not said twice.
    const isMuted = labelled ? !!standsIn || isVisible(labelled) : around.isMuted && !ownRole;
    const hasText = isShown && !isMuted && !(block.isDecor && isIconFont(style));
    const pieces = role ? [] : into;
    const inside: Surroundings = {
      block: isInRun && !role ? around.block : block,
      cursor,
      concealment,
      isMuted,
      isInZone: can.has('droppable'),
      isInName: role ? NAMED_BY_CONTENT.test(role) || role === 'clickable' : around.isInName,
      control: ownRole
        ? CONTROL_ROLES.has(ownRole) || (isControl && CELL.test(ownRole))
          ? element
          : undefined
        : around.control,
      isPinned: (around.isPinned || style.position === 'fixed') && /^(visible|clip)/.test(style.overflow),
      isDisabled: around.isDisabled || attributeOf(element, 'aria-disabled') === 'true',
    };
    if (!isInRun) into.push({ block });

    // Asking for it is slow, so that is done only where it is likely to count.
    const isEmpty = !firstChildOf(element);
    const mayGenerate = hasText && (isEmpty || (inside.isInName && !isLarge)) && element instanceof HTMLElement;
    function addGenerated(side: '::before' | '::after'): void {
      const text = generatedTextOf(element, side);
      if (text && (hasWords(text) || (isEmpty && role)) && !isIconFont(getComputedStyle(element, side)))
        pieces.push(text);
    }
    if (mayGenerate && !(NATIVE_CONTROLS.has(tag) && tag !== 'button')) addGenerated('::before');
    let previous: Element | undefined;
    for (const child of inScreenOrder(childrenOf(element, tag, narrowing), style, display)) {
      if (isElement(child)) {
        const folded = previous && fold?.(previous, child);
        if (folded) pieces.push(folded);
        walk((previous = child), pieces, inside);
      } else if (hasText && isText(child) && child.data) pieces.push(child.data);
    }
    if (mayGenerate && !(NATIVE_CONTROLS.has(tag) && tag !== 'button')) addGenerated('::after');

    if (role) {
      const children = joinRuns(pieces, block);
      // A dialog keeps the focus in by an empty stop at each end.
      const isNothing = (): boolean => !children.length && !(boxOf(element).width && boxOf(element).height);
      const isWrapper =
        role === 'clickable' &&
        (addsNothing(children, !!around.isMuted, can.size === 1 && can.has('clickable')) || isNothing());
      const entry = isWrapper ? undefined : entryFor(element, subject, role, isControl, children);
      if (entry && (can.size || scrolls.length)) entry.marks.push(...marksFor(can, role), ...scrolls);
      const isWorthALine =
        entry &&
        (isControl || !concealment || entry.name || entry.value || children.length || CELL.test(role)) &&
        (!NEEDS_NAME.test(role) ||
          entry.name ||
          entry.marks.length ||
          (isControl && !addsNothing(children, false, true)));
      if (isWorthALine) {
        if (isControl && around.isDisabled && !entry.marks.includes('disabled')) entry.marks.push('disabled');
        const isUndrawn = isControl && !FIELD.test(role) && tag !== 'input' && isNothing();
        if (concealment ? !isStoodInFor(element, concealment) : isUndrawn) markUnseen(entry, block.mark ?? 'invisible');
        else if (isControl && around.isPinned && !concealment && isOffScreen(element, true))
          markUnseen(entry, 'offscreen');
        if (block.isBehindModal) entry.isBehindModal = true;
        into.push(entry);
      } else for (const child of entry?.children ?? children) into.push(child);
    }
    if (!isInRun) into.push({ block: around.block });
  }

  const pieces: Piece[] = [];
  const around = surroundingsOf(top);
  walk(top, pieces, around);
  return joinRuns(pieces, around.block);
}

/** The element as a snapshot shows it, if it has a line there. This is the one source of an element's name. */
export const entryOf = (element: Element): Entry | undefined =>
  outline(element, { narrowing: ifLarge(nearRows), withBackdrop: true })
    .filter(isEntry)
    .find((entry) => entry.element === element);
