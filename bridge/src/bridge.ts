import { allOrNone } from './base/patch.js';
import { callApp } from './base/util.js';
import { type Host, STATUS_EVENT } from './host/host.js';
import { keepLinked } from './link/link.js';
import { openPage, type Page } from './page/page.js';
import { loadEarlyIfNeeded } from './tools/later.js';
import type { Bridge, ConnectOptions, Status } from './types.js';
import { checkTarget } from './wire/target.js';

/** It starts with `capture` or with `connect`. */
interface Connection {
  stop: AbortController;
  page: Page | Promise<Page | undefined>;
  isDialing?: boolean;
  connected?: boolean;
  report?: (status: Status) => void;
}

function announce(host: Host, { onStatus }: ConnectOptions, status: Status): void {
  if (onStatus) callApp(() => onStatus(status));
  else if (status.error) console.error(`[wu-mcp-bridge] ${status.error.message}`);
  try {
    host.emit(STATUS_EVENT, status);
  } catch {
    // WU's strict mode keeps `wu:` events to itself.
  }
}

/** The `wu.mcp` methods. All that a connection sets up hangs on one signal, which ends it. */
export function bridgeOver(getHost: () => Host | Promise<Host>): Bridge {
  let current: Connection | undefined;

  function end(status: Status): void {
    const ended = current;
    current = undefined;
    ended?.stop.abort();
    ended?.report?.(status);
  }

  function open(): Connection {
    const stop = new AbortController();
    const host = getHost();
    // Our own host is ready at once, so what the app logs on its very next line is captured.
    const openOn = (ready: Host): Page => allOrNone(stop, (signal) => loadEarlyIfNeeded(openPage(ready, signal)));
    const page =
      host instanceof Promise ? host.then((ready) => (stop.signal.aborted ? undefined : openOn(ready))) : openOn(host);
    return { stop, page };
  }

  return {
    capture() {
      const mine = typeof document === 'undefined' ? undefined : (current ??= open());
      return () => void (current === mine && !mine?.isDialing && end({ state: 'disconnected' }));
    },
    async connect(url = 'ws://localhost:19100', options = {}) {
      if (current?.isDialing) return;
      const target = checkTarget(url, options);
      const mine = (current ??= open());
      mine.isDialing = true;
      const { signal } = mine.stop;
      try {
        const page = mine.page instanceof Promise ? await mine.page : mine.page;
        if (!page || signal.aborted) return;
        page.secrets.setToken(target.token);
        mine.report = (status) => announce(page.host, options, status);
        keepLinked(target, page, signal, (status) => {
          page.isLinked = mine.connected = status.state === 'connected';
          if (status.state === 'failed') end(status);
          else mine.report?.(status);
        });
      } catch (error) {
        if (current === mine) end({ state: 'disconnected' });
        throw error;
      }
    },
    disconnect: () => end({ state: 'disconnected' }),
    isConnected: () => current?.connected ?? false,
  };
}
