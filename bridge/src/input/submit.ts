import { clip } from '../base/mask.js';
import { builtIn, describeElement } from '../base/util.js';
import type { TextField } from '../read/controls.js';
import { is, rootOf } from '../read/dom.js';
import { wasEdited } from './editing.js';

export interface Attempt {
  submitted: boolean;
  /** Why the browser would not submit the form. */
  fault?: string;
}

type Submitter = HTMLButtonElement | HTMLInputElement;

export const isSubmitter = (element: Element): element is Submitter =>
  (is(element, 'button') || is(element, 'input')) && /^(submit|image)$/.test(element.type);

export const fieldsOf = (form: HTMLFormElement): Element[] => [...builtIn(form, 'elements')];

/** A form's own list leaves out image buttons. */
export const defaultButtonOf = (form: HTMLFormElement): Submitter | undefined =>
  [...rootOf(form).querySelectorAll('button,input')].filter(isSubmitter).find((button) => button.form === form);

/** Runs `action`, which may submit the form by `button`, and tells what came of it. */
export async function attempt(
  form: HTMLFormElement,
  button: Submitter | undefined,
  action: () => Promise<unknown>,
): Promise<Attempt> {
  const fields = fieldsOf(form) as TextField[];
  // The browser applies `minlength` only to what a real keyboard typed.
  const tooShort = fields.filter(
    (field) => wasEdited(field) && field.value && field.value.length < field.minLength && field.validity.valid,
  );
  for (const field of tooShort) field.setCustomValidity(`Use at least ${field.minLength} characters.`);
  const validates = !builtIn(form, 'noValidate') && !button?.formNoValidate;
  const faults = fields
    .filter((field) => validates && field.willValidate && !field.validity.valid)
    .map((field) => `${clip(field.name, 100) || describeElement(field)}: ${clip(field.validationMessage, 300)}`);
  if (button?.matches(':disabled')) faults.unshift(`${describeElement(button)} is disabled.`);

  let submitted = false;
  const listener = (event: Event): void => void (submitted ||= event.target === form);
  // A submit event does not leave its shadow root.
  const root = rootOf(form);
  root.addEventListener('submit', listener, true);
  try {
    await action();
  } finally {
    root.removeEventListener('submit', listener, true);
    for (const field of tooShort) field.setCustomValidity('');
  }
  return {
    submitted,
    fault: submitted || !faults.length ? undefined : `The form was not submitted. ${faults.join(' ')}`,
  };
}

/** What Enter does in a form's field: a click on its default button. */
export function submitImplicitly(form: HTMLFormElement): void {
  const button = defaultButtonOf(form);
  if (button) button.click();
  else builtIn(form, 'requestSubmit').call(form);
}
