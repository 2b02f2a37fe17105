// Which of a row's texts say what the row is about.

const MONTH = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;
/** Such as `Invoice 1001`, `INV-17` or `#42`. */
const NUMBERED = /^\p{L}[\p{L} .]*(?: ?[#-]\d+|\s?\d{3,})$|^#\d+$|^[\da-f-]{8,}$(?<=\d.*)/iu;
const MOST_NUMBERED = 2;

const isWorded = (text: string): boolean => /\p{L}/u.test(text);

export const isNumberedThing = (text: string): boolean => NUMBERED.test(text) && !MONTH.test(text);

/**
 * A name does, and so does the number of an order or the like. A price or an age, which may change at any time, does
 * only for want of those. `distinct` has the texts that no other row has, in their order.
 */
export function labelsAmong(distinct: string[]): string[] {
  // Further on in a row, a bare number is more likely an amount.
  const numbered = distinct.filter((text, index) => isNumberedThing(text) || (index < 2 && /^\d{3,}$/.test(text)));
  const labels = [
    distinct.find(isWorded) ?? distinct[0],
    distinct.find((text) => !/\d/.test(text) && isWorded(text)),
    ...numbered.slice(0, MOST_NUMBERED),
  ];
  return [...new Set(labels)].filter((label) => label !== undefined);
}
