import { ON_OWN_STORE, shared } from './base/shared.js';
import { bridgeOver } from './bridge.js';
import { createAi } from './host/ai.js';
import { createApps } from './host/apps.js';
import { createBus } from './host/bus.js';
import { BRIDGE_NAME, type Host } from './host/host.js';
import { createStore } from './host/store.js';
import type { StoreAdapter, Wu } from './types.js';

/** A separate instance, with its own actions and link. `store` puts the app's own state behind `wu.store`. */
export function createWu<State>(options: { store?: StoreAdapter<State> } = {}): Wu {
  const bus = createBus();
  const state = createStore();
  if (options.store) state.attach(options.store);
  const apps = createApps();
  const toolListeners = new Set<() => void>();
  const { ai, awaitsConsent } = createAi(state.store, bus, () => toolListeners.forEach((listener) => listener()));

  const host: Host = {
    framework: BRIDGE_NAME,
    store: state.unwatched,
    isRead: state.isRead,
    hasAppStore: state.hasAppStore,
    awaitsConsent,
    allows: (flag) => ai.permissions.check(flag),
    tools: () => ai.tools(),
    onChange(listener) {
      toolListeners.add(listener);
      return () => void toolListeners.delete(listener);
    },
    execute: (name, params, call) => ai.execute(name, params, call),
    emit: (event, data) => bus.emit(event, data, BRIDGE_NAME),
    onEvent: bus.tap,
    apps: apps.list,
    mount: (name, container) => apps.mount(name, container?.element),
    unmount: apps.unmount,
  };
  const mcp = bridgeOver(() => host);
  if (options.store) shared[ON_OWN_STORE]?.(mcp);

  return {
    mcp,
    ai,
    aiReady: () => Promise.resolve(ai),
    store: state.store,
    attachStore: state.attach,
    on: bus.on,
    emit: (event, data, source) => void bus.emit(event, data, source?.appName),
    define: apps.define,
    mount: apps.mount,
    unmount: apps.unmount,
    async destroy() {
      mcp.disconnect();
      ai.destroy();
      try {
        await apps.release();
      } finally {
        bus.clear();
        state.release();
      }
    },
  };
}
