import { clip, quote } from '../base/mask.js';
import { describeElement, refuse } from '../base/util.js';
import { announceChange } from '../read/controls.js';
import { is, shadowOf } from '../read/dom.js';
import { NotYet } from '../read/not-yet.js';
import { squeeze } from '../read/tree.js';
import { nextTask } from '../watch/clock.js';
import { takeFocus } from './focus.js';

/** The select that an element is, labels, or wraps as a web component does. */
export function selectOf(element: Element): HTMLSelectElement | undefined {
  const select = (is(element, 'label') ? element.control : shadowOf(element)?.querySelector('select')) ?? element;
  return is(select, 'select') ? select : undefined;
}

function optionFor(select: HTMLSelectElement, wanted: string): HTMLOptionElement {
  const options = [...select.options].filter(({ hidden }) => !hidden);
  const label = squeeze(wanted);
  const option =
    options.find(({ value }) => value === wanted) ??
    options.find((candidate) => squeeze(candidate.label) === label) ??
    options.find((candidate) => squeeze(candidate.label).toLowerCase() === label.toLowerCase());
  if (!option) {
    // Its options may still be on their way.
    const labels = clip(JSON.stringify(options.map((candidate) => candidate.label)), 1000);
    throw new NotYet(`${describeElement(select)} has no option ${quote(wanted, 200)}. It has ${labels}`);
  }
  if (option.matches(':disabled')) throw new NotYet(`The option ${quote(wanted, 200)} is disabled`);
  return option;
}

export function optionsFor(select: HTMLSelectElement, values: string[]): Set<HTMLOptionElement> {
  if (!select.multiple && values.length !== 1) throw refuse(`${describeElement(select)} takes exactly one value`);
  return new Set(values.map((value) => optionFor(select, value)));
}

export const selectionIn = (select: HTMLSelectElement): string[] =>
  [...select.selectedOptions].map(({ value }) => value);

export async function selectOptions(select: HTMLSelectElement, values: string[]): Promise<void> {
  const chosen = optionsFor(select, values);
  takeFocus(select);
  const selection = (): string => JSON.stringify(selectionIn(select));
  const before = selection();
  for (const option of select.options) if (select.multiple || chosen.has(option)) option.selected = chosen.has(option);
  const isChange = selection() !== before;
  if (isChange) announceChange(select);
  await nextTask();
  if (isChange && selection() === before)
    throw refuse(`The page put ${describeElement(select)} back to ${clip(before, 200)}`);
}
