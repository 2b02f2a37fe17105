import { act } from '../act/act.js';
import { ours } from '../base/authorship.js';
import { clip, REDACTED } from '../base/mask.js';
import { toKeyInto } from '../input/choose.js';
import { submitFrom } from '../input/enter.js';
import { demandFit, editableOf, isUndone, notAsAsked, typeText } from '../input/typing.js';
import { isField } from '../read/controls.js';
import { shownTo } from '../read/shown.js';

/** Beyond what was typed. An agent that adds a line to a long file does not need the file back. */
const LONGEST_ECHO = 1000;

const NOTES = {
  'as asked': undefined,
  formatted: 'The page changed the text as it was typed',
  trimmed: 'The page changed the text as it was typed',
  'passed on': 'The field keeps no text, and the page took the keys. See what it shows',
};

const withPlainBreaks = (text: string): string => text.replace(/\r\n?/g, '\n');

function tailOf(value: string, length: number): string {
  const masked = clip(value, Infinity);
  return masked.length > length ? `…${masked.slice(-length).replace(/^[\udc00-\udfff]/, '')}` : masked;
}

export const type = act({
  args: { selector: 'name', text: 'string', clear: 'boolean?', submit: 'boolean?' },
  aim: ({ selector, text, clear = false }) => ({
    selector,
    choose([found], isAgent) {
      const element = toKeyInto(editableOf(found), isAgent);
      if (isField(element)) demandFit(element, withPlainBreaks(text), clear);
      return element;
    },
  }),
  async gesture({ element }, { selector, text, clear = false, submit }, stage) {
    const isSecret = stage.page.secrets.isPassword(element);
    const typed = await shownTo(stage.client).whileEntering(element, () =>
      typeText(element as HTMLElement, withPlainBreaks(text), { clear, isSecret }, stage),
    );
    const echo = (value: string): string =>
      isSecret ? REDACTED : stage.isAgent ? tailOf(value, text.length + LONGEST_ECHO) : value;
    const result = { selector, typed: isSecret ? REDACTED : text };
    if (!submit) {
      return {
        ...result,
        currentValue: () => echo(typed.read() ?? typed.value),
        submitted: false,
        note: () => ours(isUndone(typed) ? 'The page has since changed the text' : NOTES[typed.verdict]),
      };
    }
    if (typed.verdict === 'trimmed') throw notAsAsked(element, typed.value, isSecret);
    // A form that has been sent is often emptied, so this is the value that was sent.
    const { submitted, error, note = NOTES[typed.verdict] } = await submitFrom(element, stage);
    return { ...result, currentValue: echo(typed.value), submitted, note: ours(note), error: ours(error) };
  },
});
