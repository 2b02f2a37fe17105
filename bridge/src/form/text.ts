// Text, and dates in fields that write them their own way.

import { refuse } from '../base/util.js';
import { demandFit, editableOf, type Typed, typeText } from '../input/typing.js';
import { isField } from '../read/controls.js';
import { attributeOf, within } from '../read/dom.js';
import { shownNameOf } from '../read/find-by-text.js';
import { lineage } from '../read/tree.js';
import { oneText, SECTION, type Value } from './control.js';
import type { FormHands } from './form-hands.js';

const ISO =
  /^(?:(?<year>\d{4})-(?<month>\d\d)(?:-(?<day>\d\d))?)?[T ]?(?:(?<hour>\d\d):(?<minute>\d\d)(?::(?<second>\d\d))?)?$/;

/** In the order that the field's placeholder shows, such as `DD.MM.YYYY`. */
function asFieldWrites(text: string, field: Element): string {
  const { year, month, day } = ISO.exec(text)?.groups ?? {};
  const pattern = attributeOf(field, 'placeholder')?.toLowerCase() ?? '';
  if (
    !year ||
    !month ||
    !day ||
    !/^(dd|mm|yyyy)\W(dd|mm)\W(dd|yyyy)$/.test(pattern) ||
    (field as HTMLInputElement).type === 'date'
  )
    return text;
  return pattern.replace('yyyy', year).replace('mm', month).replace('dd', day);
}

export async function setText(control: Element, value: Value, hands: FormHands, isSecret: boolean): Promise<Typed> {
  const field = editableOf(control);
  const text = asFieldWrites(oneText(value, field).replace(/\r\n?/g, '\n'), field);
  if (isField(field)) demandFit(field, text, true);
  return typeText(field, text, { clear: true, isSecret, inWords: true }, hands);
}

/** By its name where that is English, and else by its range. */
function unitOf(section: Element, earlier: string[]): string {
  const byName = /year|month|day|hour|minute|second|meridiem|am\W?pm/i.exec(shownNameOf(section))?.[0].toLowerCase();
  const most = Number(attributeOf(section, 'aria-valuemax'));
  const units =
    most > 100
      ? ['year']
      : most === 59
        ? ['minute', 'second']
        : most > 27
          ? ['day']
          : most > 12
            ? ['hour']
            : most > 1
              ? ['month', 'hour']
              : [];
  return byName ?? units.find((unit) => !earlier.includes(unit)) ?? 'meridiem';
}

/** `section` is any of the field's sections. */
export async function setDate(section: Element, value: Value, hands: FormHands): Promise<Typed | void> {
  const sections = lineage(section)
    .slice(0, 5)
    .map((one) => within(one, SECTION))
    .find(({ length }) => length > 1) ?? [section];
  const parts = ISO.exec(oneText(value, section).trim())?.groups;
  if (!parts?.year && !parts?.hour) return setText(sections[0] ?? section, value, hands, false);
  const units = sections.reduce<string[]>((earlier, one) => [...earlier, unitOf(one, earlier)], []);
  const isHalfDay = units.some((unit) => /meridiem|pm/.test(unit));
  const hour = Number(parts.hour);
  const texts = units.map((unit) => {
    if (/meridiem|pm/.test(unit)) return parts.hour && (hour < 12 ? 'a' : 'p');
    return unit === 'hour' && isHalfDay && parts.hour ? String(hour % 12 || 12).padStart(2, '0') : parts[unit];
  });
  const lacking = units.filter((_, index) => !texts[index]);
  if (lacking.length) throw refuse(`The field also needs the ${lacking.join(' and ')}, as in 2030-12-31T23:59`);
  for (const [index, one] of sections.entries())
    await typeText(one as HTMLElement, texts[index] ?? '', { clear: true }, hands);
  const wrong = sections.findIndex(
    (one, index) =>
      Number(texts[index]) && Number(attributeOf(one, 'aria-valuenow') ?? one.textContent) !== Number(texts[index]),
  );
  if (wrong >= 0) throw refuse(`The field did not take that ${units[wrong]}`);
}
