import { clip, REDACTED } from '../base/mask.js';
import type { Page } from '../page/page.js';
import { secretFieldTest } from '../read/secret-fields.js';
import { historyOf } from './history.js';
import type { Step } from './step.js';

const LONGEST_TEXT = 10_000;

/** What a step keeps of a text that was entered into this element. */
export function keptText(text: string, element: Element, step: Step, page: Page): string {
  if (secretFieldTest(page)(element)) {
    historyOf(page).noteSecretField(element);
    step.note = `A secret is not kept. Put it in place of ${REDACTED}`;
    return text && REDACTED;
  }
  if (text.length > LONGEST_TEXT) step.note = `The text is cut after ${LONGEST_TEXT} characters`;
  return clip(text, LONGEST_TEXT);
}
