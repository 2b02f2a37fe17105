import { act } from '../act/act.js';
import { ours } from '../base/authorship.js';
import { clip } from '../base/mask.js';
import { describeElement, refuse } from '../base/util.js';
import { toClick } from '../input/choose.js';
import { click as clickOn } from '../input/click.js';
import type { Button } from '../input/hands.js';
import { heldKeys } from '../input/keys.js';
import { offsetOf } from '../input/reach.js';
import { attempt, isSubmitter } from '../input/submit.js';
import { is, isConnected } from '../read/dom.js';
import { shownNameOf } from '../read/find-by-text.js';
import { closest, lineage } from '../read/tree.js';

const LONGEST_HOLD = 10_000;

function noteOn(element: Element, isPlain: boolean, isAgent: boolean): string | undefined {
  const link = closest(element, 'a[href]') as HTMLAnchorElement | undefined;
  if (link && (link.target === '_blank' || !isPlain))
    return 'The link opens a new window, which the browser may block without a real click';
  if (!is(element, 'select')) return undefined;
  return `Only a real click opens a select${isAgent ? '. Use wu_select_option' : ''}`;
}

function noteOnReal(element: Element, isPlain: boolean): string | undefined {
  const link = closest(element, 'a[href]') as HTMLAnchorElement | undefined;
  if (link && (link.target === '_blank' || !isPlain))
    return 'The link opens a new window. wu_pages lists it if it is of this app';
  const hasPicker = CSS.supports('selector(:open)') && element.matches('select:open,input:open');
  return hasPicker ? "The browser's own picker is open, which no snapshot shows. Use the keys, or wu_fill" : undefined;
}

export const click = act({
  args: {
    selector: 'name?',
    text: 'name?',
    count: 'number?',
    button: 'name?',
    modifiers: 'array?',
    hold: 'number?',
    x: 'number?',
    y: 'number?',
  },
  aim({ selector, text, count = 1, button = 'left', modifiers, hold = 0, x, y }) {
    if (!selector && !text) throw refuse('Give "selector" or "text"');
    if (![1, 2, 3].includes(count)) throw refuse('"count" must be 1, 2 or 3');
    if (!/^(left|right|middle)$/.test(button)) throw refuse('"button" must be left, right or middle');
    if (hold < 0 || hold > LONGEST_HOLD) throw refuse(`"hold" must be from 0 to ${LONGEST_HOLD}`);
    heldKeys(modifiers);
    return { selector, text, choose: (candidates) => toClick(candidates, offsetOf(x, y)) };
  },
  async gesture({ element, matches }, { count, button = 'left', modifiers, hold, x, y }, stage) {
    const held = heldKeys(modifiers);
    const isPlain = button !== 'middle' && !held.ctrlKey && !held.metaKey && !held.shiftKey;
    const result = {
      clicked: ours(describeElement(element)),
      text: clip(shownNameOf(element), 200),
      matches: matches > 1 ? matches : undefined,
    };
    const press = (): Promise<void> =>
      clickOn(element, stage, { button: button as Button, count, modifiers: held, hold, offset: offsetOf(x, y) });
    const submitter = button === 'left' ? lineage(element).find(isSubmitter) : undefined;
    const outcome = await (submitter?.form ? attempt(submitter.form, submitter, press) : press());
    const box = is(element, 'label') ? element.control : element;
    const isToggle = box && is(box, 'input') && /^(checkbox|radio)$/.test(box.type);
    const atOnce = isToggle ? box.checked : undefined;
    // The app may take it back, once its server has refused.
    const checked = (): boolean | undefined => (isToggle && isConnected(box) ? box.checked : atOnce);
    const remark = stage.pointer.isReal ? noteOnReal(element, isPlain) : noteOn(element, isPlain, stage.isAgent);
    const note = outcome?.fault ?? (button === 'right' ? undefined : remark);
    return { ...result, checked, note: ours(note) };
  },
});
