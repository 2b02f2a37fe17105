// What is said in place of a result that cannot be sent.

import type { Authored } from '../base/authorship.js';
import { clip, quote } from '../base/mask.js';
import { isRecord, messageOf } from '../base/util.js';

const MOST_KEYS = 30;

function sizeOf(value: unknown): string {
  if (Array.isArray(value)) return ` (${value.length} items)`;
  if (value instanceof Map) return ` (${value.size} keys)`;
  return typeof value === 'string' && value.length > 1000 ? ` (${value.length} characters)` : '';
}

function partsOf({ path, value: { content: value } }: { path: string; value: Authored }): string {
  const below = (key: unknown): string => quote(path === '(root)' ? String(key) : `${path}.${String(key)}`, 100);
  if (Array.isArray(value)) return `It has ${value.length} items. Ask for one, as with the path ${below(0)}`;
  const keys: unknown[] = value instanceof Map ? [...value.keys()] : isRecord(value) ? Object.keys(value) : [];
  const valueAt = (key: unknown): unknown =>
    value instanceof Map ? value.get(key) : Object.getOwnPropertyDescriptor(value, key as string)?.value;
  const listed = keys.slice(0, MOST_KEYS).map((key) => below(key) + sizeOf(valueAt(key)));
  if (keys.length > MOST_KEYS) listed.push(`and ${keys.length - MOST_KEYS} more`);
  return listed.length ? `Ask for one of these paths: ${listed.join(', ')}` : 'Ask for less';
}

/** `cause` is the limit in bytes that it is over, or what writing it threw. */
export function unsendable(command: string, result: unknown, cause: unknown): string {
  const opening = 'The command ran, but its result';
  if (typeof cause !== 'number') return `${opening} cannot be written as JSON: ${clip(messageOf(cause), 200)}`;
  const remedy = command === 'get_state' ? partsOf(result as { path: string; value: Authored }) : 'Ask for less';
  return `${opening} is over the limit of ${cause} bytes. ${clip(remedy, cause >> 3)}, or raise WU_MCP_MAX_PAYLOAD`;
}
