import { isEditable, isRichText } from '../read/controls.js';
import { is, isElement, matches, rootOf, scrollTo } from '../read/dom.js';
import { childrenOf, isVisible, wholePage } from '../read/tree.js';
import { builtIn } from '../util.js';
import { FOCUSABLE, moveFocus } from './focus.js';
import { topModal } from './top-layer.js';

export function radioGroup(radio: HTMLInputElement): HTMLInputElement[] {
  const radios = rootOf(radio).querySelectorAll<HTMLInputElement>('input[type=radio]:enabled');
  return [...radios].filter(
    (other) => other === radio || (radio.name && other.name === radio.name && other.form === radio.form),
  );
}

const tabIndexOf = (element: Element): number =>
  isRichText(element) && !matches(element, '[tabindex]') ? 0 : builtIn(element as HTMLElement, 'tabIndex');

export function tab(from: Element, backwards: boolean): void {
  const stops: Element[] = [];
  const isOtherRadio = (element: Element): boolean =>
    is(element, 'input') &&
    element.type === 'radio' &&
    radioGroup(element).some((radio) => radio !== element && (radio.checked || radio === from));
  const collect = (element: Element): void => {
    if (matches(element, '[inert]')) return;
    const isStop =
      matches(element, FOCUSABLE) && tabIndexOf(element) >= 0 && isVisible(element) && !isOtherRadio(element);
    if (isStop || element === from) stops.push(element);
    for (const child of childrenOf(element)) if (isElement(child)) collect(child);
  };
  collect(topModal() ?? wholePage());
  const order = (element: Element): number => (tabIndexOf(element) > 0 ? tabIndexOf(element) : Number.MAX_SAFE_INTEGER);
  stops.sort((a, b) => order(a) - order(b));
  if (backwards) stops.reverse();
  const others = stops.filter((stop) => stop !== from);
  const next = (from === document.body ? undefined : stops[stops.indexOf(from) + 1]) ?? others[0];
  if (!next) return;
  moveFocus(next);
  scrollTo(next, 'nearest');
  if (is(next, 'input') && isEditable(next)) next.select();
}
