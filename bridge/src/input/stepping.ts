// What the arrows and the paging keys do to a select, a radio group, a slider and a number.

import { announceChange, setNativeValue } from '../read/controls.js';
import { moveFocus } from './focus.js';
import type { Key } from './keys.js';
import { radioGroup } from './tab-order.js';

const PAGE_OF_OPTIONS = 3;

function choose(
  select: HTMLSelectElement,
  pick: (options: HTMLOptionElement[], at: number) => HTMLOptionElement | undefined,
): void {
  const options = [...select.options].filter(
    (option) => option.selected || !(option.hidden || option.matches(':disabled')),
  );
  const next = pick(
    options,
    options.findIndex(({ selected }) => selected),
  );
  if (!next || next.selected) return;
  select.selectedIndex = next.index;
  announceChange(select);
}

export function stepSelect(select: HTMLSelectElement, { key }: Key): void {
  const distance = key.startsWith('Arrow') ? 1 : key.startsWith('Page') ? PAGE_OF_OPTIONS : Infinity;
  const step = /Down|Right|End/.test(key) ? distance : -distance;
  choose(select, (options, at) => options[Math.max(0, Math.min(options.length - 1, at + step))]);
}

/** A letter goes to the next option that starts with it. */
export function seekOption(select: HTMLSelectElement, { key }: Key): void {
  const starts = ({ label }: HTMLOptionElement): boolean => label.toLowerCase().startsWith(key.toLowerCase());
  choose(select, (options, at) => [...options.slice(at + 1), ...options].find(starts));
}

export function stepRadio(radio: HTMLInputElement, { key }: Key): void {
  const group = radioGroup(radio);
  const next = group.at((group.indexOf(radio) + (/Down|Right/.test(key) ? 1 : -1)) % group.length);
  moveFocus(next);
  if (next !== radio) next?.click();
}

export const boundsOf = ({ min, max }: HTMLInputElement): [least: number, most: number] => [
  Number(min || 0),
  Number(max || 100),
];

/** With `step="any"`, `stepUp` throws. A key moves a number by 1, and a slider by a hundredth. */
function freelyStepped(input: HTMLInputElement, sign: number): number {
  const [least, most] = boundsOf(input);
  const next = Number(input.value) + sign * (input.type === 'range' ? (most - least) / 100 : 1);
  // Without the noise of binary fractions.
  const tidy = Number(next.toFixed(12));
  return Math.min(input.max ? most : Infinity, Math.max(input.min ? least : -Infinity, tidy));
}

export function stepNumber(input: HTMLInputElement, { key }: Key): void {
  const before = input.value;
  const sign = /Up|Right|End/.test(key) ? 1 : -1;
  if (!key.startsWith('Arrow')) {
    const [least, most] = boundsOf(input);
    const distance = key.startsWith('Page') ? Math.max((most - least) / 10, Number(input.step) || 0) : most - least;
    setNativeValue(input, String(Number(before) + sign * distance));
  } else if (input.step === 'any') {
    setNativeValue(input, String(freelyStepped(input, sign)));
  } else {
    input.stepUp(sign);
  }
  if (input.value !== before) announceChange(input);
}
