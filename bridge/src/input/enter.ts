import { isField } from '../read/controls.js';
import { is } from '../read/dom.js';
import { closest } from '../read/tree.js';
import { APP_ONLY, type Hands } from './hands.js';
import { namedKey } from './keys.js';
import { attempt, defaultButtonOf, submitImplicitly } from './submit.js';

export const formOf = (element: Element): HTMLFormElement | undefined =>
  (isField(element) ? element.form : (closest(element, 'form') as HTMLFormElement | undefined)) ?? undefined;

export interface Submission {
  submitted: boolean;
  note?: string;
  error?: string;
}

/** Presses Enter to submit the element's form, and tells what came of it. */
export async function submitFrom(element: Element, { keyboard }: Hands): Promise<Submission> {
  const form = formOf(element);
  if (!form) {
    await keyboard.stroke(namedKey('Enter'), APP_ONLY);
    return { submitted: false, note: 'The field is in no form. Enter was pressed in it' };
  }
  let isHandled = true;
  const onUnprevented = (): void => void (isHandled = false);
  const submitsByItself = keyboard.isReal && is(element, 'input') && defaultButtonOf(form);
  const effect = submitsByItself ? undefined : () => submitImplicitly(form);
  const press = (): Promise<unknown> => keyboard.stroke(namedKey('Enter'), { effect, onUnprevented });
  const { submitted, fault } = await attempt(form, defaultButtonOf(form), press);
  if (submitted) return { submitted };
  return fault && !isHandled ? { submitted, error: fault } : { submitted, note: 'The page handled Enter itself' };
}
