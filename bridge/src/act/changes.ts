// What an act changed, in few enough characters to be read after every act.

import { bodiesRead, graphqlErrorsOf } from '../inspect/exchange.js';
import type { Page } from '../page.js';
import { clip } from '../privacy/mask.js';
import { scrub } from '../privacy/redact.js';
import { buildError } from '../read/build-error.js';
import { headlineOf, withMappedStacks } from '../source/headline.js';
import type { Fields } from '../util.js';
import { pause } from '../watch/clock.js';
import type { NetworkEntry } from '../watch/network-entry.js';
import type { Watch } from '../watch/watch.js';
import { DomChanges } from './dom-changes.js';
import { changedPaths, type Fingerprint, fingerprintOf } from './store-changes.js';

const LONGEST = 3950;
/** The characters for each list. The DOM has all that they leave. */
const ROOM = { requests: 700, errors: 800, dialogs: 500, windows: 200, store: 300 };
const ROOM_FOR_OMITTED = 120;
const LONGEST_STACK = 2000;
const MOST_MAPPED = 8;
const BODY_PATIENCE = 100;

/** The changes that outlast a document. Errors still have their stacks. */
export type Events = Partial<Record<keyof typeof ROOM, unknown[]>>;

const sizeOf = (value: unknown): number => JSON.stringify(value).length;

function summaryOf(page: Page, entry: NetworkEntry): Fields {
  const { id, method, url, status, error, pending } = entry;
  const shortUrl = url.startsWith(`${location.origin}/`) ? url.slice(location.origin.length) : url;
  return {
    id,
    method,
    url: clip(shortUrl, 150),
    status: status || undefined,
    error: error && clip(error, 100),
    pending,
    graphqlErrors: graphqlErrorsOf(page, entry),
  };
}

const hasFailed = (item: unknown): boolean =>
  !!((item as Fields).error ?? (item as Fields).graphqlErrors) || Number((item as Fields).status) >= 400;

/** Leaves out the empty lists, cuts the long ones, and counts what was cut under `omitted`. */
export function fit(events: Events): Fields & { omitted?: Record<string, number> } {
  const fitted: Fields = {};
  const omitted: Record<string, number> = {};
  for (const [key, room] of Object.entries(ROOM)) {
    const given = events[key as keyof Events] ?? [];
    const items = key === 'errors' ? [...new Set((given as string[]).map(headlineOf))] : given;
    let left = room;
    const failuresFirst = [...items.keys()].sort((a, b) => Number(hasFailed(items[b])) - Number(hasFailed(items[a])));
    const kept = new Set(failuresFirst.filter((index) => (left -= sizeOf(items[index]) + 1) >= 0));
    if (kept.size) fitted[key] = items.filter((_, index) => kept.has(index));
    if (kept.size < items.length) omitted[key] = items.length - kept.size;
  }
  return Object.keys(omitted).length ? { ...fitted, omitted } : fitted;
}

export class Changes {
  readonly #page: Page;
  readonly #watch: Watch;
  readonly #earlier: Events;
  readonly #url?: string;
  readonly #consoleMark: number;
  readonly #networkMark: number;
  readonly #dom?: DomChanges;
  readonly #store?: Fingerprint;

  /** `earlier` is what happened in the documents before this one, where the act loaded it. */
  constructor(page: Page, watch: Watch, earlier?: { events: Events; leftAt: number }) {
    [this.#page, this.#watch, this.#earlier] = [page, watch, earlier?.events ?? {}];
    const { host, secrets } = page;
    this.#url = earlier ? undefined : location.href;
    this.#consoleMark =
      page.console.count -
      page.console.entries.filter(({ timestamp }) => timestamp >= (earlier?.leftAt ?? Infinity)).length;
    this.#networkMark = page.network.ring.count;
    if (host.allows('readDOM')) this.#dom = new DomChanges(watch.mutations, secrets.isPassword, !!earlier);
    if (host.allows('readStore') && !earlier) this.#store = fingerprintOf(host.store);
  }

  /** Notes what is on the page now, in case it is gone by the end. */
  look(): void {
    this.#dom?.look();
  }

  events(): Events {
    const { host, console, network } = this.#page;
    const { requests, dialogs, windows } = this.#watch;
    const errors = console.since(this.#consoleMark).filter(({ level }) => level === 'error');
    const failedLoads = network.ring
      .since(this.#networkMark)
      .filter((entry) => entry.isLoad && !requests.includes(entry));
    const mayDiagnose = host.allows('readDiagnostics');
    // An id means nothing in the next document.
    const earlierRequests = this.#earlier.requests?.map((request) => ({ ...(request as Fields), id: undefined })) ?? [];
    // That a dialog was answered is part of the act. What it said is part of the page.
    const told = (item: Fields, secret: string): Fields =>
      host.allows('readDOM') ? item : { ...item, [secret]: undefined };
    return {
      requests: mayDiagnose
        ? [...earlierRequests, ...[...requests, ...failedLoads].map((entry) => summaryOf(this.#page, entry))]
        : [],
      errors: mayDiagnose
        ? [...new Set([...(this.#earlier.errors ?? []), ...errors.map(({ message }) => clip(message, LONGEST_STACK))])]
        : [],
      dialogs: [...(this.#earlier.dialogs ?? []), ...dialogs.map((dialog) => told(dialog, 'message'))],
      windows: [...(this.#earlier.windows ?? []), ...windows.map((opened) => told(opened, 'url'))],
      store: this.#store && host.allows('readStore') ? changedPaths(this.#store, fingerprintOf(host.store)) : [],
    };
  }

  async report(): Promise<Fields> {
    await bodiesRead(this.#page, this.#watch.requests, () => pause(BODY_PATIENCE));
    const events = this.events();
    const mapped = (events.errors as string[]).map(async (error, index) =>
      index < MOST_MAPPED ? withMappedStacks(this.#page, error) : error,
    );
    events.errors = await Promise.all(mapped);
    const mayRead = this.#page.host.allows('readDOM');
    this.#page.secrets.search();
    const url = location.href === this.#url ? undefined : scrub(location.href, 300);
    const { omitted, ...lists } = fit(events);
    const others = { ...lists, buildError: mayRead ? buildError() : undefined };
    const dom = mayRead ? this.#dom?.report(LONGEST - sizeOf({ url, ...others }) - ROOM_FOR_OMITTED) : undefined;
    return {
      url,
      dom: dom?.text || undefined,
      ...others,
      omitted: dom?.omitted ? { dom: dom.omitted, ...omitted } : omitted,
    };
  }
}
