// The line that the browser's console would show for a call, with its secrets hidden.

import { clip, REDACTED } from '../base/mask.js';
import { isSecret, type Secrecy, secrecyOf } from '../privacy/names.js';
import { scrub } from '../privacy/redact.js';
import { ENTRY_LENGTH, type Reading, toEntry } from '../privacy/serialize.js';

const MOST_ERRORS = 6;
const LONGEST_OUTER_ERROR = 2000;
const LATER = ' (read a moment later)';
const PLACEHOLDER = /%[sdifoOc](?![\dA-F]%)/;

/** With its cause, and an `AggregateError` with its parts. `shown` holds the errors that have been written. */
function showError(error: Error, reading: Reading, shown = new Set<unknown>()): string {
  shown.add(error);
  const { name, message, stack = '', cause, errors } = error as Partial<AggregateError>;
  const parts: unknown[] = error instanceof AggregateError && Array.isArray(errors) ? errors : [];
  const inner = [
    ...parts.slice(0, MOST_ERRORS).map((part, index) => [`Part ${index + 1} of ${parts.length}`, part] as const),
    ['Caused by', cause] as const,
  ].flatMap(([label, one]) =>
    one === undefined || shown.has(one) || shown.size >= MOST_ERRORS
      ? []
      : `\n${label}: ${one instanceof Error ? showError(one, reading, shown) : show(one, reading)}`,
  );
  // Only Chromium starts a stack with the message.
  const own = stack.includes(message ? `: ${message}` : '') ? stack : `${name}: ${message}\n${stack}`;
  return (inner.length ? scrub(own.trimEnd(), LONGEST_OUTER_ERROR) : scrub(own, ENTRY_LENGTH)) + inner.join('');
}

function show(value: unknown, reading: Reading): string {
  if (value instanceof Error) return showError(value, { isInApp: reading.isInApp });
  if (typeof value === 'string') return isSecret(value, reading) ? REDACTED : scrub(value, ENTRY_LENGTH);
  const plain = toEntry(value, reading);
  return typeof plain === 'object' ? JSON.stringify(plain) : `${plain as string}`;
}

/** What a line's last words say of the value that follows them, as "The password is" and "token=" do. */
function secrecyAfter(line: string): Secrecy {
  const label = /(?:[\w-]+ ){0,2}[\w-]+(?=[\s:=>"'[\]-]*$)/.exec(line.slice(-60).replace(/ (is|was):? *$/, ''));
  return secrecyOf(label?.[0]);
}

/** `isInApp` is for a call that the app is still in. See `Reading`. */
export function format(given: unknown[], isInApp: boolean): string {
  const [first, ...args] = given;
  let line = '';
  const next = (): string => show(args.shift(), { secrecy: secrecyAfter(line), isInApp });
  let rest = typeof first === 'string' ? first : '';
  if (typeof first !== 'string' && given.length) line = show(first, { isInApp });
  for (let found; args.length && (found = PLACEHOLDER.exec(rest)); rest = rest.slice(found.index + 2)) {
    line += scrub(rest.slice(0, found.index), ENTRY_LENGTH);
    if (found[0] === '%c') args.shift();
    else line += next();
  }
  line += scrub(rest, ENTRY_LENGTH);
  while (args.length && line.length <= ENTRY_LENGTH) line += ` ${next()}`;
  return isInApp ? clip(line, ENTRY_LENGTH) : clip(line, ENTRY_LENGTH - LATER.length) + LATER;
}
