// Whether typing had the effect that was asked for.

import { editContextOf, isField } from '../read/controls.js';
import { drawnTextOf } from '../read/drawn-text.js';
import { lineage } from '../read/tree.js';

/** `formatted` is a difference that a mask or a formatter explains. */
export type Verdict = 'as asked' | 'formatted' | 'wrong';

/** How much of the old text must still stand before the new, in an editor that may draw only a part. */
const TAIL = 40;
const LONGEST_MASKED = 40;

export function textIn(element: HTMLElement): string {
  if (isField(element)) return drawnTextOf(element) ?? element.value;
  const text = editContextOf(element) ? (drawnTextOf(element) ?? '') : element.innerText;
  return text
    .replaceAll('\u00a0', ' ')
    .replace(/[\u200b\u2060\ufeff\u200e\u2066-\u2069]/g, '')
    .replace(/\n$/, '');
}

/** For a field in parts, such as a date's sections or a code's boxes. */
export function textInParts(parts: HTMLElement[]): string {
  const [first] = parts;
  const lines = parts.map(lineage);
  const whole = lines[0]?.find((one) => lines.every((line) => line.includes(one))) as HTMLElement | undefined;
  if (!first || !whole) return '';
  if (!isField(first)) return textIn(whole).replace(/\s*\n\s*/g, '');
  return Array.from(
    whole.querySelectorAll<HTMLInputElement>('input:not([type=hidden],[aria-hidden=true])'),
    ({ value }) => value,
  ).join('');
}

const spaced = (text: string): string =>
  text
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n\s*/g, '\n')
    .trim();
const bare = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
const lettersOf = (text: string): string => text.replace(/\p{N}/gu, '');

/** With a prefix, padding zeros, and a unit or a completion after it. Only letters and digits are given. */
function isPaddedForm(text: string, shown: string): boolean {
  return text.length > LONGEST_MASKED
    ? shown.includes(text)
    : new RegExp(`${[...text].join('0?')}(0*|0*\\p{L}.*)$`, 'u').test(shown);
}

/** `kept` is the text that was to stay, and `replaced` the text that was to go. */
export function judgeField(value: string, kept: string, typed: string, replaced: string): Verdict {
  if (value === kept + typed) return 'as asked';
  const [now, wanted, old] = [bare(value), bare(kept + typed), lettersOf(bare(replaced))];
  if (now === wanted) return 'formatted';
  // A mask that takes only digits, or only letters.
  if (now && (now === wanted.replace(/\p{L}/gu, '') || now === lettersOf(wanted))) return 'formatted';
  const hasLeftover = old.length > 1 && lettersOf(now).includes(old) && !wanted.includes(old) && !!typed;
  // A mask adds a prefix or decimals, and overwrites the zeros and the letters that it showed for what was missing.
  const isTemplate = /^(0*|[dmyhsax]*)$/.test(bare(kept));
  const isDoubled = wanted.length > 2 && [wanted.replace(/./gu, '$&$&'), wanted + wanted].includes(now);
  return !hasLeftover &&
    !isDoubled &&
    isPaddedForm(isTemplate ? bare(typed) : wanted, now) &&
    (!!typed || /^[0dmyhsax]*$|^\d{1,3}$/.test(now))
    ? 'formatted'
    : 'wrong';
}

export function judgeRichText(shown: string, kept: string, typed: string): Verdict {
  const verdicts = [
    ['as asked', spaced],
    ['formatted', bare],
  ] as const;
  const fits = (tidy: (text: string) => string): boolean => {
    const [now, wanted] = [tidy(shown), tidy(kept.slice(-TAIL) + typed)];
    if (kept ? now.endsWith(wanted) : now === wanted) return true;
    // A long text is drawn only near the caret.
    return (
      now.length > TAIL &&
      wanted.length > now.length &&
      now.slice(-TAIL) === wanted.slice(-TAIL) &&
      typed.split('\n').length > 5
    );
  };
  return verdicts.find(([, tidy]) => fits(tidy))?.[0] ?? 'wrong';
}
