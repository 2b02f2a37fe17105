import { type Clock, clock } from '../base/native-clock.js';
import { BUNDLER, shared } from '../base/shared.js';
import { START_UP } from '../base/waiting.js';
import { captureConsole, type ConsoleEntry } from '../capture/console.js';
import { captureEvents, type EventEntry } from '../capture/events.js';
import { captureHotSocket, type HotSocket } from '../capture/hot-socket.js';
import { captureNetwork, type Network } from '../capture/network.js';
import type { Ring } from '../capture/ring.js';
import { captureWiring, type Wiring } from '../capture/wiring.js';
import { type Catalog, openCatalog } from '../host/catalog.js';
import type { Host } from '../host/host.js';
import { type Secrets, watchSecrets } from '../privacy/secrets.js';
import type { ActionContext } from '../types.js';

/** All that commands work on. It lasts from `capture` or `connect` to `disconnect`, over any number of sockets. */
export interface Page {
  host: Host;
  catalog: Catalog;
  secrets: Secrets;
  console: Ring<ConsoleEntry>;
  /** The console's errors again, so that a flood of other lines does not push them out. */
  errors: Ring<ConsoleEntry>;
  network: Network;
  wiring: Wiring;
  /** Only under Next. */
  hotSocket?: HotSocket;
  clock: Clock;
  clients: Map<string, Client>;
  events: EventEntry[];
  /** Whether it is logged in to a relay. */
  isLinked?: boolean;
  /** When an agent's last command came. */
  usedAt?: number;
  /** How many actions a relay has started that have not ended. */
  actionsRunning: number;
  /** When the document began to load another as it started, before any command could watch for that. */
  redirectedAt?: number;
  /** It repeats `pagehide`, before the link closes on that. A later listener on the window could send nothing. */
  lifecycle: EventTarget;
  stop: AbortSignal;
}

/** What one client of the relay has been told. */
export interface Client {
  tag: string;
  /** As at its last answer. */
  url: string;
  /** How many errors there had been when it was last told of them, and how many requests when it came. */
  errorMark: number;
  requestMark: number;
  /** The errors and the failed requests that a result has shown it. */
  told: WeakSet<object>;
  hasActed?: boolean;
}

/** One command being run. */
export interface Call extends Pick<ActionContext, 'signal' | 'progress'> {
  page: Page;
  client: Client;
  /** Whether the caller is in the agent profile, where acts wait, settle and report changes. */
  isAgent: boolean;
  maxPayload: number;
  /**
   * Awaited right before the app is changed; it throws if the caller has given up. A command that changes nothing passes
   * `false`, and only keeps its place behind those that do.
   */
  mayStart(this: void, changes?: boolean): Promise<void>;
}

export function openPage(host: Host, stop: AbortSignal): Page {
  const page: Page = {
    host,
    catalog: openCatalog(host, stop),
    secrets: watchSecrets(stop),
    ...captureConsole(stop),
    network: captureNetwork(host, stop),
    wiring: captureWiring(stop),
    hotSocket: shared[BUNDLER] === 'next' ? captureHotSocket(stop) : undefined,
    clock,
    clients: new Map(),
    events: captureEvents(host, stop),
    actionsRunning: 0,
    lifecycle: new EventTarget(),
    stop,
  };
  addEventListener('pagehide', ({ type }) => page.lifecycle.dispatchEvent(new Event(type)), { signal: stop });
  // Only for a while, since a browser may keep a page with this listener out of its back/forward cache.
  const whileStarting = { signal: AbortSignal.any([stop, AbortSignal.timeout(START_UP)]) };
  addEventListener('beforeunload', () => (page.redirectedAt = clock.wallTime()), whileStarting);
  return page;
}
