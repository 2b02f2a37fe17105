import { act } from '../act/act.js';
import { ours } from '../base/authorship.js';
import { REDACTED } from '../base/mask.js';
import { describeElement } from '../base/util.js';
import { moveCaretToEnd } from '../input/caret.js';
import { toKeyInto } from '../input/choose.js';
import { commit } from '../input/commit.js';
import { FOCUSABLE, takeFocus } from '../input/focus.js';
import { chord } from '../input/hands.js';
import { isCharacter, parseKey } from '../input/keys.js';
import { attempt, defaultButtonOf, isSubmitter } from '../input/submit.js';
import { isEditable, isField, isRichText } from '../read/controls.js';
import { is, matches, within } from '../read/dom.js';
import { showRef } from '../read/shown.js';
import { focused, isVisible, lineage } from '../read/tree.js';

/** The keys for an editor or a field that is named by its frame go to the part that takes them. */
function receiverIn(element: Element): Element {
  if (matches(element, `${FOCUSABLE},body,html`) || lineage(focused()).includes(element)) return element;
  const editable = within(element, FOCUSABLE).filter(
    (one) => isEditable(one) && isVisible(one) && !matches(one, '[aria-hidden=true]'),
  );
  return (editable.length === 1 && editable[0]) || element;
}

export const press_key = act({
  tellsOf: 'focus',
  args: { key: 'name', selector: 'name?' },
  aim({ key, selector }) {
    parseKey(key);
    return selector
      ? {
          selector,
          choose: ([found], isAgent) => (found === focused() ? found : toKeyInto(receiverIn(found), isAgent)),
        }
      : undefined;
  },
  async gesture(target, { key: combination }, { page, keyboard }) {
    const key = parseKey(combination);
    const element = target?.element;
    if (element && element !== focused()) {
      takeFocus(element);
      if (isField(element) || isRichText(element)) moveCaretToEnd(element);
    }
    const receiver = focused();
    const isSecret = isCharacter(key) && page.secrets.isPassword(receiver);
    const before = isField(receiver) && receiver.value;

    let note: string | undefined;
    const press = async (): Promise<unknown> => (note = await chord(keyboard, key));
    const form = key.key === 'Enter' && (is(receiver, 'input') || isSubmitter(receiver)) ? receiver.form : null;
    if (form) note = (await attempt(form, isSubmitter(receiver) ? receiver : defaultButtonOf(form), press)).fault;
    else await press();
    const isEdit = isCharacter(key) || /^(Backspace|Delete)$/.test(key.key);
    if (isEdit && !keyboard.isReal && isField(receiver) && receiver.value !== before) await commit(receiver);
    return {
      pressed: isSecret ? REDACTED : combination,
      target: ours(describeElement(receiver)),
      focused: () => ours(`${describeElement(focused())} [${showRef(focused())}]`),
      note: ours(note),
    };
  },
});
