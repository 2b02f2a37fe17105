// What moves only to please the eye: a ripple, a tick, a tab's underline, a label that floats up.

import { builtIn } from '../base/util.js';
import { boxOf, firstChildOf, matches } from '../read/dom.js';
import { closest, type Root } from '../read/tree.js';

/** In pixels, on its shorter side. */
const LARGEST_ORNAMENT = 32;
const MOST_INSIDE = 10;
const CONTROL = 'button,label,a[href],[role=button],[role=tab],[role=checkbox],[role=radio],[role=switch]';
const HOLDS_SOMETHING = 'a[href],button,input,select,textarea,img,canvas,iframe,video,slot,[role],[tabindex]';

export const targetOf = ({ effect }: Animation): Element | null => (effect as KeyframeEffect | null)?.target ?? null;

export const isBare = (element: Element): boolean =>
  !firstChildOf(element) ||
  !(
    Element.prototype.getElementsByTagName.call(element, '*')[MOST_INSIDE] ??
    (builtIn(element, 'textContent').trim() || Element.prototype.querySelector.call(element, HOLDS_SOMETHING))
  );

/** There is nothing in it to read, and the pointer passes through. */
export const isOrnament = (element: Element): boolean =>
  isBare(element) && !element.shadowRoot && getComputedStyle(element).pointerEvents === 'none';

/** Whether a snapshot will say the same at its end. */
export function isOrnamental(animation: Animation): boolean {
  const [target, effect] = [targetOf(animation), animation.effect as KeyframeEffect | null];
  if (!target || !effect) return true;
  if (effect.pseudoElement) return !effect.pseudoElement.startsWith('::view-transition');
  if (isOrnament(target)) return true;
  const fadesOut = effect.getKeyframes().at(-1)?.opacity === '0';
  // A script waits for the end of its own animation.
  if (!('transitionProperty' in animation || 'animationName' in animation))
    return matches(target, 'label') && !fadesOut;
  const { width, height } = boxOf(target);
  if (isBare(target) && !matches(target, HOLDS_SOMETHING) && !target.shadowRoot)
    return Math.min(width, height) <= LARGEST_ORNAMENT || !!closest(target, CONTROL);
  return 'transitionProperty' in animation && !fadesOut && height <= LARGEST_ORNAMENT * 2 && !!closest(target, CONTROL);
}

/** How long each ornamental animation that is running now takes. */
export const ornamentDurations = (roots: Root[]): number[] =>
  roots
    .flatMap((root) => root.getAnimations())
    .filter(isOrnamental)
    .map(({ effect }) => Number(effect?.getComputedTiming().endTime));
