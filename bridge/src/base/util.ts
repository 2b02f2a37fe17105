import { ours } from './authorship.js';
import { clip } from './mask.js';

export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The text of anything thrown, be it from another frame or no error at all. */
export function messageOf(thrown: unknown): string {
  try {
    if (!isRecord(thrown)) return String(thrown);
    return typeof thrown.message === 'string' && thrown.message ? thrown.message : JSON.stringify(thrown);
  } catch {
    return 'Unknown error';
  }
}

/** An error in our own words, with any text of the user's in it already masked. `details` join it in the result. */
export const refuse = (message: string, details: Fields = {}): Error =>
  Object.assign(new Error(message), { details, name: 'Refusal' });

/** A failure as a result. The name tells a refusal, since the code that is loaded later has classes of its own. */
export function failureOf(thrown: unknown): Fields {
  if (isRecord(thrown) && thrown.name === 'Refusal')
    return { error: ours(thrown.message), ...(thrown.details as Fields) };
  return { error: ours(clip(messageOf(thrown), 2000) || 'The command failed') };
}

/** Calls the app's code. What it throws is logged, so that one listener cannot stop the others. */
export function callApp(listener: () => void): void {
  try {
    listener();
  } catch (error) {
    console.error('[wu-mcp-bridge] A listener threw:', error);
  }
}

export const byteLength = (text: string): number => new TextEncoder().encode(text).length;

/** Undoes percent signs, and leaves a stray one as it is. */
export const decodeLoosely = (text: string): string =>
  new URLSearchParams(`=${text.replace(/[&+]/g, encodeURIComponent)}`).get('') as string;

export const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** A pattern in which each `*` stands for the expression `star`. */
export function wildcard(pattern: string, star: string): RegExp {
  return new RegExp(`^${pattern.split('*').map(escapeRegExp).join(star)}$`, 's');
}

/** The browser's own property. On a form, a field named `elements`, `id` or anything else hides it. */
export const builtIn = <Owner extends object, Key extends keyof Owner>(owner: Owner, key: Key): Owner[Key] =>
  Reflect.get(Object.getPrototypeOf(owner) as Owner, key, owner);

/** `button#save.primary`: no text and no other attribute, which could hold what a user typed. */
export function describeElement(element: Element): string {
  const id = builtIn(element, 'id');
  const classes = [...builtIn(element, 'classList')].slice(0, 2).map((name) => `.${name}`);
  return builtIn(element, 'localName') + clip(id ? `#${id}` : classes.join(''), 100);
}

/** The keys that the bridge keeps for itself in the tab's storage start with this. */
export const OWN_KEYS = 'wu-mcp:';

/** Reads, or writes, what must outlast a reload. A sandboxed or locked-down page has no storage and goes without. */
export function tabMemory(key: string, value?: string): string | undefined {
  try {
    if (value !== undefined) sessionStorage.setItem(OWN_KEYS + key, value);
    return sessionStorage.getItem(OWN_KEYS + key) ?? undefined;
  } catch {
    return undefined;
  }
}
