// All that a page keeps about edits: its link to the bundler, and its looks from before the last updates.

import { carryOver, takeOver } from '../base/carry-over.js';
import type { Save } from '../base/dev-news.js';
import { clock } from '../base/native-clock.js';
import { BUNDLER, NEWS_URL, shared } from '../base/shared.js';
import { documentStart } from '../base/waiting.js';
import { endAftermaths } from '../changes/aftermath.js';
import type { Client, Page } from '../page/page.js';
import { DevServer } from './dev-server.js';
import { LoadedFiles } from './loaded-files.js';
import { type Look, takeLook } from './look.js';
import { NextLink } from './next.js';
import type { HotLink } from './standing.js';
import { ViteLink } from './vite.js';

const MOST_LOOKS = 9;
/** For how many clients marks are kept, and for how many across a reload. */
const MOST_MARKS = 64;
const MOST_MARKS_CARRIED = 8;
/** Saves that come this close together belong to one piece of work. */
const LONGEST_SERIES = 60_000;
/** In characters. The tab's storage is the app's too. */
const LARGEST_CARRIED = 500_000;
const MEMORY = 'edits';
const LINKS = { vite: ViteLink, next: NextLink };

/** Up to when a client has been told of saves, and of the server's errors. */
export interface Marks {
  saves: number;
  errors: number;
}

/** What outlasts a reload. */
interface Carried {
  looks: Look[];
  marks: [tag: string, marks: Marks][];
}

export class Edits {
  readonly server: DevServer;
  /** Absent where the dev server does not tell of its updates. */
  readonly link?: HotLink;
  readonly #page: Page;
  readonly #marks: Map<string, Marks>;
  #looks: Look[];

  constructor(page: Page, url: string) {
    const { looks = [], marks = [] } = takeOver<Carried>(MEMORY) ?? {};
    [this.#page, this.server, this.#looks, this.#marks] = [page, new DevServer(page, url), looks, new Map(marks)];
    // An update costs nothing until there is somebody to tell. An agent in a shell has no relay between its calls.
    const onBefore = (): void => void ((page.isLinked || this.#marks.size) && this.look());
    const files = new LoadedFiles(page.stop);
    const Link = shared[BUNDLER] && LINKS[shared[BUNDLER]];
    this.link = Link && new Link(page, files, onBefore);
    page.lifecycle.addEventListener('pagehide', () => this.#carryOver(), { signal: page.stop });
  }

  look(): void {
    if (!this.#page.host.allows('readDOM')) return;
    // A listener of ours must not break the update.
    this.#page.errors.quietly(() => {
      // What the update changes is no late effect of the last act.
      endAftermaths();
      this.#looks = [...this.#looks.slice(1 - MOST_LOOKS), takeLook(this.#page).look];
    });
  }

  /** The look from before this save, and before the others of which the client has yet to be told. */
  lookBefore({ changedAt }: Save, appliedAt: number, client: Client): Look | undefined {
    const inTime = this.#looks.filter(({ at }) => at <= appliedAt);
    const own = inTime.find(({ at }) => at >= changedAt - 1);
    const since = Math.max(this.marksOf(client).saves, changedAt - LONGEST_SERIES);
    return own && (inTime.find(({ at, url }) => at > since && at <= own.at && url === own.url) ?? own);
  }

  marksOf({ tag }: Client): Marks {
    const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    const now = clock.wallTime();
    // Even a new client wants to know why this document is an error.
    const marks = this.#marks.get(tag) ?? {
      saves: now,
      errors: Number(navigation?.responseStatus) >= 500 ? documentStart() : now,
    };
    this.#marks.delete(tag);
    this.#marks.set(tag, marks);
    if (this.#marks.size > MOST_MARKS) this.#marks.delete(this.#marks.keys().next().value as string);
    return marks;
  }

  #carryOver(): void {
    const recent = this.#looks.filter(({ at }) => at > clock.wallTime() - LONGEST_SERIES);
    const carried: Carried = { looks: recent, marks: [...this.#marks].slice(-MOST_MARKS_CARRIED) };
    while (carried.looks.length && JSON.stringify(carried).length > LARGEST_CARRIED) carried.looks.shift();
    if (carried.looks.length || carried.marks.length) carryOver(MEMORY, carried);
  }
}

const all = new WeakMap<Page, Edits>();

/** Gives nothing where the page has no dev server of ours that builds it. */
export function editsOf(page: Page): Edits | undefined {
  const url = shared[NEWS_URL];
  if (url && !all.has(page) && !page.stop.aborted) all.set(page, new Edits(page, url));
  return all.get(page);
}
