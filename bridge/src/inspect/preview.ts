// An app's live objects as bounded, redacted data. No getter of the app's is run.

import { REDACTED } from '../base/mask.js';
import { describeElement, type Fields } from '../base/util.js';
import { isSecret, type Setting, settingOf } from '../privacy/names.js';
import { scrub } from '../privacy/redact.js';

const DEEPEST = 6;
const MOST_ITEMS = 20;
const MOST_KEYS = 50;
const LONGEST_TEXT = 300;
/** Fast refresh gives a nameless function such a name. */
const REFRESH_HANDLE = /^_c\d*$/;

/** An own property's value, where it is plain data. */
export function field<Value = unknown>(owner: unknown, key: PropertyKey): Value | undefined {
  const isObject = (typeof owner === 'object' && owner !== null) || typeof owner === 'function';
  return isObject ? (Object.getOwnPropertyDescriptor(owner, key)?.value as Value) : undefined;
}

/** What a Vue ref last held. Its `value` is a getter, which may compute. */
export const unref = (value: unknown): unknown =>
  field(value, '__v_isRef') && '_value' in (value as object) ? field(value, '_value') : value;

export function nameOfType(type: unknown): string | undefined {
  if (typeof type === 'string' || !type) return (type as string) || undefined;
  // React keeps a wrapper's in a getter of its own.
  const shown = field(type, '$$typeof') ? (type as Fields).displayName : field(type, 'displayName');
  const name = shown ?? field(type, 'name') ?? field(type, '__name');
  return (
    (typeof name === 'string' && !REFRESH_HANDLE.test(name) && name) ||
    nameOfType(field(type, 'render') ?? field(type, 'type'))
  );
}

function standIn(value: object): string | undefined {
  if (value instanceof Element) return `<${describeElement(value)}>`;
  if (value instanceof Node || value instanceof Window || value instanceof Promise)
    return `[${value instanceof Promise ? 'Promise' : 'Node'}]`;
  if (value instanceof Date) return Date.prototype.toJSON.call(value);
  if (value instanceof Error) return scrub(`Error: ${field<string>(value, 'message') ?? ''}`, LONGEST_TEXT);
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return `[${value.byteLength} bytes]`;
  return field(value, '$$typeof') ? `<${nameOfType(field(value, 'type')) ?? 'element'}>` : undefined;
}

/** `room` is about how many characters it may take. */
export function preview(root: unknown, room = 4000): unknown {
  const ancestors = new Set<object>();

  function list(items: Iterable<unknown>, length: number, setting: Setting): unknown[] {
    const copy: unknown[] = [];
    for (const item of items) {
      if (copy.length >= MOST_ITEMS || room < 0) break;
      copy.push(
        read(
          item,
          settingOf(copy.length, setting, (key) => (key === 'length' ? length : copy[0])),
        ),
      );
    }
    return copy.length < length ? [...copy, `… ${length - copy.length} more`] : copy;
  }

  function* itemsOf(array: unknown[], length: number): Generator<unknown> {
    for (let index = 0; index < length; index++) yield field(array, index);
  }

  function fields(owner: object, setting: Setting): Fields {
    const keys = Object.keys(owner);
    const copy = Object.create(null) as Fields;
    for (const [index, key] of keys.entries()) {
      // Plain values cost little, and a large neighbour should not crowd them out.
      if (index >= MOST_KEYS || room < -500) return { ...copy, '…': `${keys.length - index} more` };
      const descriptor = Object.getOwnPropertyDescriptor(owner, key);
      const inner = settingOf(key, setting, (other) => field(owner, other));
      room -= key.length;
      copy[scrub(key, 100)] = descriptor?.get ? '[getter]' : read(descriptor?.value, inner);
    }
    return copy;
  }

  function expand(value: object, setting: Setting): unknown {
    if (Array.isArray(value)) {
      const length = field<number>(value, 'length') ?? 0;
      return list(itemsOf(value, length), length, setting);
    }
    return value instanceof Map || value instanceof Set ? list(value, value.size, setting) : fields(value, setting);
  }

  function read(given: unknown, setting: Setting): unknown {
    room -= 4;
    try {
      const value = unref(given);
      if (isSecret(value, setting)) return REDACTED;
      if (typeof value === 'function') return `[function ${field<string>(value, 'name') ?? ''}]`;
      if (typeof value === 'bigint' || typeof value === 'symbol') return String(value);
      if (typeof value === 'string') room -= Math.min(value.length, LONGEST_TEXT);
      if (typeof value !== 'object' || !value) return typeof value === 'string' ? scrub(value, LONGEST_TEXT) : value;
      if (ancestors.has(value)) return '[Circular]';
      const brief = standIn(value) ?? (ancestors.size >= DEEPEST || room < 0 ? '…' : undefined);
      if (brief !== undefined) return brief;
      ancestors.add(value);
      try {
        return expand(value, setting);
      } finally {
        ancestors.delete(value);
      }
    } catch {
      return '[Unreadable]';
    }
  }

  return read(root, {});
}
