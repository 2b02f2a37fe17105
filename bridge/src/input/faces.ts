// A styled control is often concealed, and something else is drawn for it. That is what a person clicks.

import { builtIn } from '../base/util.js';
import { isControl } from '../read/controls.js';
import { attributeOf, boxOf, is, matches, within } from '../read/dom.js';
import { concealmentOf, isInSight } from '../read/sight.js';
import { fold, isVisible, lineage } from '../read/tree.js';

/** A control smaller than this is there for the keyboard and for screen readers. */
const SMALLEST_DRAWN = 4;
export const MOST_WRAPPERS = 4;
const MOST_SEARCHED = 1000;

export function isUndrawn(element: Element): boolean {
  const { width, height } = boxOf(element);
  const { clip, clipPath } = getComputedStyle(element);
  return Math.min(width, height) < SMALLEST_DRAWN || clip !== 'auto' || clipPath !== 'none' || !!concealmentOf(element);
}

const wrappersOf = (element: Element): Element[] =>
  lineage(element)
    .slice(1, 1 + MOST_WRAPPERS)
    .filter((one) => !matches(one, 'html,body,form'));

/** A virtual list may keep its options for screen readers, and draw others that have the same words and no role. */
function drawnCopyOf(option: Element): Element | undefined {
  const words = fold(attributeOf(option, 'aria-label') ?? builtIn(option, 'textContent'));
  for (const wrapper of words ? wrappersOf(option) : []) {
    const copies = within(wrapper, '*')
      .slice(0, MOST_SEARCHED)
      .filter((one) => fold(builtIn(one, 'textContent')) === words && isInSight(one));
    const [copy] = copies;
    if (copy) return copies.every((one) => lineage(one).includes(copy)) ? copy : undefined;
    if (/absolute|fixed/.test(getComputedStyle(wrapper).position)) break;
  }
  return undefined;
}

/** What a person clicks for a control: itself, its label, or what is drawn in its place. */
export function facesOf(control: Element): Element[] {
  const labels = is(control, 'form') ? [] : [...((control as HTMLInputElement).labels ?? [])];
  // A part that lets the pointer through is worked by the control that holds it.
  const isPassedThrough = getComputedStyle(control).pointerEvents === 'none' && matches(control, 'input');
  const holder = isPassedThrough ? lineage(control).slice(1).find(isControl) : undefined;
  if (holder) return [control, ...labels, holder];
  const isField = matches(control, 'input,textarea,[role=combobox],[role=textbox],[role=slider]');
  if (!(isField || matches(control, '[role=option]')) || !isVisible(control) || !isUndrawn(control))
    return [control, ...labels];
  const drawn = isField ? wrappersOf(control).find((one) => !isUndrawn(one)) : drawnCopyOf(control);
  return [control, ...(drawn ? [drawn] : []), ...labels];
}
