import { clock } from '../base/native-clock.js';
import { scrub } from '../privacy/redact.js';
import type { NetworkEntry } from './network-entry.js';
import type { Ring } from './ring.js';

/** Lists the scripts, styles and images that fail to load, until `stop`. */
export function captureFailedLoads(ring: Ring<NetworkEntry>, stop: AbortSignal): void {
  function note(type: string, address: string, status: number): void {
    const url = scrub(address, 2000);
    const timestamp = clock.wallTime();
    // One failure may be told twice: by its element, and with its status by the browser's timings.
    const twin = ring.entries.findLast(
      (entry) => entry.isLoad && entry.url === url && timestamp - entry.timestamp < 1000,
    );
    if (twin) twin.status ||= status;
    else
      ring.record(() => ({
        id: ring.count + 1,
        type,
        method: 'GET',
        url,
        status,
        error: 'failed to load',
        timestamp,
        isLoad: true,
      }));
  }
  // The timings also have what failed before we came, and the module that an entry's import failed on.
  const observer = new PerformanceObserver((list) => {
    for (const { initiatorType, name, responseStatus } of list.getEntries() as PerformanceResourceTiming[]) {
      if (responseStatus >= 400 && /^(script|link|css|img)$/.test(initiatorType))
        note(initiatorType, name, responseStatus);
    }
  });
  observer.observe({ type: 'resource', buffered: true });
  stop.addEventListener('abort', () => observer.disconnect());
  const onError = ({ target }: Event): void => {
    const { localName, src, href } = target as HTMLImageElement & HTMLLinkElement;
    if (localName && (src || href)) note(localName, src || href, 0);
  };
  addEventListener('error', onError, { capture: true, signal: stop });
}
