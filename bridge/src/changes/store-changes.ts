// Which paths of the store an act changed. A store may change in place, so its values are copied and not just held.

import { clip } from '../base/mask.js';
import { isRecord } from '../base/util.js';
import { toPlain } from '../privacy/serialize.js';
import type { Store } from '../types.js';

const DEEPEST = 4;
const MOST_PATHS = 2000;
/** The characters copied in all. What is larger is compared by identity. */
const MOST_COPIED = 500_000;
const LARGEST_VALUE = 100_000;

/** For each path, its children's, or something that differs when its value does. */
export type Fingerprint = Map<string, Fingerprint> | { value: unknown };

export function fingerprintOf(store: Store): Fingerprint {
  let [paths, room] = [MOST_PATHS, MOST_COPIED];

  function copy(value: object): unknown {
    const limit = Math.min(room, LARGEST_VALUE);
    try {
      const text = JSON.stringify(toPlain(value, limit));
      room -= text.length;
      return text;
    } catch {
      room -= limit;
      return value;
    }
  }

  function take(value: unknown, depth: number): Fingerprint {
    if (typeof value !== 'object' || !value) return { value };
    const keys = isRecord(value) && depth < DEEPEST ? Object.keys(value) : [];
    if (!(depth ? keys.length : isRecord(value)) || (paths -= keys.length) < 0) return { value: copy(value) };
    return new Map(keys.map((key) => [key, take((value as Record<string, unknown>)[key], depth + 1)]));
  }

  try {
    return take(store.get(''), 0);
  } catch {
    // The app's getter threw. That is no reason to fail the act.
    return { value: undefined };
  }
}

export function changedPaths(before: Fingerprint | undefined, after: Fingerprint | undefined, path = ''): string[] {
  if (before instanceof Map && after instanceof Map) {
    const keys = [...new Set([...before.keys(), ...after.keys()])];
    return keys.flatMap((key) => changedPaths(before.get(key), after.get(key), path ? `${path}.${key}` : key));
  }
  const valueOf = (print?: Fingerprint): unknown => (print instanceof Map ? print : print?.value);
  return Object.is(valueOf(before), valueOf(after)) ? [] : [clip(path, 100) || '(root)'];
}
