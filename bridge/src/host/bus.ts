import { callApp, wildcard } from '../base/util.js';
import type { Unsubscribe, WuEvent } from '../types.js';

/** Who listened: someone for this event, only someone for all events, or nobody. */
export type Audience = 'own' | 'catch-all' | 'none';

export interface Bus {
  on: (pattern: string, listener: (event: WuEvent) => void) => Unsubscribe;
  /** For the bridge's own record of all events. It does not count as someone who listens. */
  tap: (listener: (event: WuEvent) => void) => Unsubscribe;
  emit: (name: string, data?: unknown, appName?: string) => Audience;
  clear(): void;
}

export function createBus(): Bus {
  const subscriptions = new Set<{ audience: Audience; names: RegExp; listener: (event: WuEvent) => void }>();
  function subscribe(pattern: string, listener: (event: WuEvent) => void, audience: Audience): Unsubscribe {
    const subscription = { audience, names: wildcard(pattern, '.*'), listener };
    subscriptions.add(subscription);
    return () => void subscriptions.delete(subscription);
  }
  return {
    on: (pattern, listener) => subscribe(pattern, listener, pattern === '*' ? 'catch-all' : 'own'),
    tap: (listener) => subscribe('*', listener, 'none'),
    emit(name, data, appName = 'unknown') {
      const event = { name, data, timestamp: Date.now(), appName };
      const matching = [...subscriptions].filter(({ names }) => names.test(name));
      for (const { listener } of matching) callApp(() => listener(event));
      const audiences = matching.map(({ audience }) => audience);
      return (['own', 'catch-all'] as const).find((one) => audiences.includes(one)) ?? 'none';
    },
    clear: () => subscriptions.clear(),
  };
}
