// How a real Escape, or a real click outside, closes popovers and dialogs.

import { attachedPages } from '../page/connection-state.js';
import { attributeOf, boxOf, matches, rootOf, viewOf } from '../read/dom.js';
import { allRoots, closest, focused, lineage } from '../read/tree.js';
import { type Spot, spotAt } from './reach.js';

const HAS_POPOVERS = CSS.supports('selector(:popover-open)');

const allOpen = (selector: string): Element[] => allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);

/** No API gives their order. But the one on top takes every hit, and holds the focus. */
export function topModal(): HTMLDialogElement | undefined {
  const modals = allOpen('dialog:modal');
  const holds = (inner: Element): Element | undefined => lineage(inner).find((one) => modals.includes(one));
  const top = modals.length > 1 ? (holds(spotAt(document, 0, 0).element) ?? holds(focused())) : undefined;
  return (top ?? modals.at(-1)) as HTMLDialogElement | undefined;
}

function targetOf(invoker: Element): Element | null {
  const { popoverTargetElement, commandForElement } = invoker as Partial<HTMLButtonElement>;
  return popoverTargetElement ?? commandForElement ?? null;
}

/** The popovers that close by themselves, each after the one that holds it or its button. */
function popoverStack(open: Element[]): HTMLElement[] {
  const invokersOf = (popover: Element): Element[] =>
    [...rootOf(popover).querySelectorAll('button,input')].filter((one) => targetOf(one) === popover);
  function depthOf(popover: Element, inner: Element[] = []): number {
    const ways = [popover, ...invokersOf(popover)].flatMap(lineage);
    const outer = open.filter((one) => one !== popover && !inner.includes(one) && ways.includes(one));
    return Math.max(0, ...outer.map((one) => 1 + depthOf(one, [...inner, popover])));
  }
  const rankOf = (popover: Element): number =>
    depthOf(popover) + (matches(popover, '[popover=hint]') ? open.length : 0);
  return [...open].sort((a, b) => rankOf(a) - rankOf(b)) as HTMLElement[];
}

const LIGHT_POPOVER = HAS_POPOVERS ? ':popover-open:is([popover=""],[popover=auto i],[popover=hint i])' : ':not(*)';

function requestClose(dialog: HTMLDialogElement): void {
  if (dialog.dispatchEvent(new (viewOf(dialog).Event)('cancel', { cancelable: true }))) dialog.close();
}

/** Returns whether a watcher was still active. Only by its events does one tell that. */
function askCloseWatchers(): boolean {
  const watchers = [...attachedPages()].flatMap(({ wiring }) => wiring.closeWatchers).reverse();
  return watchers.some((held) => {
    const watcher = held.deref() as (EventTarget & { requestClose(): void }) | undefined;
    const listening = new AbortController();
    let isActive = false;
    for (const type of ['cancel', 'close'])
      watcher?.addEventListener(type, () => (isActive = true), { capture: true, signal: listening.signal });
    watcher?.requestClose();
    listening.abort();
    return isActive;
  });
}

export function closeTopmost(): void {
  const popover = popoverStack(allOpen(LIGHT_POPOVER)).at(-1);
  const modal = topModal();
  if (popover && !(modal && lineage(modal).includes(popover))) return popover.hidePopover();
  if (askCloseWatchers()) return;
  const dialog = allOpen('dialog[open]:not(:modal):is([closedby=any],[closedby=closerequest])').at(-1) ?? modal;
  if (dialog && attributeOf(dialog, 'closedby') !== 'none') requestClose(dialog as HTMLDialogElement);
}

/** For a button that went down on `pressed` and comes up at `released`. */
export function dismissOutside(pressed: Element, released: Spot): void {
  const DIALOG = 'dialog[open][closedby=any]';
  // Searching every root for each click would slow a large page.
  const roots = new Set([document, ...[pressed, focused()].flatMap(lineage).map(rootOf)]);
  const open = [...roots].flatMap((root) => [...root.querySelectorAll(`${LIGHT_POPOVER},${DIALOG}`)]);
  if (!open.length) return;

  const stack = popoverStack(allOpen(LIGHT_POPOVER));
  function keptBy(element: Element): number {
    const line = lineage(element);
    const invoked = line.map(targetOf);
    return stack.findLastIndex((popover) => line.includes(popover) || invoked.includes(popover)) + 1;
  }
  const kept = keptBy(pressed);
  if (kept === keptBy(released.element)) for (const popover of stack.slice(kept).reverse()) popover.hidePopover();

  const modal = topModal();
  const dialog = open.filter((one) => matches(one, DIALOG) && (!modal || lineage(one).includes(modal))).at(-1);
  if (!dialog) return;
  // A modal's backdrop counts as the dialog itself.
  const { left, top, right, bottom } = boxOf(dialog);
  const isOnBackdrop = released.x < left || released.x > right || released.y < top || released.y > bottom;
  const isOutside = (element: Element): boolean =>
    element === dialog ? isOnBackdrop : closest(element, 'dialog') !== dialog;
  if (isOutside(pressed) && isOutside(released.element)) requestClose(dialog as HTMLDialogElement);
}
