// A custom combobox or listbox, by its ARIA roles.

import { quote } from '../base/mask.js';
import { describeElement, refuse } from '../base/util.js';
import { toClick } from '../input/choose.js';
import { click } from '../input/click.js';
import { isUndrawn } from '../input/faces.js';
import { moveFocus } from '../input/focus.js';
import { APP_ONLY } from '../input/hands.js';
import { namedKey } from '../input/keys.js';
import { probeScrolling } from '../input/reach.js';
import { textIn } from '../input/typed-text.js';
import { typeText } from '../input/typing.js';
import { activeItemOf, isEditable } from '../read/controls.js';
import { attributeOf, isConnected, matches, rootOf, withinByRole } from '../read/dom.js';
import { shownNameOf } from '../read/find-by-text.js';
import type { Candidates } from '../read/find.js';
import { NotYet } from '../read/not-yet.js';
import { allRoots, closest, fold, isVisible, lineage, visibleText } from '../read/tree.js';
import { listed, named, textsOf, type Value } from './control.js';
import type { FormHands } from './form-hands.js';

const OPTION = '[role=option],[role=treeitem],[role=menuitemradio]';
/** For options that come from a server, after a debounce. */
const LONGEST_SEARCH = 2000;
const MOST_KEYS = 300;
const BRIEFLY = 600;

const allOptions = (): Element[] =>
  allRoots()
    .flatMap((root) => withinByRole(root, OPTION))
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
  const own = lists.flatMap((list) => (list ? withinByRole(list, OPTION) : [])).filter(isVisible);
  return own.length ? own : allOptions().filter((option) => !others.includes(option));
}

const optionNamed = (options: Element[], wanted: string): Element | undefined =>
  named(options, wanted, (option) => [shownNameOf(option), attributeOf(option, 'data-value')]);

/** A list that has taken an option closes, or marks it, or shows it in the field. */
async function demandTaken(box: Element, option: Element, text: string, hands: FormHands): Promise<void> {
  const isWaiting = (): boolean =>
    (isOpen(box) || matches(box, '[role=listbox]')) && isConnected(option) && isVisible(option) && !isChosen(option);
  const isInField = (): boolean =>
    lineage(box)
      .slice(1, 4)
      .some((one) => !lineage(option).includes(one) && fold(visibleText(one)).includes(fold(text)));
  const isRefused = (): boolean => isWaiting() && (matches(option, '[aria-selected=false]') || !isInField());
  await hands.lull(0);
  if (isRefused()) await hands.lull(BRIEFLY);
  if (isRefused()) throw refuse(`The option ${quote(text, 100)} was picked, and is not selected`);
}

/** A long list draws only some options, and one that is virtual may mark none but those round the active one. */
async function chooseByKeys(box: Element, text: string, hands: FormHands): Promise<boolean> {
  const seen = new Set<string>();
  const activeId = (): string => attributeOf(box, 'aria-activedescendant') ?? '';
  while (seen.size < MOST_KEYS && !seen.has(activeId())) {
    hands.signal.throwIfAborted();
    seen.add(activeId());
    const active = activeItemOf(box);
    if (active && [shownNameOf(active), active.textContent].some((name) => fold(name) === fold(text))) {
      await hands.keyboard.stroke(namedKey('Enter'), APP_ONLY);
      await demandTaken(box, active, text, hands);
      return true;
    }
    await hands.keyboard.stroke(namedKey('ArrowDown'), APP_ONLY);
    if (seen.has(activeId())) await hands.lull(100);
  }
  return false;
}

/** Gives a note, where the text was left in the field since it is no option. */
export async function setList(box: Element, value: Value, hands: FormHands): Promise<string | void> {
  const others = isOpen(box) ? [] : allOptions();
  const wanted = textsOf(value);
  const press = async (search: () => Candidates): Promise<Element> => {
    const element = await hands.find({ search, choose: (candidates) => toClick(candidates) });
    await click(element, hands);
    return element;
  };
  async function close(): Promise<void> {
    if (isConnected(box) && isOpen(box)) await hands.keyboard.stroke(namedKey('Escape'));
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
    if (!(present && 'element' in probeScrolling(present)) && (await chooseByKeys(box, text, hands))) return;
    const option = await press(search);
    await demandTaken(box, option, text, hands);
  }

  try {
    for (const text of wanted) {
      if (takesText(box)) {
        await typeText(box as HTMLElement, text, { clear: true }, hands);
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
