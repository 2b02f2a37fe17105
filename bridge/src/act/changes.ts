// What an act changed, in few enough characters to be read after every act.

import { clip } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import type { Fields } from '../base/util.js';
import { watchAftermath } from '../changes/aftermath.js';
import { DomChanges } from '../changes/dom-changes.js';
import { writeDom } from '../changes/dom-report.js';
import {
  countsOf,
  type Events,
  fit,
  type Omitted,
  shortened,
  sizeOf,
  summaryOf,
  withSourceLines,
} from '../changes/events.js';
import { takeHappenings } from '../changes/happenings.js';
import { changedPaths, type Fingerprint, fingerprintOf } from '../changes/store-changes.js';
import { type Omission, Visual } from '../changes/visual.js';
import { takeServerErrors } from '../edit/server-errors.js';
import { bodiesRead } from '../inspect/exchange.js';
import { urlNow } from '../page/clients.js';
import type { Call } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import { buildError } from '../read/build-error.js';
import { shownTo } from '../read/shown.js';
import { pause } from '../watch/clock.js';
import type { Download } from '../watch/downloads.js';
import type { Watch } from '../watch/watch.js';

const LONGEST = 3950;
const ROOM_FOR_OMITTED = 170;
const BODY_PATIENCE = 100;
const LONGEST_FILE_START = 300;
const TEXT_FILE = /^text\/|json|xml|csv|yaml/;

interface Setting {
  target?: Element;
  tellsOf?: Omission;
  /** Gives the first line of `visual`. */
  sight?: () => string | undefined;
  /** What happened in the documents before this one, where the act loaded it. */
  earlier?: { events: Events; omitted?: Omitted; leftAt: number; since?: number };
}

const describeDownload = ({ name, content }: Download): Fields => ({
  name: clip(name, 150),
  type: clip(content?.type ?? '', 60) || undefined,
  size: content?.size,
});

export class Changes {
  readonly #call: Call;
  readonly #watch: Watch;
  readonly #earlier: Events;
  readonly #omittedEarlier: Omitted;
  readonly #url?: string;
  readonly #title?: string;
  readonly #startedAt = clock.wallTime();
  /** When this document's part of the act began. */
  readonly #since: number;
  /** When the act began, which may be in an earlier document. */
  readonly since: number;
  readonly #errorMark: number;
  readonly #networkMark: number;
  readonly #dom?: DomChanges;
  readonly #visual?: Visual;
  readonly #sight?: Setting['sight'];
  readonly #store?: Fingerprint;

