// What a document leaves for the next one. It stays in the tab's storage only until that has loaded.

import { OWN_KEYS, tabMemory } from './util.js';

/** Each frame of one origin is a page of its own, and they share the storage. */
const ownKey = (key: string): string => (window.top === window ? key : `${key}:${location.pathname}`);

export const carryOver = (key: string, carried: object): void => void tabMemory(ownKey(key), JSON.stringify(carried));

export const isCarriedOver = (key: string): boolean => !!tabMemory(ownKey(key));

export function takeOver<Carried>(key: string): Carried | undefined {
  try {
    const text = tabMemory(ownKey(key));
    sessionStorage.removeItem(OWN_KEYS + ownKey(key));
    return text ? (JSON.parse(text) as Carried) : undefined;
  } catch {
    return undefined;
  }
}
