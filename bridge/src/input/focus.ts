import { builtIn, describeElement, refuse } from '../base/util.js';
import { isField, isRichText } from '../read/controls.js';
import { dispatch, documentOf, matches, scrollTo, viewOf } from '../read/dom.js';
import { focused, lineage } from '../read/tree.js';
import { commitOnLeaving } from './commit.js';

export const FOCUSABLE =
  ':is(a[href],button,input,select,textarea,summary,[tabindex],[contenteditable]:not([contenteditable=false])):not(:disabled)';

function tell(element: Element, types: [string, string], relatedTarget: Element | null): void {
  const { FocusEvent } = viewOf(element);
  types.forEach((type, index) =>
    dispatch(element, new FocusEvent(type, { bubbles: index === 1, composed: true, relatedTarget })),
  );
}

/**
 * Gives `element` the focus, or takes it from whatever has it.
 *
 * A window in the background, as it is while its owner watches the agent, moves the focus but sends no events.
 * Validation on blur and menus that open on focus need them, so they are sent from here.
 */
export function moveFocus(element: Element | undefined, manner?: { focusVisible: boolean }): void {
  const previous = focused();
  if (previous === element) return;
  const heard = new Set<string>();
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  for (const type of ['change', 'blur'])
    EventTarget.prototype.addEventListener.call(previous, type, () => heard.add(type), options);
  if (element) EventTarget.prototype.addEventListener.call(element, 'focus', () => heard.add('focus'), options);
  if (element) builtIn(element as HTMLElement, 'focus').call(element, { ...manner, preventScroll: true });
  else builtIn(previous as HTMLElement, 'blur').call(previous);
  listening.abort();

  const current = focused();
  if (current === previous) return;
  commitOnLeaving(previous, heard.has('change'));
  const isBody = (candidate: Element): boolean => candidate === documentOf(candidate).body;
  if (!heard.has('blur') && !isBody(previous)) tell(previous, ['blur', 'focusout'], element ?? null);
  if (!heard.has('focus') && current === element)
    tell(current, ['focus', 'focusin'], isBody(previous) ? null : previous);
}

/** Scrolls to the element and focuses it, or something inside it. Throws if it will not take the keyboard. */
export function takeFocus(element: Element): void {
  const isPage = element === document.body || element === document.documentElement;
  if (!isPage) scrollTo(element, 'nearest');
  const before = focused();
  moveFocus(isPage ? undefined : element);
  const now = focused();
  // A field may pass the focus on to the part of it that takes the keys.
  if (lineage(now).includes(element) || (now !== before && (isField(now) || isRichText(now)))) return;
  const cause = matches(element, FOCUSABLE) ? 'a dialog may be in front of it' : 'it is not a control';
  throw refuse(`${describeElement(element)} cannot take the focus: ${cause}`);
}