  constructor(call: Call, watch: Watch, { target, tellsOf, sight, earlier }: Setting) {
    [this.#call, this.#watch, this.#earlier] = [call, watch, earlier?.events ?? {}];
    this.#omittedEarlier = earlier?.omitted ?? {};
    this.#sight = sight;
    this.#since = earlier?.leftAt ?? this.#startedAt;
    this.since = earlier?.since ?? this.#since;
    const { host, secrets, errors, network } = call.page;
    if (!earlier) [this.#url, this.#title] = [location.href, document.title];
    this.#errorMark =
      errors.count - errors.entries.filter(({ timestamp }) => timestamp >= (earlier?.leftAt ?? Infinity)).length;
    this.#networkMark = network.ring.count;
    if (host.allows('readDOM')) {
      this.#dom = new DomChanges(watch.mutations, secrets.isPassword, !!earlier);
      if (!earlier) this.#visual = new Visual(watch, target, tellsOf);
    }
    if (host.allows('readStore') && !earlier) this.#store = fingerprintOf(host.store);
  }

  /** Notes what is on the page now, in case it is gone by the end. */
  look(): void {
    this.#dom?.look();
  }

  /** From here on they count as told, and are not in `meanwhile`. */
  events(): Events {
    const { page, client } = this.#call;
    const { host, network, secrets } = page;
    const { requests: own, dialogs, windows, downloads } = this.#watch;
    secrets.search();
    const errors = page.errors.since(this.#errorMark);
    const failedLoads = network.ring.since(this.#networkMark).filter((entry) => entry.isLoad && !own.includes(entry));
    const requests = [...own, ...failedLoads];
    for (const entry of [...errors, ...requests.filter(({ pending }) => !pending)]) client.told.add(entry);
    // Those that a flood has pushed out are counted here.
    if (this.#errorsLost()) client.errorMark = page.errors.count;
    if (location.href !== this.#url) client.url = urlNow();

    const unseen = takeHappenings(this.#call, this.#since, downloads());
    const mayDiagnose = host.allows('readDiagnostics');
    // An id means nothing in the next document.
    const earlierRequests = this.#earlier.requests?.map((request) => ({ ...(request as Fields), id: undefined })) ?? [];
    // That a dialog was answered is part of the act. What it said is part of the page.
    const told = (item: Fields, secret: string): Fields =>
      host.allows('readDOM') ? item : { ...item, [secret]: undefined };
    return {
      requests: mayDiagnose ? [...earlierRequests, ...requests.map((entry) => summaryOf(page, entry))] : [],
      errors: mayDiagnose
        ? [...new Set([...(this.#earlier.errors ?? []), ...errors.map(({ message }) => shortened(message))])]
        : [],
      dialogs: [
        ...(this.#earlier.dialogs ?? []),
        ...dialogs.map((dialog) => told(dialog, 'message')),
        ...unseen.dialogs,
      ],
      windows: [...(this.#earlier.windows ?? []), ...windows.map((opened) => told(opened, 'url'))],
      downloads: [...(this.#earlier.downloads ?? []), ...unseen.downloads, ...downloads().map(describeDownload)],
      store: this.#store && host.allows('readStore') ? changedPaths(this.#store, fingerprintOf(host.store)) : [],
    };
  }

  #errorsLost(): number {
    const { errors, host } = this.#call.page;
    return host.allows('readDiagnostics') ? Math.max(0, errors.count - this.#errorMark - errors.entries.length) : 0;
  }

  async #withFileStarts(described: unknown[] = []): Promise<unknown[]> {
    if (!this.#call.page.host.allows('readBodies')) return described;
    const own = this.#watch.downloads().map(async (download) => {
      const { content } = download;
      // Far more than is shown, so that no secret is cut in half before it is masked.
      const start = content && TEXT_FILE.test(content.type) && (await content.slice(0, 65_536).text());
      return { ...describeDownload(download), text: start ? scrub(start, LONGEST_FILE_START) : undefined };
    });
    return [...described.slice(0, described.length - own.length), ...(await Promise.all(own))];
  }

  /** Only an act that has asked the server for something can have made it fail. */
  async #serverErrors(): Promise<string[]> {
    const { requests } = this.#watch;
    const isNewPage = this.#url === undefined;
    if (!requests.length && !isNewPage) return [];
    const [loaded] = isNewPage ? (performance.getEntriesByType('navigation') as PerformanceNavigationTiming[]) : [];
    const statuses = [loaded?.responseStatus ?? 0, ...requests.map(({ status }) => status)];
    return takeServerErrors(this.#call, this.since, Math.max(...statuses) >= 500);
  }

  async report(): Promise<Fields> {
    const { page, client } = this.#call;
    await bodiesRead(page, this.#watch.requests, () => pause(BODY_PATIENCE));
    const serverErrors = await this.#serverErrors();
    const [events, errorsLost]: [Events, number] = [{ ...this.events(), serverErrors }, this.#errorsLost()];
    events.errors = await withSourceLines(page, events.errors as string[], this.#startedAt);
    events.downloads = await this.#withFileStarts(events.downloads);
    const mayRead = page.host.allows('readDOM');
    page.secrets.search();
    const url = location.href === this.#url ? undefined : (client.url = urlNow());
    const title = mayRead && document.title !== (this.#title ?? '') ? scrub(document.title, 150) : undefined;
    const lost = { ...this.#omittedEarlier, errors: errorsLost + (this.#omittedEarlier.errors ?? 0) };
    const { omitted, ...lists } = fit(events, undefined, lost);
    const comparison = mayRead ? this.#dom?.compare() : undefined;
    const visual = comparison && this.#visual?.report(comparison);
    const others = {
      visual: [this.#sight?.(), visual?.text].filter(Boolean).join('\n') || undefined,
      ...lists,
      buildError: mayRead ? buildError() : undefined,
    };
    const room = LONGEST - sizeOf({ url, title, ...others }) - ROOM_FOR_OMITTED;
    const dom = comparison && writeDom(comparison, room, shownTo(client));
    if (dom) shownTo(client).keep(dom.sightings);
    if (this.#dom && mayRead) watchAftermath(this.#call, this.#dom, this.#watch.passOnMutations());
    return {
      url,
      title,
      dom: dom?.text || undefined,
      ...others,
      omitted: countsOf({ dom: dom?.omitted, visual: visual?.omitted, ...omitted }),
    };
  }
}
