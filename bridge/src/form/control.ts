// Which kind of control an element is or holds.

import { clip } from '../base/mask.js';
import { describeElement, refuse } from '../base/util.js';
import { isField, isRichText } from '../read/controls.js';
import { is, matches, withinAndShadow } from '../read/dom.js';
import { fold, isVisible, parentOf } from '../read/tree.js';

export type Value = string | number | boolean | (string | number | boolean)[];
export type Kind = 'select' | 'toggle' | 'choices' | 'slider' | 'list' | 'date' | 'text';

export const TOGGLE =
  'input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch],[role=menuitemcheckbox],[aria-pressed]';
export const SECTION = '[role=spinbutton]:not(input)';

/** The first that fits wins. */
const KINDS: [Kind, (element: Element) => boolean][] = [
  ['select', (element) => is(element, 'select')],
  ['toggle', (element) => matches(element, TOGGLE)],
  ['slider', (element) => matches(element, 'input[type=range],[role=slider]')],
  ['list', (element) => matches(element, '[role=combobox]:not([list]),[role=listbox],[aria-haspopup=listbox]')],
  ['date', (element) => matches(element, SECTION) && isRichText(element)],
  ['text', (element) => isField(element) || isRichText(element)],
];

const kindOf = (element: Element): Kind | undefined => KINDS.find(([, fits]) => fits(element))?.[0];

export function controlOf(found: Element): { kind: Kind; element: Element } {
  const named = (is(found, 'label') ? found.control : undefined) ?? found;
  if (matches(named, 'input[type=file]')) throw refuse(`${describeElement(named)} takes files: use wu_upload`);
  // A custom control keeps its value for the form in an input beside it, which a person never meets.
  const isStore = matches(named, 'input[aria-hidden=true],select[aria-hidden=true],input[type=hidden]');
  const holder = (isStore && parentOf(named)) || named;
  const own = kindOf(holder);
  if (own) return { kind: own, element: holder };

  const isOffered = (one: Element): boolean =>
    !matches(one, '[aria-hidden=true]') && (isVisible(one) || matches(one, TOGGLE));
  const inner = withinAndShadow(holder, '*')
    .filter((one) => kindOf(one) && isOffered(one) && !one.parentElement?.isContentEditable)
    .map((element) => ({ kind: kindOf(element) as Kind, element }));
  const [first] = inner;
  const areAll = (kind: Kind): boolean => inner.every((one) => one.kind === kind);
  if (first && (inner.length === 1 || areAll('date'))) return first;
  if (first && areAll('toggle')) return { kind: 'choices', element: holder };
  if (first && inner.every(({ element }) => matches(element, 'input[maxlength="1"]'))) return first;
  throw refuse(
    `${describeElement(found)} ${first ? `holds ${inner.length} controls: name one` : 'is no form control'}`,
  );
}

export const textsOf = (value: Value): string[] => [value].flat().map(String);

export function oneText(value: Value, element: Element): string {
  if (Array.isArray(value) && value.length !== 1)
    throw refuse(`${describeElement(element)} takes one value, not a list`);
  return String(value);
}

/** The item with that name, in any case. Failing that, the only one whose name holds it. */
export function named<Item>(
  items: Item[],
  wanted: string,
  namesOf: (item: Item) => (string | null)[],
): Item | undefined {
  const fitting = (fits: (name: string) => boolean): Item[] =>
    items.filter((item) => namesOf(item).some((name) => name && fits(name)));
  const partly = wanted.trim() ? fitting((name) => ` ${fold(name)}`.includes(` ${fold(wanted)}`)) : [];
  return (
    fitting((name) => name === wanted)[0] ??
    fitting((name) => fold(name) === fold(wanted))[0] ??
    (partly.length === 1 ? partly[0] : undefined)
  );
}

export const listed = (names: string[]): string => clip(JSON.stringify(names), 600);
