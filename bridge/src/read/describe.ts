// What a snapshot says of one element.

import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { editContextOf, isField, isRichText } from './controls.js';
import { is } from './dom.js';
import { drawnTextOf } from './drawn-text.js';
import { type Root, squeeze } from './tree.js';

/** Roles that would add a line and tell a model nothing. */
const SILENT = /^(generic|none|presentation|rowgroup|document|legend|paragraph|term|definition|separator)$/;
const ARIA_STATE = /^aria-(checked|pressed|selected|expanded|disabled|required|readonly|invalid|current|busy)$/;
const USUAL = new Map(Object.entries({ div: '', span: '', td: 'cell', tr: 'row', li: 'listitem', button: 'button' }));
const INPUT_CAPTIONS: Record<string, string> = { submit: 'Submit', reset: 'Reset', button: '' };

export function roleOf(element: Element): string | undefined {
  const tag = element.localName;
  // Most of a large page, and the library is slow to say so.
  const role = USUAL.has(tag) && !element.hasAttribute('role') ? USUAL.get(tag) : getRole(element);
  if (role && !SILENT.test(role)) return role;
  if (is(element, 'input')) return isField(element) ? 'textbox' : 'button';
  if (editContextOf(element) || (element.hasAttribute('contenteditable') && isRichText(element))) return 'textbox';
  if (/^(iframe|canvas|video|audio)$/.test(element.localName)) return element.localName;
  return element.localName === 'svg' && element.matches('[aria-label],:has(> title)') ? 'img' : undefined;
}

/**
 * The accessible name, given `content` where the role is named by it. The library is spared the common cases:
 * for each control it searches the whole document for labels, and it cannot see a shadow root.
 */
export function nameOf(element: Element, root: Root, labels: string | undefined, content: string | undefined): string {
  const attribute = (name: string): string => squeeze(element.getAttribute(name) ?? '');
  const referenced = element.hasAttribute('aria-labelledby') && nameByReference(element, root);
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
  for (const attribute of element.getAttributeNames()) {
    const state = ARIA_STATE.exec(attribute)?.[1];
    const value = state && element.getAttribute(attribute);
    if (value && /^\w{1,12}$/.test(value) && (value !== 'false' || state === 'expanded')) states.set(state, value);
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
  if (is(element, 'input') && element.indeterminate) states.set('checked', 'mixed');
  if (is(element, 'input') && /^(date|time|month|week|color|file|password)/.test(element.type))
    states.set('type', element.type);
  if (element.localName === 'summary') states.set('expanded', String(element.parentElement?.hasAttribute('open')));
  if (role === 'heading')
    states.set('level', String(Number(element.getAttribute('aria-level') ?? element.localName[1]) || 2));
  return [...states].map(([state, value]) => (value === 'true' ? state : `${state}=${value}`));
}

/** What a control holds now, where that is not among its children. */
export function valueOf(element: Element): string | undefined {
  const drawn = drawnTextOf(element);
  if (drawn !== undefined) return drawn;
  if (isField(element)) return element.value;
  if (is(element, 'progress') || is(element, 'meter')) return `${element.value} of ${element.max}`;
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? undefined;
}
