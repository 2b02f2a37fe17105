import { act, type Stage } from '../act/act.js';
import type { Aim } from '../act/target.js';
import { ours } from '../base/authorship.js';
import { clip } from '../base/mask.js';
import { failureOf, isRecord, refuse } from '../base/util.js';
import { controlOf, type Kind, textsOf, type Value } from '../form/control.js';
import { type Entered, entered } from '../form/entered.js';
import { setList } from '../form/list.js';
import { setSlider } from '../form/slider.js';
import { setDate, setText } from '../form/text.js';
import { faceOf, setChoices, setToggle } from '../form/toggles.js';
import { toClick, toKeyInto } from '../input/choose.js';
import { click } from '../input/click.js';
import { formOf, type Submission, submitFrom } from '../input/enter.js';
import { moveFocus } from '../input/focus.js';
import { optionsFor, selectOptions } from '../input/select.js';
import { attempt, defaultButtonOf } from '../input/submit.js';
import type { Typed } from '../input/typing.js';
import { is } from '../read/dom.js';
import { shownTo } from '../read/shown.js';
import { isVisible } from '../read/tree.js';

interface Field {
  selector: string;
  value: Value;
}

/** A field that keeps a value within limits does so when it is left, or soon after. */
const BRIEFLY = 150;

/** Each may give a note, or what it typed. */
const SETTERS: Record<
  Kind,
  (element: Element, value: Value, stage: Stage, isSecret: boolean) => Promise<string | Typed | void>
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

function buttonFor(last: Element): HTMLButtonElement | HTMLInputElement | undefined {
  const form = formOf(last);
  const button = form && defaultButtonOf(form);
  return button && isVisible(button) ? button : undefined;
}

async function submitAfter(last: Element, stage: Stage, demandIntact: () => void): Promise<Submission> {
  const [form, button] = [formOf(last), buttonFor(last)];
  if (!form || !button) {
    demandIntact();
    return submitFrom(last, stage);
  }
  // It may be enabled only once the app has checked the fields.
  const target = await stage.find({
    isHasty: true,
    search: () => [defaultButtonOf(form) ?? button],
    choose: (candidates) => toClick(candidates),
  });
  demandIntact();
  const { submitted, fault } = await attempt(form, button, () => click(target, stage));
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
    const set: (Entered & { selector: string })[] = [];
    let failed: string | undefined;
    const filled = (): string[] =>
      set.filter((field) => field.selector !== failed && !field.isUndone()).map(({ selector }) => selector);
    // One field may reset another, as a country does its region.
    const notes = (): (string | undefined)[] =>
      set.map((field) =>
        field.isUndone() ? `The page has since changed ${clip(field.selector, 100)} to ${field.holds()}` : field.note,
      );
    const joined = (parts: (string | undefined)[]): unknown => ours(parts.filter(Boolean).join('. ') || undefined);
    function demandIntact(): void {
      const changed = set.find((field) => field.isTrimmed || field.isUndone());
      if (!changed) return;
      failed = changed.selector;
      throw refuse(`Nothing was submitted: ${clip(failed, 100)} holds ${changed.holds()}, which is not what was asked`);
    }

    try {
      let last: Element | undefined;
      for (const field of fields as Field[]) {
        failed = field.selector;
        const { kind, element } = controlOf(await stage.find(aimAt(field)));
        const isSecret = stage.page.secrets.isPassword(element);
        const outcome = await shownTo(stage.client).whileEntering(element, async () => {
          const given = await SETTERS[kind](element, field.value, stage, isSecret);
          // Many fields commit their text, or close their calendar, only when they are left. Enter needs the focus.
          if (kind === 'text' && !(submit && field === fields.at(-1) && !buttonFor(element))) moveFocus(undefined);
          return given;
        });
        set.push({ ...entered(kind, element, outcome, isSecret), selector: field.selector });
        [last, failed] = [element, undefined];
      }
      if (!submit || !last) return { filled, note: () => joined(notes()) };
      await stage.lull(BRIEFLY);
      // A form that has been sent is often emptied.
      const [selectors, earlier] = [filled(), notes()];
      const { submitted, error, note } = await submitAfter(last, stage, demandIntact);
      return { filled: selectors, submitted, error: ours(error), note: joined([...earlier, note]) };
    } catch (error) {
      return { ...failureOf(error), filled, failed, submitted: submit ? false : undefined };
    }
  },
});
