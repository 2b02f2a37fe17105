// Checkboxes, switches and radio buttons, alone or as a group.

import { quote } from '../base/mask.js';
import { describeElement, refuse } from '../base/util.js';
import { toClick } from '../input/choose.js';
import { click } from '../input/click.js';
import { radioGroup } from '../input/tab-order.js';
import { attributeOf, is, isConnected, matches, withinByRole } from '../read/dom.js';
import { shownNameOf } from '../read/find-by-text.js';
import { closest, isVisible } from '../read/tree.js';
import { listed, named, textsOf, TOGGLE, type Value } from './control.js';
import type { FormHands } from './form-hands.js';

const RADIO = '[type=radio],[role=radio]';
const BRIEFLY = 600;

export const isOn = (toggle: Element): boolean =>
  is(toggle, 'input') ? toggle.checked : matches(toggle, '[aria-checked=true],[aria-pressed=true]');

/** A styled checkbox may hide its input altogether. */
export const faceOf = (toggle: Element): Element =>
  (is(toggle, 'input') && !isVisible(toggle) && toggle.labels?.[0]) || toggle;

async function turn(toggle: Element, on: boolean, hands: FormHands): Promise<void> {
  if (isOn(toggle) === on) return;
  if (!on && matches(toggle, RADIO)) throw refuse('A radio button is switched off only by choosing another');
  const face = await hands.find({ search: () => [faceOf(toggle)], choose: (candidates) => toClick(candidates) });
  await click(face, hands);
  await hands.lull(0);
  if (isOn(toggle) !== on) await hands.lull(BRIEFLY);
  if (isConnected(toggle) && isOn(toggle) !== on)
    throw refuse(`${describeElement(toggle)} was clicked, and is still ${on ? 'off' : 'on'}`);
}

async function choose(toggles: Element[], value: Value, hands: FormHands): Promise<void> {
  const chosen = textsOf(value).map((wanted) => {
    const toggle = named(toggles, wanted, (one) => [shownNameOf(one), attributeOf(one, 'value')]);
    if (!toggle)
      throw refuse(`There is no choice ${quote(wanted, 100)}. There are ${listed(toggles.map(shownNameOf))}`);
    return toggle;
  });
  if (chosen.filter((one) => matches(one, RADIO)).length > 1) throw refuse('Radio buttons take one value, not a list');
  for (const toggle of toggles)
    if (chosen.includes(toggle) || !matches(toggle, RADIO)) await turn(toggle, chosen.includes(toggle), hands);
}

export const setChoices = (group: Element, value: Value, hands: FormHands): Promise<void> =>
  choose(
    withinByRole(group, TOGGLE).filter((one) => !matches(one, '[aria-hidden=true]')),
    value,
    hands,
  );

export async function setToggle(toggle: Element, value: Value, hands: FormHands): Promise<void> {
  const word = String(value).trim();
  const [isYes, isNo] = [/^(true|on|yes|1|checked)$/i.test(word), /^(false|off|no|0|unchecked)$/i.test(word)];
  // "No" may well be the name of another radio button.
  const namesAnother = matches(toggle, RADIO) ? !/^(true|false)$/.test(word) : Array.isArray(value) || !(isYes || isNo);
  if (!namesAnother) return turn(toggle, isYes, hands);
  const group = closest(toggle, '[role=radiogroup],[role=group],fieldset');
  if (is(toggle, 'input') && toggle.type === 'radio' && toggle.name) return choose(radioGroup(toggle), value, hands);
  if (group && (matches(toggle, RADIO) || Array.isArray(value))) return setChoices(group, value, hands);
  throw refuse(`${describeElement(toggle)} takes true or false`);
}
