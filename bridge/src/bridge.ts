import { type Host, STATUS_EVENT } from './host/host.js';
import { keepLinked } from './link/link.js';
import { checkTarget } from './link/target.js';
import { openPage } from './page.js';
import type { Bridge, ConnectOptions, Status } from './types.js';
import { callApp } from './util.js';

interface Connection {
  stop: AbortController;
  connected: boolean;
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

/** The three `wu.mcp` methods. All that a connection sets up hangs on one signal, which ends it. */
export function bridgeOver(getHost: () => Host | Promise<Host>): Bridge {
  let current: Connection | undefined;

  function end(status: Status): void {
    const ended = current;
    current = undefined;
    ended?.stop.abort();
    ended?.report?.(status);
  }

  return {
    async connect(url = 'ws://localhost:19100', options = {}) {
      if (current) return;
      const target = checkTarget(url, options);
      const mine: Connection = (current = { stop: new AbortController(), connected: false });
      const { signal } = mine.stop;
      try {
        // Our own host is ready at once, so what the app logs on its very next line is captured.
        const pending = getHost();
        const host = pending instanceof Promise ? await pending : pending;
        if (signal.aborted) return;
        mine.report = (status) => announce(host, options, status);
        keepLinked(target, openPage(host, target.token, signal), signal, (status) => {
          mine.connected = status.state === 'connected';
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
