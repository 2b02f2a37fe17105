import { describeElement } from '../base/util.js';
import { attributeOf, documentOf, is, matches, rootOf, viewOf } from './dom.js';
import { NotYet } from './not-yet.js';
import { isVisible, lineage } from './tree.js';

export type TextField = HTMLInputElement | HTMLTextAreaElement;

export const CONTROL_ROLES = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
   spinbutton switch tab textbox treeitem`.split(/\s+/),
);

const NOT_TEXT = /^(button|submit|reset|image|checkbox|radio|file|hidden)$/;

/** An input or a textarea that holds a value which a person enters. */
export const isField = (element: Element): element is TextField =>
  is(element, 'textarea') || (is(element, 'input') && !NOT_TEXT.test(element.type));

/** What the arrows have come to in a list, while the focus stays in its field. */
export const activeItemOf = (field: Element): Element | null =>
  rootOf(field).getElementById(attributeOf(field, 'aria-activedescendant') ?? '');

/** A field that is filled from a picker or a slider, not a character at a time. */
export const isPicker = (field: TextField): boolean =>
  /^(date|time|datetime-local|month|week|color|range)$/.test(field.type);

/** Where a script takes text itself and draws it wherever it likes. */
export interface EditContext extends EventTarget {
  text: string;
  selectionStart: number;
  selectionEnd: number;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}

export const editContextOf = (element: Element): EditContext | undefined =>
  (!is(element, 'form') && (element as { editContext?: EditContext | null }).editContext) || undefined;

export const isRichText = (element: Element): element is HTMLElement =>
  (element as HTMLElement).isContentEditable === true || !!editContextOf(element);

/** Whether keys put text into it. */
export const isEditable = (element: Element): boolean =>
  isField(element) ? !element.readOnly && !isPicker(element) : isRichText(element);

export function isControl(element: Element): boolean {
  return (
    matches(element, 'a[href],button,input,select,textarea,summary') ||
    CONTROL_ROLES.has(attributeOf(element, 'role') ?? '')
  );
}

const openModalsIn = (owner: Document): Element[] =>
  [...owner.querySelectorAll('dialog:modal,[aria-modal=true]')].filter(isVisible);

/** Whether a modal has shut the element off, by any of the ways that libraries do that. */
export function isBehindModal(element: Element, modalsIn = openModalsIn): boolean {
  const line = lineage(element);
  if (line.slice(1).some((one) => matches(one, '[aria-hidden=true]')) || line.some((one) => matches(one, '[inert]')))
    return true;
  const modals = modalsIn(documentOf(element));
  // A list that a modal's field opens is often drawn outside the modal.
  const isPopup = line.some((one) => matches(one, '[role=listbox],[role=menu]'));
  return modals.length > 0 && !isPopup && !modals.some((modal) => line.includes(modal));
}

/** With one search of each document for them all. */
export function inFrontOfModals(elements: Element[]): Element[] {
  const modals = new Map<Document, Element[]>();
  const modalsIn = (owner: Document): Element[] =>
    modals.get(owner) ?? (modals.set(owner, openModalsIn(owner)).get(owner) as Element[]);
  return elements.filter((element) => !isBehindModal(element, modalsIn));
}

/** Throws unless a person could use the element now. */
export function demandUsable(element: Element): void {
  const name = describeElement(element);
  if (!isVisible(element)) throw new NotYet(`${name} is hidden`);
  const line = lineage(element);
  // A disabled fieldset disables its controls, which `:disabled` knows, but not its links or its legend.
  const isDisabled = (candidate: Element): boolean =>
    matches(candidate, ':disabled:not(fieldset),[aria-disabled=true]');
  const labelled = line.find((candidate) => is(candidate, 'label'))?.control;
  if (line.some(isDisabled) || (labelled && !isControl(element) && isDisabled(labelled)))
    throw new NotYet(`${name} is disabled`);
  if (line.some((candidate) => matches(candidate, '[inert]'))) throw new NotYet(`${name} is inert`);
}

/** Sets a value as the browser does. React replaces the element's own setter, to tell its writes from a person's. */
export function setNativeValue(field: TextField, value: string): void {
  Reflect.set(Object.getPrototypeOf(field) as object, 'value', value, field);
}

/** The events with which a control tells of a finished change. */
export function announceChange(element: Element): void {
  const { Event } = viewOf(element);
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}
