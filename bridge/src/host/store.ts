import { callApp, type Fields, wildcard } from '../base/util.js';
import type { Store, StoreAdapter, Unsubscribe } from '../types.js';
import type { Host } from './host.js';

interface Watcher {
  path: string;
  listener: (value: unknown, path: string) => void;
  /** Set where the path has a `*`. */
  pattern?: RegExp;
  last: unknown;
}

/** A dotted path's segments. None may lead to a prototype. */
function segmentsOf(path: string): string[] {
  const segments = path ? path.split('.') : [];
  const forbidden = segments.find((segment) => /^(__proto__|constructor|prototype|)$/.test(segment));
  if (forbidden !== undefined) throw new Error(`A store path cannot have the segment "${forbidden}"`);
  return segments;
}

/** `items[0].name` is how people write `items.0.name`. Throws on a path that leads to a prototype. */
export const storePath = (path: string): string => segmentsOf(path.trim().replace(/\[(\d+)\]/g, '.$1')).join('.');

function child(parent: unknown, key: string): unknown {
  if (parent instanceof Map) return parent.get(key);
  const value = (parent as Fields | undefined)?.[key];
  return typeof value === 'function' && !Object.hasOwn(parent as object, key) ? undefined : value;
}

/** A copy with one value replaced: Redux, Zustand and React all see a change by identity. */
function withValue(parent: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const next = withValue(child(parent, key), rest, value);
  if (parent instanceof Map) return new Map(parent).set(key, next);
  if (Array.isArray(parent)) {
    if (!/^\d+$/.test(key) || Number(key) > parent.length) {
      throw new Error(`"${key}" is no place in an array of ${parent.length}: use 0 to ${parent.length}`);
    }
    return Object.assign([...(parent as unknown[])], { [Number(key)]: next });
  }
  if (typeof parent !== 'object' || !parent) return { [key]: next };
  const prototype: unknown = Object.getPrototypeOf(parent);
  if (prototype && Object.getPrototypeOf(prototype)) {
    throw new Error(`Cannot set "${key}" inside an instance of a class: replace it, or use an action`);
  }
  return { ...parent, [key]: next };
}

function memoryAdapter(): StoreAdapter {
  let state: unknown = {};
  return { getState: () => state, setState: (next: unknown) => (state = next) };
}

interface State extends Pick<Host, 'isRead' | 'hasAppStore'> {
  store: Store;
  /** The same store for the bridge, whose reading is no sign that the app uses it. */
  unwatched: Store;
  attach: (store: StoreAdapter) => void;
  release(): void;
}

/** An app that makes up paths without end is taken to read them all. */
const MOST_KEYS_NOTED = 1000;

export function createStore(): State {
  let adapter = memoryAdapter();
  let isAttached = false;
  const watchers = new Set<Watcher>();
  let unsubscribe: Unsubscribe | undefined;

  const get = (path = ''): unknown => segmentsOf(path).reduce<unknown>(child, adapter.getState());

  function notifyChanged(): void {
    for (const watcher of [...watchers]) {
      if (watcher.pattern) continue;
      const value = get(watcher.path);
      if (Object.is(value, watcher.last)) continue;
      watcher.last = value;
      callApp(() => watcher.listener(value, watcher.path));
    }
  }

  function set(path: string, value: unknown): void {
    if (!adapter.setState) throw new Error('The store is read-only: its adapter has no setState');
    adapter.setState(withValue(adapter.getState(), segmentsOf(path), value));
    notifyChanged();
    for (const { pattern, listener } of [...watchers]) {
      if (pattern?.test(path)) callApp(() => listener({ path, value }, path));
    }
  }

  function release(): void {
    watchers.clear();
    unsubscribe?.();
    unsubscribe = undefined;
  }

  function on(path: string, listener: Watcher['listener']): Unsubscribe {
    const pattern = path.includes('*') ? wildcard(path, path === '*' ? '.*' : '[^.]+') : undefined;
    const watcher = { path, listener, pattern, last: get(path) };
    watchers.add(watcher);
    unsubscribe ??= adapter.subscribe?.(notifyChanged);
    return () => {
      if (watchers.delete(watcher) && !watchers.size) release();
    };
  }

  function attach(store: StoreAdapter): void {
    if (typeof store?.getState !== 'function') {
      throw new TypeError('`store` needs getState(), and may have setState(next) and subscribe(listener)');
    }
    unsubscribe?.();
    adapter = store;
    isAttached = true;
    unsubscribe = watchers.size ? adapter.subscribe?.(notifyChanged) : undefined;
    notifyChanged();
  }

  const keysRead = new Set<string>();
  const keyOf = (path: string): string => path.replace(/\..*/s, '');
  function noteRead(path: string): string {
    keysRead.add(path.includes('*') || keysRead.size > MOST_KEYS_NOTED ? '' : keyOf(path));
    return path;
  }

  return {
    store: { get: (path) => get(noteRead(path || '')), set, on: (path, listener) => on(noteRead(path), listener) },
    unwatched: { get, set, on },
    isRead: (path) => keysRead.has('') || keysRead.has(keyOf(path)) || (isAttached && get(path) !== undefined),
    hasAppStore: () => isAttached || keysRead.size > 0,
    attach,
    release,
  };
}
