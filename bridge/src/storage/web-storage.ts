// `localStorage` and `sessionStorage`, without the bridge's own keys.

import { quote } from '../base/mask.js';
import { OWN_KEYS, refuse } from '../base/util.js';
import type { Area, Change, Entry } from './area.js';

/** By index, since a key such as `length` is no property. */
export const entriesOf = (storage: Storage): Entry[] =>
  Array.from({ length: storage.length }, (_, index) => storage.key(index) as string)
    .filter((key) => !key.startsWith(OWN_KEYS))
    .map((key) => [key, storage.getItem(key) as string]);

function put(storage: Storage, changes: Change[]): void {
  for (const [key] of changes) storage.removeItem(key);
  for (const [key, value] of changes) if (value !== null) storage.setItem(key, value);
}

export const webStorage = (name: 'localStorage' | 'sessionStorage'): Area => ({
  entries: () => entriesOf(window[name]),
  change(changes) {
    const storage = window[name];
    const [own] = changes.find(([key]) => key.startsWith(OWN_KEYS)) ?? [];
    if (own) throw refuse(`Nothing was changed. The key ${quote(own, 60)} is kept for the bridge itself`);
    const before = changes.map(([key]): Change => [key, storage.getItem(key)]);
    try {
      put(storage, changes);
    } catch {
      put(storage, before);
      throw refuse(`Nothing was changed, since ${name} is full. Remove a key, or set a shorter value`);
    }
  },
});
