import { AUTHOR, type Authored, isAuthored } from '../base/authorship.js';
import { mask } from '../base/mask.js';
import { isRecord } from '../base/util.js';

function walk(value: unknown, author?: Authored[typeof AUTHOR]): unknown {
  // The app's data cannot pass a part of itself off as ours.
  if (isAuthored(value)) return walk(value.content, author === 'app' ? author : value[AUTHOR]);
  if (typeof value === 'string') return author === 'us' ? value : mask(value);
  if (Array.isArray(value)) return value.map((item) => walk(item, author));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [author === 'app' ? mask(key) : key, walk(inner, author)]),
  );
}

/** Masks the user's text in a result, and never our structure: a password may well be `success` or `error`. */
export function maskResult(plain: unknown): unknown {
  mask('', true);
  return walk(plain);
}
