// What an app does to its elements that cannot be read from them later.

import { patch } from '../base/patch.js';

const OF_POINTER = /^(click|dblclick|contextmenu|mousedown|pointerdown|drop)$/;
const MOST_CLOSE_WATCHERS = 50;

export interface Listener {
  type: string;
  callback: unknown;
  signal?: AbortSignal;
}

export interface Wiring {
  listeners: WeakMap<object, Listener[]>;
  internals: WeakMap<object, ElementInternals>;
  /** The newest last. A real Escape reaches them with no event that a script could send. */
  closeWatchers: WeakRef<EventTarget>[];
}

/** Notes the pointer's listeners and the `ElementInternals` of each element, and each `CloseWatcher`, until `stop`. */
export function captureWiring(stop: AbortSignal): Wiring {
  const wiring: Wiring = { listeners: new WeakMap(), internals: new WeakMap(), closeWatchers: [] };
  for (const method of ['addEventListener', 'removeEventListener'] as const) {
    patch(EventTarget.prototype, method, stop, (proceed, [type, callback, options], self) => {
      proceed();
      if (typeof type !== 'string' || !OF_POINTER.test(type) || !(self instanceof Element)) return;
      const { capture = options === true, signal } = Object(options) as AddEventListenerOptions;
      // One that captures only watches what is done to others.
      if (capture || !callback) return;
      const others = (wiring.listeners.get(self) ?? []).filter(
        (one) => !one.signal?.aborted && (one.type !== type || one.callback !== callback),
      );
      wiring.listeners.set(self, method === 'addEventListener' ? [...others, { type, callback, signal }] : others);
    });
  }
  patch(HTMLElement.prototype, 'attachInternals', stop, (proceed, _args, self) => {
    const internals = proceed() as ElementInternals;
    wiring.internals.set(self as object, internals);
    return internals;
  });
  patch(window as { CloseWatcher?: unknown }, 'CloseWatcher', stop, (proceed) => {
    const watcher = proceed() as EventTarget;
    if (wiring.closeWatchers.push(new WeakRef(watcher)) > MOST_CLOSE_WATCHERS) wiring.closeWatchers.shift();
    return watcher;
  });
  return wiring;
}
