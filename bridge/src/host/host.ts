import type { ExecuteOptions, Outcome, Permission, Store, Tool, Unsubscribe, WuEvent } from '../types.js';
import type { Audience } from './bus.js';

export const STATUS_EVENT = 'wu:mcp:status';
/** The source of the events that the bridge emits. */
export const BRIDGE_NAME = 'wu-mcp-bridge';

export interface AppState {
  name: string;
  mounted: boolean;
  container?: Element;
  /** The container as a caller would name it. */
  selector?: string;
}

export interface RunOptions extends ExecuteOptions {
  /** Awaited after the user's consent, since the app's dialog may have held the page for long. */
  mayStart?: () => Promise<void>;
}

/** What the bridge needs from an app. Our own `wu` is one, and a WU framework instance is wrapped into one. */
export interface Host {
  framework: string;
  store: Store;
  /** False where it is known that the app would not notice a write to this path. */
  isRead(path: string): boolean;
  /** False for the bridge's own store, as long as the app has never read it. */
  hasAppStore(): boolean;
  allows(flag: Permission): boolean;
  tools(): Tool[];
  /** Tells of a change to the actions or the permissions. `listener` may be called when there is none. */
  onChange(listener: () => void): Unsubscribe;
  execute(name: string, params: object, options: RunOptions): Promise<Outcome>;
  /** Whether an action is waiting for the user's consent, as far as the host tells. */
  awaitsConsent(): boolean;
  /** Throws if the event is refused. */
  emit(event: string, data: unknown): Audience;
  onEvent(listener: (event: WuEvent) => void): Unsubscribe;
  apps(): AppState[];
  mount(name: string, container?: { selector: string; element: Element }): Promise<void>;
  unmount(name: string): Promise<void>;
}

export function findApp(host: Host, name: string): AppState {
  const apps = host.apps();
  const app = apps.find((candidate) => candidate.name === name);
  if (app) return app;
  throw new Error(`App "${name}" is not defined. Defined: ${apps.map((known) => known.name).join(', ') || 'none'}`);
}
