// How a value differs from the one before it. Only names are told, never values, and no getter of the app's is run.

import { field } from '../inspect/preview.js';
import { NEEDLESS } from './tally.js';

const MOST_COMPARED = 2000;
const DEEPEST = 8;

const isPlain = (value: object): boolean =>
  Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value) as object);
const codeOf = (value: unknown): string => Function.prototype.toString.call(value);

/** Functions count as equal where their code is. What is too large to compare counts as changed. */
function isEqual(first: unknown, second: unknown): boolean {
  let left = MOST_COMPARED;
  function compare(one: unknown, other: unknown, depth: number): boolean {
    if (Object.is(one, other)) return true;
    if (typeof one === 'function' && typeof other === 'function') return codeOf(one) === codeOf(other);
    if (!one || !other || typeof one !== 'object' || typeof other !== 'object' || depth > DEEPEST || left-- < 0)
      return false;
    if (one instanceof Date && other instanceof Date) return Number(one) === Number(other);
    if (!isPlain(one) || !isPlain(other)) return false;
    const keys = field(one, '$$typeof') ? ['type', 'key', 'props'] : Object.keys(one);
    const isSameSize = Object.keys(one).length === Object.keys(other).length;
    return isSameSize && keys.every((key) => compare(field(one, key), field(other, key), depth + 1));
  }
  return compare(first, second, 0);
}

/** `label`, or with a remark where the change is none. Nothing where it is the very same value. */
export function changeOf(label: string, before: unknown, now: unknown): string[] {
  if (Object.is(before, now)) return [];
  if (!isEqual(before, now)) return [label];
  return [`${label} (${NEEDLESS}${typeof now === 'function' ? ': a function with the same code' : ''})`];
}

export function changesIn(word: string, before: unknown, now: unknown): string[] {
  if (before === now) return [];
  const keys = new Set([before, now].flatMap((fields) => Object.keys(fields ?? {})));
  return [...keys].flatMap((key) => changeOf(`${word} ${key}`, field(before, key), field(now, key)));
}
