import { repeat } from './base/native-clock.js';
import { bridgeOver } from './bridge.js';
import { BRIDGE_NAME, type Host } from './host/host.js';
import type { AppData, Bridge, Outcome, Store, Tool, Unsubscribe, WuEvent } from './types.js';

// WU does not announce a new action, so its list is compared now and then.
const TOOLS_POLL = 500;

interface FrameworkAi {
  permissions: { check(flag: string): boolean };
  tools(): Tool[];
  execute(name: string, params: AppData): Promise<Outcome>;
}

/** The part of the WU framework's public API that `createBridge` uses. */
export interface WuFramework {
  ai?: FrameworkAi;
  aiReady?(): Promise<FrameworkAi>;
  store: Store;
  eventBus: {
    on(event: string, listener: (event: WuEvent) => void): Unsubscribe;
    emit(event: string, data: unknown, options: { appName: string }): unknown;
  };
  getStats(): { apps: string[] };
  getAppInfo(name: string): { mounted?: { hostContainer?: Element; containerSelector?: string } } | null | undefined;
  mount(name: string, container: string): unknown;
  unmount(name: string, options: { force: boolean }): unknown;
}

async function hostOf(wu: WuFramework): Promise<Host> {
  const ai = (await wu.aiReady?.()) ?? wu.ai;
  if (!ai || !wu.eventBus) throw new TypeError('createBridge needs an instance of the WU framework');
  // The first use makes WU wrap fetch and the console for good. Ours must go on top, to come off again.
  ai.tools();
  return {
    framework: 'wu-framework',
    store: wu.store,
    isRead: () => true,
    hasAppStore: () => true,
    awaitsConsent: () => false,
    allows: (flag) => ai.permissions.check(flag),
    tools: () => ai.tools(),
    onChange: (listener) => repeat(listener, TOOLS_POLL),
    execute: (name, params) => ai.execute(name, params),
    emit(event, data) {
      if (wu.eventBus.emit(event, data, { appName: BRIDGE_NAME }) !== false) return 'own';
      throw new Error(`WU's event bus refused "${event}" from ${BRIDGE_NAME}: it is in strict mode`);
    },
    onEvent: (listener) => wu.eventBus.on('*', listener),
    apps: () =>
      wu.getStats().apps.map((name) => {
        const mounted = wu.getAppInfo(name)?.mounted;
        return { name, mounted: !!mounted, container: mounted?.hostContainer, selector: mounted?.containerSelector };
      }),
    async mount(name, container) {
      if (!container) throw new Error(`App "${name}" needs a container`);
      // WU takes only a selector, and a ref is not one.
      const { id } = container.element;
      await wu.mount(name, id ? `#${CSS.escape(id)}` : container.selector);
    },
    async unmount(name) {
      // Without `force`, WU returns first and unmounts later.
      await wu.unmount(name, { force: true });
    },
  };
}

/** `connect`, `disconnect` and `isConnected` over a WU framework instance, in place of its own `wu.mcp`. */
export function createBridge(wu: WuFramework): Bridge {
  return bridgeOver(() => hostOf(wu));
}
