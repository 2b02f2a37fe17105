// Reading an app's reactive state inside its own effect would subscribe the effect to all that we read.

import { soon } from '../base/native-clock.js';

/** Thrown where a value cannot be read without running the app's code. */
export class IsLive extends Error {}

/** Asking costs a stack, so only an entry's first objects are asked. What a proxy holds is reached through it. */
const MOST_ASKED = 12;

/** The frames under which the browser asks `owner` for a property. A proxy's own code is among them. */
function framesOfAsking(owner: object): string | undefined {
  let frames: string | undefined;
  const getPrototypeOf = (): null => {
    frames = new Error().stack?.split('\n', 5).join();
    return null;
  };
  Reflect.get(owner, '__proto__', new Proxy({}, { getPrototypeOf }));
  return frames;
}

/** Those of the last plain object. They change with the caller, and with how the app formats stacks. */
let usualFrames: string | undefined | null = null;

/** No API tells a proxy. A question about a property that never changes subscribes to nothing that matters. */
function isProxy(value: object): boolean {
  const limit: unknown = Reflect.get(Error, 'stackTraceLimit');
  // A stack costs by its length.
  if (limit !== undefined) Reflect.set(Error, 'stackTraceLimit', 4);
  try {
    let own;
    // One line asks both, since a frame names its line.
    for (const owner of [value, {}]) {
      const frames = framesOfAsking(owner);
      if (owner === value) own = frames;
      else usualFrames = frames;
      if (own === usualFrames) return false;
    }
  } finally {
    if (limit !== undefined) Reflect.set(Error, 'stackTraceLimit', limit);
  }
  return Object.getPrototypeOf(value) !== null;
}

/** Vue's proxies and refs hand out what they stand for, untracked. */
interface OfVue {
  __v_isRef?: unknown;
  __v_isReactive?: unknown;
  __v_isReadonly?: unknown;
  __v_raw?: unknown;
  _value?: unknown;
}

/** For one entry, makes what gives the plain data behind a value, or throws `IsLive`. */
export function unwatching(): (value: unknown) => unknown {
  let asked = 0;
  return function unwatched(value): unknown {
    if (typeof value !== 'object' || !value) return value;
    const vue: OfVue = value;
    const raw = (vue.__v_isReactive === true || vue.__v_isReadonly === true) && vue.__v_raw;
    if (raw) return unwatched(raw);
    if (vue.__v_isRef === true && '_value' in value) return unwatched(vue._value);
    if (asked++ < MOST_ASKED && isProxy(value)) throw new IsLive();
    return value;
  };
}

/**
 * Calls `read` at once. If that meets live state, it is called again once the app's code has returned, when no effect
 * is running.
 */
export function readSafely(read: (isInApp: boolean) => void, recorder: { quietly(work: () => void): unknown }): void {
  try {
    read(true);
  } catch (error) {
    if (!(error instanceof IsLive)) throw error;
    soon(() => recorder.quietly(() => read(false)));
  }
}
