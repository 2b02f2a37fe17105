// The listeners and the `ElementInternals` that the first load has seen an element being given.

import type { Listener } from '../capture/wiring.js';
import { attachedPages } from '../page/connection-state.js';

const NONE: Listener[] = [];

export function listenersOf(element: Element): Listener[] {
  for (const { wiring } of attachedPages()) {
    const listeners = wiring.listeners.get(element);
    if (listeners) return listeners.filter(({ signal }) => !signal?.aborted);
  }
  return NONE;
}

/** An element that was made before we came may still have them in a field of its own. */
export function internalsOf(element: Element): ElementInternals | undefined {
  const { localName } = element;
  if (typeof localName !== 'string' || !localName.includes('-')) return undefined;
  for (const { wiring } of attachedPages()) if (wiring.internals.has(element)) return wiring.internals.get(element);
  return Reflect.ownKeys(element)
    .map((key): unknown => Object.getOwnPropertyDescriptor(element, key)?.value)
    .find((value) => value instanceof ElementInternals);
}

// prettier-ignore
const REFLECTED = [
  'role', 'ariaLabel', 'ariaChecked', 'ariaPressed', 'ariaSelected', 'ariaExpanded', 'ariaDisabled', 'ariaRequired',
  'ariaReadOnly', 'ariaInvalid', 'ariaCurrent', 'ariaBusy', 'ariaSort', 'ariaLevel', 'ariaHidden', 'ariaModal',
  'ariaHasPopup', 'ariaMultiSelectable', 'ariaValueNow', 'ariaValueText', 'ariaValueMin', 'ariaValueMax',
] as const;

/** What a custom element's internals say, as the attributes that would say the same. */
export function impliedAttributesOf(element: Element): Map<string, string> | undefined {
  const internals = internalsOf(element);
  if (!internals) return undefined;
  const given = REFLECTED.filter((key) => internals[key]);
  return new Map(given.map((key) => [key.replace('aria', 'aria-').toLowerCase(), internals[key] as string]));
}
