// What a snapshot says of one element.

import { computeAccessibleName } from 'dom-accessibility-api';
import { isField } from './controls.js';
import { attributeOf, is } from './dom.js';
import { drawnTextOf } from './drawn-text.js';
import { type Root, squeeze } from './tree.js';
import { impliedAttributesOf, internalsOf } from './wiring.js';

const ARIA_STATE = /^aria-(checked|pressed|selected|expanded|disabled|required|readonly|invalid|current|busy|sort)$/;
const INPUT_CAPTIONS: Record<string, string> = { submit: 'Submit', reset: 'Reset', button: '' };

/**
 * The accessible name, given `content` where the role is named by it. The library is spared the common cases:
 * for each control it searches the whole document for labels, and it cannot see a shadow root.
 */
export function nameOf(element: Element, root: Root, labels: string | undefined, content: string | undefined): string {
  const attribute = (name: string): string => squeeze(attributeOf(element, name) ?? '');
  const referenced = element.hasAttribute('aria-labelledby') ? nameByReference(element, root) : nameByElements(element);
  const own = referenced || attribute('aria-label') || labels || content;
  if (own) return own;
  return nameFromWithin(element, labels !== undefined) || attribute('title') || attribute('placeholder');
}

/** A form is read from a copy, which is in no document, so its references are looked up here. */
function nameByReference(element: Element, root: Root): string {
  if (!is(element, 'form')) return computeAccessibleName(element);
  const ids = (element.getAttribute('aria-labelledby') ?? '').split(/\s+/);
  return squeeze(ids.map((id) => root.getElementById(id)?.textContent ?? '').join(' '));
}

/** A script may name the labelling elements themselves, in internals. */
function nameByElements(element: Element): string {
  const labelling = internalsOf(element)?.ariaLabelledByElements;
  return labelling ? squeeze(labelling.map(({ textContent }) => textContent).join(' ')) : '';
}

function nameFromWithin(element: Element, isLabelled: boolean): string {
  if (isLabelled || /^(img|area|svg|fieldset|table)$/.test(element.localName)) return computeAccessibleName(element);
  if (is(element, 'input'))
    return element.type in INPUT_CAPTIONS ? element.value || (INPUT_CAPTIONS[element.type] ?? '') : element.alt;
  // An icon often carries the name of the control that it is in.
  const icon = element.matches('button,a,[role=button]') && element.querySelector('[aria-label],[title]');
  return icon ? computeAccessibleName(icon) : '';
}

/** Whether an element has nothing but its role and its content, as most cells of a large table do. */
export function isPlain(element: Element, role: string): boolean {
  return (
    /^(cell|row|listitem)$/.test(role) && !element.getAttributeNames().some((name) => /^(aria-|title$)/.test(name))
  );
}

export function statesOf(element: Element, role: string): string[] {
  const states = new Map<string, string>();
  for (const attribute of [...element.getAttributeNames(), ...(impliedAttributesOf(element)?.keys() ?? [])]) {
    const state = ARIA_STATE.exec(attribute)?.[1];
    const value = state && attributeOf(element, attribute);
    const isOff = value === 'none' || (value === 'false' && state !== 'expanded');
    if (value && /^\w{1,12}$/.test(value) && !isOff) states.set(state, value);
  }
  const native = element as HTMLInputElement & HTMLOptionElement;
  const flags = /^(input|select|textarea|button|option|fieldset)$/.test(element.localName) && {
    checked: native.checked,
    selected: native.selected,
    disabled: element.matches(':disabled'),
    required: native.required,
    readonly: native.readOnly,
    invalid: native.willValidate && !native.validity.valid && !native.validity.valueMissing,
  };
  for (const [state, isOn] of Object.entries(flags)) if (isOn) states.set(state, 'true');
  if (internalsOf(element) && element.matches(':disabled')) states.set('disabled', 'true');
  if (is(element, 'input') && element.indeterminate) states.set('checked', 'mixed');
  if (is(element, 'input') && /^(date|time|month|week|color|file|password)/.test(element.type))
    states.set('type', element.type);
  if (element.localName === 'summary') states.set('expanded', String(element.parentElement?.hasAttribute('open')));
  if (role === 'heading')
    states.set('level', String(Number(attributeOf(element, 'aria-level') ?? element.localName[1]) || 2));
  return [...states].map(([state, value]) => (value === 'true' ? state : `${state}=${value}`));
}

/** What a control holds now, where that is not among its children. */
export function valueOf(element: Element): string | undefined {
  const drawn = drawnTextOf(element);
  if (drawn !== undefined) return drawn;
  if (isField(element)) return element.value;
  if (is(element, 'progress') || is(element, 'meter')) return `${element.value} of ${element.max}`;
  return attributeOf(element, 'aria-valuetext') ?? attributeOf(element, 'aria-valuenow') ?? undefined;
}
