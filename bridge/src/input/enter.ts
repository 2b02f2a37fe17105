import { isField } from '../read/controls.js';
import { closest } from '../read/tree.js';
import type { Fields } from '../util.js';
import { stroke } from './keyboard.js';
import { namedKey } from './keys.js';
import { attempt, defaultButtonOf, submitImplicitly } from './submit.js';

export const formOf = (element: Element): HTMLFormElement | undefined =>
  (isField(element) ? element.form : (closest(element, 'form') as HTMLFormElement | undefined)) ?? undefined;

/** Presses Enter to submit the element's form, and tells what came of it. */
export async function submitFrom(element: Element): Promise<Fields> {
  const form = formOf(element);
  if (!form) {
    await stroke(namedKey('Enter'), () => undefined);
    return { submitted: false, note: 'The field is in no form. Enter was pressed in it' };
  }
  let isHandled = true;
  const { submitted, fault } = await attempt(form, defaultButtonOf(form), () =>
    stroke(namedKey('Enter'), () => {
      isHandled = false;
      submitImplicitly(form);
    }),
  );
  if (submitted) return { submitted };
  return fault && !isHandled ? { submitted, error: fault } : { submitted, note: 'The page handled Enter itself' };
}
