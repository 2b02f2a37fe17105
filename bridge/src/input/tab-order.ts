import { builtIn } from '../base/util.js';
import { isEditable, isRichText } from '../read/controls.js';
import { is, isElement, matches, rootOf, scrollTo, shadowOf } from '../read/dom.js';
import { childrenOf, closest, isVisible, lineage, parentOf, wholePage } from '../read/tree.js';
import { FOCUSABLE, moveFocus } from './focus.js';
import { ifPresent } from './pointer-trail.js';
import { topModal } from './top-layer.js';

export function radioGroup(radio: HTMLInputElement): HTMLInputElement[] {
  const radios = rootOf(radio).querySelectorAll<HTMLInputElement>('input[type=radio]:enabled');
  return [...radios].filter(
    (other) => other === radio || (radio.name && other.name === radio.name && other.form === radio.form),
  );
}

const tabIndexOf = (element: Element): number =>
  isRichText(element) && !matches(element, '[tabindex]') ? 0 : builtIn(element as HTMLElement, 'tabIndex');

/** A place in the document's order. */
export type Place = [side: 'before' | 'at' | 'after', element: Element];

/** Gives what tells where Tab goes on from while nothing has the focus: where that last was, or the last press. */
export function followStartingPoint(stop: AbortSignal): () => Place | undefined {
  // The element may be removed, with any number of its ancestors.
  let places: [Place[0], WeakRef<Element>][] = [];
  let isFromPress = false;
  function note(event: Event): void {
    const [target] = event.composedPath();
    const around = (one: Element): [Place[0], Element | null][] => [
      ['at', one],
      ['after', builtIn(one, 'previousElementSibling')],
      ['before', builtIn(one, 'nextElementSibling')],
    ];
    if (!(target instanceof Element)) return;
    // The focus that a press gives to what is round it leaves the point where the press was.
    const pressed = isFromPress ? places[0]?.[1].deref() : undefined;
    isFromPress = event.type === 'mousedown';
    if (!isFromPress && pressed && lineage(pressed).includes(target)) return;
    places = lineage(target)
      .flatMap(around)
      .flatMap(([side, one]) => (one ? [[side, new WeakRef(one)]] : []));
  }
  for (const type of ['mousedown', 'focusin']) addEventListener(type, note, { capture: true, signal: stop });
  return () =>
    places
      .map(([side, held]) => [side, held.deref()])
      .find((place): place is Place => !!ifPresent(place[1] as Element));
}

function focusGroupOf(element: Element): Element | undefined {
  const parent = parentOf(element);
  const group = parent && 'focusGroup' in HTMLElement.prototype ? closest(parent, '[focusgroup]') : undefined;
  return group && !matches(group, '[focusgroup~=none]') ? group : undefined;
}

/** A `focusgroup` has one stop, and none for a Tab that leaves it. */
function withOneStopPerGroup(stops: (Element | undefined)[], from: Element): (Element | undefined)[] {
  const entries = new Map<Element | undefined, Element>();
  const groups = stops.map((stop) => stop && focusGroupOf(stop));
  stops.forEach((stop, index) => {
    if (stop && (!entries.has(groups[index]) || matches(stop, '[focusgroupstart]'))) entries.set(groups[index], stop);
  });
  entries.delete(focusGroupOf(from));
  return stops.filter((stop, index) => !groups[index] || entries.get(groups[index]) === stop);
}

export function tab(active: Element, backwards: boolean, startingPoint?: Place): void {
  const [side, from] = (active === document.body && startingPoint) || ['at', active];
  /** With nothing in the place that the focus leaves. */
  const stops: (Element | undefined)[] = [];
  const around = lineage(from);
  const isOtherRadio = (element: Element): boolean =>
    is(element, 'input') &&
    element.type === 'radio' &&
    radioGroup(element).some((radio) => radio !== element && (radio.checked || radio === from));
  const collect = (element: Element): void => {
    // A host that is out of the order takes its shadow root with it.
    const isSkipped = (shadowOf(element) || is(element, 'slot')) && matches(element, '[tabindex^="-"]');
    if (matches(element, '[inert]') || (isSkipped && !around.includes(element))) return;
    const isStop =
      matches(element, FOCUSABLE) && tabIndexOf(element) >= 0 && isVisible(element) && !isOtherRadio(element);
    if (element === from && side !== 'after') stops.push(undefined);
    if (isStop && !shadowOf(element)?.delegatesFocus && !(element === from && side === 'at')) stops.push(element);
    for (const child of childrenOf(element)) if (isElement(child)) collect(child);
    if (element === from && side === 'after') stops.push(undefined);
  };
  collect(topModal() ?? wholePage());
  const order = (element = from): number => (tabIndexOf(element) > 0 ? tabIndexOf(element) : Number.MAX_SAFE_INTEGER);
  // Sorting would put the empty place last.
  const sorted = withOneStopPerGroup(stops, from)
    .map((stop) => ({ stop }))
    .sort((a, b) => order(a.stop) - order(b.stop))
    .map(({ stop }) => stop);
  if (backwards) sorted.reverse();
  const next = (from === document.body ? undefined : sorted[sorted.indexOf(undefined) + 1]) ?? sorted.find(Boolean);
  if (!next) return;
  moveFocus(next);
  scrollTo(next, 'nearest');
  if (is(next, 'input') && isEditable(next)) next.select();
}
