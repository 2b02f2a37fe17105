// A custom combobox or listbox, by its ARIA roles.

import { isUndrawn, toClick } from '../input/choose.js';
import { click } from '../input/click.js';
import { moveFocus } from '../input/focus.js';
import { stroke } from '../input/keyboard.js';
import { namedKey } from '../input/keys.js';
import { textIn } from '../input/typed-text.js';
import { typeText } from '../input/typing.js';
import { quote } from '../privacy/mask.js';
import { isEditable } from '../read/controls.js';
import { attributeOf, isConnected, matches, rootOf, within } from '../read/dom.js';
import { shownNameOf } from '../read/find-by-text.js';
import type { Candidates } from '../read/find.js';
import { NotYet } from '../read/not-yet.js';
import { allRoots, closest, isVisible } from '../read/tree.js';
import { describeElement, refuse } from '../util.js';
import { listed, named, textsOf, type Value } from './control.js';
import type { Hands } from './hands.js';

const OPTION = '[role=option],[role=treeitem],[role=menuitemradio]';
/** For options that come from a server, after a debounce. */
const LONGEST_SEARCH = 2000;
const BRIEFLY = 600;

const allOptions = (): Element[] =>
  allRoots()
    .flatMap((root) => [...root.querySelectorAll(OPTION)])
    .filter(isVisible);
const isChosen = (option: Element): boolean => matches(option, '[aria-selected=true],[aria-checked=true]');
const isOpen = (box: Element): boolean => matches(box, '[aria-expanded=true]');
const takesText = (box: Element): boolean =>
  isEditable(box) &&
  !matches(box, '[aria-readonly=true],[inputmode=none]') &&
  !(isUndrawn(box) && !matches(box, '[aria-autocomplete]'));

/** Those of the list that the box names. Failing that, all that were not there before it opened. */
function optionsOf(box: Element, others: Element[]): Element[] {
  const ids = `${attributeOf(box, 'aria-controls')} ${attributeOf(box, 'aria-owns')}`.split(/\s+/);
  const lists = [box, ...ids.map((id) => rootOf(box).getElementById(id))];
  const own = lists.flatMap((list) => (list ? within(list, OPTION) : [])).filter(isVisible);
  return own.length ? own : allOptions().filter((option) => !others.includes(option));
}

const optionNamed = (options: Element[], wanted: string): Element | undefined =>
  named(options, wanted, (option) => [shownNameOf(option), attributeOf(option, 'data-value')]);

/** Gives a note, where the text was left in the field since it is no option. */
export async function setList(box: Element, value: Value, hands: Hands): Promise<string | void> {
  const others = isOpen(box) ? [] : allOptions();
  const wanted = textsOf(value);
  const press = async (search: () => Candidates): Promise<Element> => {
    const element = await hands.find({ search, choose: (candidates) => toClick(candidates) });
    await click(element);
    return element;
  };
  async function close(): Promise<void> {
    if (isConnected(box) && isOpen(box)) await stroke(namedKey('Escape'));
  }
  async function choose(text: string): Promise<void> {
    function search(): Candidates {
      const options = optionsOf(box, others);
      const option = optionNamed(options, text);
      if (option) return [option];
      throw new NotYet(
        `${describeElement(box)} has no option ${quote(text, 100)}. It shows ${listed(options.map(shownNameOf))}`,
      );
    }
    const present = optionNamed(optionsOf(box, others), text);
    // In a list of several, a second click would take it back.
    if (present && isChosen(present) && closest(present, '[aria-multiselectable=true]')) return;
    const option = await press(search);
    await hands.lull(0);
    const isRefused = (): boolean =>
      isConnected(option) &&
      isVisible(option) &&
      matches(option, '[aria-selected=false]') &&
      (isOpen(box) || matches(box, '[role=listbox]'));
    if (isRefused()) await hands.lull(BRIEFLY);
    if (isRefused()) throw refuse(`The option ${quote(text, 100)} was clicked, and is not selected`);
  }

  try {
    for (const text of wanted) {
      if (takesText(box)) {
        await typeText(box as HTMLElement, text, true, false, hands);
        if (!text) continue;
        await hands.lull(optionNamed(optionsOf(box, others), text) ? 0 : LONGEST_SEARCH);
        if (!optionsOf(box, others).length && wanted.length === 1) {
          moveFocus(undefined);
          await hands.lull(BRIEFLY);
          if (textIn(box as HTMLElement) === text)
            return `${describeElement(box)} offered no option, and keeps the text as typed`;
          throw refuse(`${describeElement(box)} has no option ${quote(text, 100)}`);
        }
      } else if (!isOpen(box) && !matches(box, '[role=listbox]')) {
        await press(() => [box]);
      }
      await choose(text);
    }
    const options = Array.isArray(value) ? optionsOf(box, others) : [];
    const kept = wanted.map((text) => optionNamed(options, text));
    for (const option of options.filter(
      (one) => isChosen(one) && !kept.includes(one) && closest(one, '[aria-multiselectable=true]'),
    ))
      await press(() => [option]);
  } finally {
    await close();
  }
}
