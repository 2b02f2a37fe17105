import { isRecord } from '../util.js';
import { mask } from './mask.js';

/** Keys that hold our own words, into which the user's text was masked as it was put, or no user's text at all. */
const OURS =
  /^(error|note|pending|snapshot|dom|clicked|hovered|dragged|scrolled|element|kind|target|focused|level|type|answer|format|base64|framework|method|actions)$/;
/** Keys that hold the app's data, whose own keys are the user's text too. */
const THEIRS = /^(value|data|result|props|state|requestHeaders|responseHeaders)$/;

function walk(value: unknown, isTheirs: boolean): unknown {
  if (typeof value === 'string') return mask(value);
  if (Array.isArray(value)) return value.map((item) => walk(item, isTheirs));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) =>
      isTheirs ? [mask(key), walk(inner, true)] : [key, OURS.test(key) ? inner : walk(inner, THEIRS.test(key))],
    ),
  );
}

/** Masks the user's text in a result, and never our structure: a password may well be `success` or `error`. */
export function maskResult(plain: unknown): unknown {
  mask('', true);
  return walk(plain, false);
}
