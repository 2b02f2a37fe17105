// The body of a request or an answer, with its secrets hidden.

import { REDACTED } from '../base/mask.js';
import { isRecord } from '../base/util.js';
import { isSecret, namesSecret, secrecyOf, type Setting, settingOf } from './names.js';
import { redactText, scrub, SECRET_IN_URL } from './redact.js';

const { rawJSON, isRawJSON } = JSON as { rawJSON?: (text: string) => unknown; isRawJSON?: (value: unknown) => boolean };

function redactValue(value: unknown, setting: Setting): unknown {
  const isNumber = isRawJSON?.(value);
  if (isSecret(isNumber ? Number(JSON.stringify(value)) : value, setting)) return REDACTED;
  if (typeof value === 'string') return scrub(value, Infinity);
  if (isNumber || typeof value !== 'object' || !value) return value;
  const partAt = (key: string | number): unknown => (value as Record<string, unknown>)[key];
  const redactPart = (key: string | number): unknown => redactValue(partAt(key), settingOf(key, setting, partAt));
  return isRecord(value)
    ? Object.fromEntries(Object.keys(value).map((key) => [key, redactPart(key)]))
    : (value as unknown[]).map((_, index) => redactPart(index));
}

function redactJson(text: string, setting: Setting): string {
  // The digits as they came, since an id may have more than a number holds.
  const keepDigits = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === 'number' && rawJSON && context?.source ? rawJSON(context.source) : value;
  return JSON.stringify(redactValue(JSON.parse(text, keepDigits), setting));
}

function redactForm(text: string): string {
  const secrecyIn = (name: string): Setting['secrecy'] =>
    SECRET_IN_URL.test(name) ? 'password' : secrecyOf(name.split(/[[\].]/).findLast(namesSecret) ?? name);
  return Array.from(
    new URLSearchParams(text),
    ([name, value]) =>
      `${name}=${isSecret(value, { secrecy: secrecyIn(name), hasFailed: false }) ? REDACTED : scrub(value, Infinity)}`,
  ).join('&');
}

/** `hasFailed` is as in `Setting`. */
export function redactBody(text: string, type: string, hasFailed?: boolean): string {
  try {
    return type.includes('urlencoded') && !text.startsWith('{') ? redactForm(text) : redactJson(text, { hasFailed });
  } catch {
    // JSON that was cut is read as text too.
    return redactText(text, hasFailed);
  }
}

/** A value in the browser's storage, whose key may say that it is a secret. `secrecy` holds where the key says nothing. */
export function redactStored(key: string, text: string, secrecy?: Setting['secrecy']): string {
  const setting = { secrecy: secrecyOf(key) ?? secrecy, hasFailed: false };
  try {
    if (/^\s*["[{]/.test(text)) return redactJson(text, setting);
  } catch {
    // It is read as text.
  }
  return isSecret(text, setting) ? REDACTED : redactText(text);
}
