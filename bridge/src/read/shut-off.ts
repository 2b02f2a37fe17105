// `aria-hidden` has two uses. It shuts off a part of the page, such as all that lies behind a modal. Or it only spares
// a screen reader something that a person does see, such as a terminal's rows.

import { builtIn } from '../base/util.js';
import { attributeOf, boxOf, documentOf, isElement, matches, parentNodeOf, rootOf, within } from './dom.js';
import type { Narrowing } from './near.js';
import { isInSight } from './sight.js';
import { childrenOf, closest, isVisible, lineage, matchingNear, nearRoots, renderingOf, topmostAt } from './tree.js';

const HIDDEN = '[aria-hidden=true],[inert]';
const DIALOG = 'dialog[open],[role=dialog],[role=alertdialog]';
const POPUP = `${DIALOG},[role=menu],[role=listbox]`;
const TAB_STOP = ':is(a[href],button,input,select,textarea,[tabindex]):not([tabindex="-1"],:disabled)';

const isFloating = (element: Element): boolean =>
  lineage(element).some((one) => /fixed|absolute/.test(getComputedStyle(one).position));

const isOpen = (popup: Element): boolean =>
  !closest(popup, HIDDEN) && isInSight(popup) && (matches(popup, DIALOG) || isFloating(popup));

function shutsOffThePage(popup: Element): boolean {
  const isHiddenPart = (one: Element): boolean =>
    matches(one, HIDDEN) && !!builtIn(one, 'textContent').trim() && isVisible(one);
  // A list lies beside its own field, whose shown value may be hidden too.
  const line = matches(popup, DIALOG) ? lineage(popup) : lineage(popup).slice(-3);
  return (
    matches(popup, ':modal,[aria-modal=true]') ||
    getComputedStyle(documentOf(popup).body).pointerEvents === 'none' ||
    line.some((one) => [...(builtIn(parentNodeOf(one) as Element, 'children') ?? [])].some(isHiddenPart))
  );
}

function isOnTop(element: Element): boolean {
  const { left, top, width, height } = boxOf(element);
  const hit = topmostAt(rootOf(element), left + width / 2, top + Math.min(height, innerHeight - top) / 2);
  return !!hit && lineage(hit).includes(element);
}

/** Whether an element floats over the modal that has hidden its part of the page, as a toast does. */
export const isRaised = (element: Element, { position }: CSSStyleDeclaration): boolean =>
  position === 'fixed' && isOnTop(element);

/** The outermost of those in a part. */
export function raisedIn(part: Element, narrowing?: Narrowing): Element[] {
  return [...childrenOf(part, undefined, narrowing)].filter(isElement).flatMap((child) => {
    const style = renderingOf(child)?.style;
    return !style ? [] : isRaised(child, style) ? [child] : raisedIn(child, narrowing);
  });
}

/** Gives a test, for one reading of the page, of an element that is `aria-hidden` or inert. */
export function hiddenParts(): (element: Element) => 'behind a modal' | 'shut off' | 'decor' {
  let popups: Element[] | undefined;
  let modals: Element[] | undefined;
  return (element) => {
    popups ??= matchingNear(nearRoots(), POPUP).filter(isOpen);
    modals ??= popups.filter(shutsOffThePage);
    const holdsControls = matches(element, TAB_STOP) || within(element, TAB_STOP).length > 0;
    const inFront = holdsControls ? [...modals, ...popups.filter((popup) => matches(popup, DIALOG))] : modals;
    if (inFront.length && !lineage(element).some((one) => inFront.includes(one))) return 'behind a modal';
    if (attributeOf(element, 'inert') !== null) return 'shut off';
    return holdsControls && !isOnTop(element) ? 'shut off' : 'decor';
  };
}
