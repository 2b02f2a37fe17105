import { documentStart } from '../base/waiting.js';

const MOST_KEPT = 20_000;
/** The bridge fetches scripts too, for their maps. */
const ONLY_READ = /^(fetch|xmlhttprequest|beacon)$/;

/** When the page last began to load each of its files. The browser's own list ends at 250. */
export class LoadedFiles {
  readonly #times = new Map<string, number>();
  readonly #observer = new PerformanceObserver((list) => this.#take(list.getEntries()));
  /** Told of each file once. */
  onFile?: (url: string) => void;

  constructor(stop: AbortSignal) {
    this.#observer.observe({ type: 'resource', buffered: true });
    stop.addEventListener('abort', () => this.#observer.disconnect());
  }

  /** By URL, with no query. */
  all(): ReadonlyMap<string, number> {
    this.#take(this.#observer.takeRecords());
    return this.#times;
  }

  #take(entries: PerformanceEntry[]): void {
    const start = documentStart();
    for (const { name, startTime, initiatorType } of entries as PerformanceResourceTiming[]) {
      const url = name.replace(/[?#].*/s, '');
      const known = this.#times.get(url);
      if (ONLY_READ.test(initiatorType) || (!known && this.#times.size >= MOST_KEPT)) continue;
      this.#times.set(url, Math.max(known ?? 0, start + startTime));
      if (!known) this.onFile?.(url);
    }
  }
}
