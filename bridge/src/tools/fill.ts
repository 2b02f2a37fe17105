import { act, type Stage } from '../act/act.js';
import type { Aim } from '../act/target.js';
import { controlOf, type Kind, textsOf, type Value } from '../form/control.js';
import { setList } from '../form/list.js';
import { setSlider } from '../form/slider.js';
import { setDate, setText } from '../form/text.js';
import { faceOf, setChoices, setToggle } from '../form/toggles.js';
import { toClick, toKeyInto } from '../input/choose.js';
import { click } from '../input/click.js';
import { formOf, submitFrom } from '../input/enter.js';
import { moveFocus } from '../input/focus.js';
import { optionsFor, selectOptions } from '../input/select.js';
import { attempt, defaultButtonOf } from '../input/submit.js';
import { clip } from '../privacy/mask.js';
import { isField } from '../read/controls.js';
import { is, isConnected } from '../read/dom.js';
import { isVisible } from '../read/tree.js';
import { failureOf, type Fields, isRecord, refuse } from '../util.js';

interface Field {
  selector: string;
  value: Value;
}

/** Each may give a note. */
const SETTERS: Record<
  Kind,
  (element: Element, value: Value, stage: Stage, isSecret: boolean) => Promise<string | void>
> = {
  select: (element, value) => selectOptions(element as HTMLSelectElement, textsOf(value)),
  toggle: setToggle,
  choices: setChoices,
  slider: setSlider,
  list: setList,
  date: setDate,
  text: setText,
};

const aimAt = ({ selector, value }: Field): Aim => ({
  selector,
  isHasty: true,
  choose([found], isAgent) {
    const { element } = controlOf(found);
    toKeyInto(faceOf(element), isAgent);
    if (is(element, 'select')) optionsFor(element, textsOf(value));
    return found;
  },
});

async function submitAfter(last: Element, stage: Stage): Promise<Fields> {
  const form = formOf(last);
  const button = form && defaultButtonOf(form);
  if (!form || !button || !isVisible(button)) return submitFrom(last);
  // It may be enabled only once the app has checked the fields.
  const target = await stage.find({
    isHasty: true,
    search: () => [defaultButtonOf(form) ?? button],
    choose: (candidates) => toClick(candidates),
  });
  const { submitted, fault } = await attempt(form, button, () => click(target));
  return {
    submitted,
    ...(fault ? { error: fault } : !submitted && { note: "The page handled the button's click itself" }),
  };
}

export const fill = act({
  args: { fields: 'array', submit: 'boolean?' },
  aim({ fields }) {
    const isComplete = (field: unknown): boolean =>
      isRecord(field) && typeof field.selector === 'string' && (field.value ?? null) !== null;
    if (!fields.length || !fields.every(isComplete)) throw refuse('"fields" must have one or more {selector, value}');
    return undefined;
  },
  async gesture(_target, { fields, submit }, stage) {
    const filled: string[] = [];
    const notes: string[] = [];
    const values = new Map<Element, [selector: string, value: string]>();
    let last: Element | undefined;
    try {
      for (const field of fields as Field[]) {
        const { kind, element } = controlOf(await stage.find(aimAt(field)));
        notes.push((await SETTERS[kind](element, field.value, stage, stage.page.secrets.isPassword(element))) ?? '');
        // Many fields commit their text, or close their calendar, only when they are left.
        if (kind === 'text' && !(submit && filled.length === fields.length - 1)) moveFocus(undefined);
        filled.push(field.selector);
        if (isField(element) && kind === 'text') values.set(element, [field.selector, element.value]);
        last = element;
      }
      // One field may reset another, as a country does its region.
      for (const [element, [selector, value]] of values) {
        if (value && isConnected(element) && !(element as HTMLInputElement).value)
          notes.push(`The page has since emptied ${clip(selector, 100)}`);
      }
      const outcome = submit && last ? await submitAfter(last, stage) : {};
      return { filled, ...outcome, note: [...notes, outcome.note].filter(Boolean).join('. ') || undefined };
    } catch (error) {
      return {
        ...failureOf(error),
        filled,
        failed: (fields as Field[])[filled.length]?.selector,
        submitted: submit ? false : undefined,
      };
    }
  },
});
