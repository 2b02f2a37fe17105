import { act } from '../act/act.js';
import { toKeyInto } from '../input/choose.js';
import { submitFrom } from '../input/enter.js';
import { demandFit, editableOf, typeText } from '../input/typing.js';
import { clip, REDACTED } from '../privacy/mask.js';
import { isField } from '../read/controls.js';

/** Beyond what was typed. An agent that adds a line to a long file does not need the file back. */
const LONGEST_ECHO = 1000;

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
    const { value, isAsAsked } = await typeText(
      element as HTMLElement,
      withPlainBreaks(text),
      { clear, isSecret },
      stage,
    );
    return {
      selector,
      typed: isSecret ? REDACTED : text,
      currentValue: isSecret ? REDACTED : stage.isAgent ? tailOf(value, text.length + LONGEST_ECHO) : value,
      submitted: false,
      note: isAsAsked ? undefined : 'The page changed the text as it was typed',
      ...(submit && (await submitFrom(element))),
    };
  },
});
