import { clip } from '../base/mask.js';
import { type Host, STATUS_EVENT } from '../host/host.js';
import { readSafely } from '../privacy/live.js';
import { toEntry } from '../privacy/serialize.js';
import { Ring } from './ring.js';

export interface EventEntry {
  name: string;
  data: unknown;
  timestamp: number;
  source: string;
}

/** Records the host's events, as they were when emitted, until `stop`. */
export function captureEvents(host: Host, stop: AbortSignal): EventEntry[] {
  const ring = new Ring<EventEntry>(200);
  const unsubscribe = host.onEvent(({ name, data, timestamp, appName }) => {
    if (name === STATUS_EVENT) return;
    ring.record(() => {
      const entry: EventEntry = { name: clip(name, 200), data: '[Unreadable]', timestamp, source: clip(appName, 200) };
      // A copy, since a part of a longer text would keep all of that alive.
      readSafely((isInApp) => (entry.data = structuredClone(toEntry(data, { isInApp }))), ring);
      return entry;
    });
  });
  stop.addEventListener('abort', unsubscribe);
  return ring.entries;
}
