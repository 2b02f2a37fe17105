import { type Host, STATUS_EVENT } from '../host/host.js';
import { clip } from '../privacy/mask.js';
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
    ring.record(() => ({ name: clip(name, 200), data: toEntry(data), timestamp, source: clip(appName, 200) }));
  });
  stop.addEventListener('abort', unsubscribe);
  return ring.entries;
}
