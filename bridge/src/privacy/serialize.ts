import { type Authored, isAuthored } from '../base/authorship.js';
import { REDACTED } from '../base/mask.js';
import { describeElement, type Fields, isRecord } from '../base/util.js';
import { IsLive, unwatching } from './live.js';
import { isSecret, type Setting, settingOf } from './names.js';
import { scrub } from './redact.js';

/** The most characters that one diagnostic entry keeps. */
export const ENTRY_LENGTH = 8000;
const ENTRY_DEPTH = 8;
const ENTRY_ITEMS = 100;

export class TooLarge extends Error {}

/** Any value as data that JSON can hold. Throws `TooLarge` once it is sure to exceed `limit` characters. */
export const toPlain = (value: unknown, limit: number): unknown => convert(value, limit);

export interface Reading extends Setting {
  /** The app's own code is running, so none of it may be run: `IsLive` is thrown in place of that. */
  isInApp?: boolean;
}

/** The same for a diagnostic entry: redacted, and cut short rather than refused. */
export const toEntry = (value: unknown, reading: Reading = {}): unknown => convert(value, ENTRY_LENGTH, reading);

// Unlike instanceof, the tag also tells the kind of an object from another frame.
const tagOf = (value: object): string => Object.prototype.toString.call(value).slice(8, -1);

/** The limit applies before the copying. */
function firstOf<Item>(items: Iterable<Item>, most: number, more: Item): Item[] {
  const first = [];
  for (const item of items) {
    if (first.length > most) return [...first, more];
    first.push(item);
  }
  return first;
}

/** What stands for an object that JSON would lose or mangle; the object itself if there is nothing better. */
function standIn(value: object, entry: Reading | undefined, most: number): unknown {
  const tag = tagOf(value);
  const node = value as Node;
  if (tag !== 'Object' && typeof node.nodeType === 'number') {
    return `<${node.nodeType === 1 ? describeElement(node as Element) : node.nodeName}>`;
  }
  if (tag === 'Error' || value instanceof Error) {
    const { name, message, stack, cause } = value as Error;
    const parts = value instanceof AggregateError && { errors: value.errors };
    return { ...value, name, message, cause, ...parts, stack: entry ? stack : undefined };
  }
  if ('toJSON' in value && typeof value.toJSON === 'function') {
    if (entry?.isInApp && tag === 'Object') throw new IsLive();
    return (value.toJSON as () => unknown)();
  }
  if (/^(Map|Headers|URLSearchParams|FormData)$/.test(tag)) {
    const entries = firstOf(value as Map<unknown, unknown>, most, ['…', '…']);
    const keyedByText = entries.every(([key]) => typeof key === 'string');
    return keyedByText ? Object.fromEntries(entries as [string, unknown][]) : entries;
  }
  if (/^(RegExp|String|Number|Boolean)$/.test(tag))
    return tag === 'RegExp' ? (value as RegExp).toString() : value.valueOf();
  if (/^(Window|Promise|Weak\w+|ArrayBuffer|Blob|File)$/.test(tag)) return `[${tag}]`;
  if (/^(Set|NodeList|HTMLCollection|\w+Array)$/.test(tag)) return firstOf(value as Iterable<unknown>, most, '…');
  return value;
}

function convert(root: unknown, limit: number, entry?: Reading): unknown {
  const isEntry = !!entry;
  const unwatched = entry?.isInApp && unwatching();
  const ancestors = new Set<object>();
  // Counting as we go also bounds the work on a graph whose shared parts multiply when written out.
  let room = limit;

  function partOf(owner: object, key: string | number): unknown {
    if (entry?.isInApp && Object.getOwnPropertyDescriptor(owner, key)?.get) throw new IsLive();
    return (owner as Fields)[key];
  }

  function readPart(owner: object, key: string | number, setting: Setting): unknown {
    const nameAt = (other: string | number): unknown => Object.getOwnPropertyDescriptor(owner, other)?.value;
    return read(() => partOf(owner, key), isEntry ? settingOf(key, setting, nameAt) : setting);
  }

  function read(get: () => unknown, setting: Setting = {}): unknown {
    let original: unknown, value: unknown;
    try {
      value = original = unwatched ? unwatched(get()) : get();
      if (typeof value === 'object' && value && !isAuthored(value))
        value = ancestors.has(value) ? '[Circular]' : standIn(value, entry, isEntry ? ENTRY_ITEMS : room);
    } catch (error) {
      if (error instanceof IsLive) throw error;
      // A full stack is not the getter's fault, and must not pass for data.
      if (error instanceof RangeError && ancestors.size > 100) throw error;
      value = '[Unreadable]';
    }
    if (isAuthored(value) && !isEntry) return readAuthored(value);
    if (isSecret(value, setting)) value = REDACTED;
    if (typeof value === 'function') value = `[Function ${value.name}]`;
    if (typeof value === 'bigint' || typeof value === 'symbol') value = value.toString();
    if (typeof value === 'string' && isEntry) value = scrub(value, Math.max(room, 100));
    if (value !== undefined) room -= typeof value === 'string' ? value.length + 2 : 1;
    if (room < 0 && !isEntry) throw new TooLarge();
    if (typeof value !== 'object' || !value) return value;
    if (isEntry && ancestors.size >= ENTRY_DEPTH) return '…';
    ancestors.add(original as object);
    const copy = Array.isArray(value) ? copyArray(value, setting) : copyFields(value, setting);
    ancestors.delete(original as object);
    return copy;
  }

  function readAuthored(authored: Authored): Authored {
    return { ...authored, content: read(() => authored.content) };
  }

  function copyArray(items: unknown[], setting: Setting): unknown[] {
    const copy = [];
    for (let index = 0; index < items.length; index++) {
      if (isEntry && room < 0) return [...copy, '…'];
      copy.push(readPart(items, index, setting) ?? null);
    }
    return copy;
  }

  function copyFields(fields: object, setting: Setting): Fields {
    // With no prototype, `__proto__` is a key like any other.
    const copy = Object.create(null) as Fields;
    for (const key of Object.keys(fields)) {
      if (isEntry && room < 0) return { ...copy, '…': '…' };
      const value = readPart(fields, key, setting);
      if (value === undefined) continue;
      room -= key.length;
      copy[isEntry ? scrub(key, 200) : key] = value;
    }
    return copy;
  }

  return read(() => root, entry);
}

/** Whether a value from the store, once it is JSON, equals one from the wire, in any order of keys. */
export function sameJson(stored: unknown, json: unknown): boolean {
  const sorted = (_key: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  const wanted = JSON.stringify(json, sorted) ?? '';
  try {
    return JSON.stringify(toPlain(stored, wanted.length), sorted) === wanted;
  } catch {
    return false;
  }
}
