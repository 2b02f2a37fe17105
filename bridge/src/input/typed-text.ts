// The text that a field or an editor holds.

import { editContextOf, isField } from '../read/controls.js';
import { drawnTextOf } from '../read/drawn-text.js';
import { lineage } from '../read/tree.js';

export function textIn(element: HTMLElement): string {
  if (isField(element)) return drawnTextOf(element) ?? element.value;
  const text = editContextOf(element) ? (drawnTextOf(element) ?? '') : element.innerText;
  return text
    .replaceAll('\u00a0', ' ')
    .replace(/[\u200b\u2060\ufeff\u200e\u2066-\u2069]/g, '')
    .replace(/\n$/, '');
}

/** For a field in parts, such as a date's sections or a code's boxes. */
export function textInParts(parts: HTMLElement[]): string {
  const [first] = parts;
  const lines = parts.map(lineage);
  const whole = lines[0]?.find((one) => lines.every((line) => line.includes(one))) as HTMLElement | undefined;
  if (!first || !whole) return '';
  if (!isField(first)) return textIn(whole).replace(/\s*\n\s*/g, '');
  return Array.from(
    whole.querySelectorAll<HTMLInputElement>('input:not([type=hidden],[aria-hidden=true])'),
    ({ value }) => value,
  ).join('');
}
