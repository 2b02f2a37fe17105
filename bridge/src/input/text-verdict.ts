// Whether a field took the text that was typed into it.

/** `formatted` is a difference that a mask or a formatter explains. A mask may also have `trimmed` letters or digits. */
export type Verdict = 'as asked' | 'formatted' | 'trimmed' | 'wrong';

/** How much of the old text must still stand before the new, in an editor that may draw only a part. */
const TAIL = 40;
const LONGEST_MASKED = 40;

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

/** The amounts that a text may stand for, with a point or a comma for the fraction. None if it is no amount. */
function amountsIn(text: string): string[] {
  const [, before = '', digits] = /^([^\d+]*?)([.,]?\d(?:[\d.,'’\s]*\d)?)[^\d_]*$/u.exec(text) ?? [];
  // Accountants put a loss in brackets, and a phone number has its area code there.
  const signs = /(?<!\p{L})[-−]/u.test(before) ? ['-'] : before.includes('(') ? ['', '-'] : [''];
  return ['.', ','].flatMap((point) => {
    const [whole = '', fraction = '', ...more] = digits?.split(point) ?? [];
    if (!digits || more.length || !/^\d*$/.test(fraction) || !/^(\d*|\d{1,3}(\D\d{2,3})*\D\d{3})$/.test(whole))
      return [];
    const amount = `${whole.replace(/\D/g, '').replace(/^0+/, '')}.${fraction.replace(/0+$/, '')}`;
    return amount === '.' ? [amount] : signs.map((sign) => sign + amount);
  });
}

/** Where both texts are amounts: whether they are the same one. */
function isSameAmount(wanted: string, value: string): boolean | undefined {
  const [[asked], held] = [amountsIn(wanted.trim()), amountsIn(value.trim())];
  return !asked || !held.length || /\p{L}/u.test(wanted) ? undefined : held.includes(asked);
}

/** Signs alone cannot be compared by their letters. A page may turn them into others, but only at the end. */
const areSignsMisplaced = (shown: string, kept: string, typed: string): boolean =>
  !!typed.trim() && !bare(typed) && !spaced(shown).startsWith(spaced(kept));

/** `kept` is the text that was to stay, and `replaced` the text that was to go. */
export function judgeField(value: string, kept: string, typed: string, replaced: string): Verdict {
  if (value === kept + typed) return 'as asked';
  // A mask adds a prefix or decimals, and overwrites the zeros and the letters that it showed for what was missing.
  const isTemplate = /^(0*|[dmyhsax]*)$/.test(bare(kept));
  const isSame = isSameAmount(isTemplate ? typed : kept + typed, value);
  // Typed after an amount that was formatted already, the digits are the mask's to place.
  if (isSame !== undefined && (isTemplate || isSame)) return isSame ? 'formatted' : 'wrong';
  const [now, wanted, old] = [bare(value), bare(kept + typed), lettersOf(bare(replaced))];
  if (now === wanted) return areSignsMisplaced(value, kept, typed) ? 'wrong' : 'formatted';
  // A mask that takes only digits, or only letters.
  if (now && (now === wanted.replace(/\p{L}/gu, '') || now === lettersOf(wanted))) return 'trimmed';
  const hasLeftover = old.length > 1 && lettersOf(now).includes(old) && !wanted.includes(old) && !!typed;
  const isDoubled = wanted.length > 2 && [wanted.replace(/./gu, '$&$&'), wanted + wanted].includes(now);
  return !hasLeftover &&
    !isDoubled &&
    isPaddedForm(isTemplate ? bare(typed) : wanted, now) &&
    (!!typed || /^[0dmyhsax]*$|^\d{1,3}$/.test(now))
    ? 'formatted'
    : 'wrong';
}

export function judgeRichText(shown: string, kept: string, typed: string): Verdict {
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
  if (fits(spaced)) return 'as asked';
  return fits(bare) && !areSignsMisplaced(shown, kept, typed) ? 'formatted' : 'wrong';
}
