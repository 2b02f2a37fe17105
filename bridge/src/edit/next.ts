// Follows Next's hot updates. It has no API for that, so this reads what its client and its server say to each other.

import type { Save } from '../base/dev-news.js';
import { clock } from '../base/native-clock.js';
import { documentStart } from '../base/waiting.js';
import type { Frame } from '../capture/hot-socket.js';
import type { Page } from '../page/page.js';
import { fetchOwn } from '../source/files.js';
import type { LoadedFiles } from './loaded-files.js';
import { failed, type HotLink, pending, type Standing } from './standing.js';

const APP_CHUNK = /\/_next\/static\/(?!chunks\/(node_modules|main\b|webpack|polyfills|react-refresh)).*\.(js|css)$/;
/** Next may end a build that it never announced, and that may be another file's. */
const TIME_TO_ANNOUNCE = 1000;
/** For a file that no script of the page has, a server component may still be built for so long. */
const TIME_TO_BUILD = 3000;
const LONGEST_APPLYING = 10_000;
const TIME_TO_ASK_AGAIN = 1000;
const APP_ROUTER = '__next_f';
const STUCK = "after a failed build, Next's app router under webpack may stop drawing updates. Reload the page";

interface Message {
  type?: string;
  /** Before Next 16. */
  action?: string;
  hash?: string;
  errors?: { message?: string }[];
}

export class NextLink implements HotLink {
  readonly timeToBegin = TIME_TO_ANNOUNCE;
  lastActive = 0;
  readonly #page: Page;
  readonly #files: LoadedFiles;
  #onBefore = (): void => {};
  #isTurbopack = false;
  #hash?: string;
  #error?: string;
  #mayBeStuck = false;
  /** Whether some of this build's code has come. */
  #hasArrived = false;
  #failedHashes: unknown[] = [];
  /** Each is when that last happened. */
  #buildingSince?: number;
  #lastBuildStart = 0;
  #lastGoodStart = 0;
  #lastBuilt = 0;
  #applyingSince?: number;
  #serverChangedAt = 0;
  #reloadAt = 0;
  /** When the page got new code, the latest few times. */
  #arrivals: number[] = [];
  readonly #knownFiles = new Set<string>();
  /** For each file that the page's scripts lacked, how many they were and when the last update had come. */
  readonly #misses = new Map<string, string>();

  constructor(page: Page, files: LoadedFiles, onBefore: () => void) {
    [this.#page, this.#files] = [page, files];
    const listener = ([way, data]: Frame): void => (way === 'sent' ? this.#noteSent(data) : this.#hear(data));
    // It is too late to read the page as it was before these.
    page.hotSocket?.missed.splice(0).forEach(listener);
    this.#onBefore = onBefore;
    if (page.hotSocket) page.hotSocket.listener = listener;
  }

  #noteSent(data: unknown): void {
    if (typeof data !== 'string') return;
    this.#isTurbopack ||= data.startsWith('{"type":"turbopack');
    if (data.startsWith('{"event":"client-hmr-latency"'))
      [this.#applyingSince, this.lastActive] = [undefined, clock.wallTime()];
    if (/^\{"event":"client-(full-reload|reload-page)/.test(data)) this.#reloadAt = clock.wallTime();
  }

  #hear(data: unknown): void {
    let message: Message;
    try {
      message = JSON.parse(data as string) as Message;
    } catch {
      return;
    }
    const kind = message.action ?? message.type;
    // Its client may have said so before this code was listening.
    this.#isTurbopack ||= kind === 'turbopack-message';
    if (kind === 'building') {
      if (!this.#buildingSince) this.#onBefore();
      [this.#buildingSince, this.#hasArrived] = [clock.wallTime(), false];
    } else if (kind === 'built' || kind === 'sync') {
      this.#noteBuilt(message, kind === 'sync');
      if (this.#applyingSince) this.#noteArrival();
      this.#hasArrived = false;
    } else if (kind === 'serverComponentChanges') {
      this.#noteArrival();
      this.#serverChangedAt = clock.wallTime();
      // It may be the only word of its build.
      this.#hasArrived = !!this.#buildingSince;
    } else if (kind === 'turbopack-message') this.#noteArrival();
    else if (kind === 'serverOnlyChanges') this.#onBefore();
    else return;
    this.lastActive = clock.wallTime();
  }

  /** A build may be unannounced, or may have begun before the save, so the page is also read as its code arrives. */
  #noteArrival(): void {
    if (!this.#hasArrived) this.#onBefore();
    this.#hasArrived = true;
    this.#arrivals = [...this.#arrivals.slice(-19), clock.wallTime()];
  }

  #noteBuilt({ errors, hash }: Message, isFirst: boolean): void {
    const now = clock.wallTime();
    // Webpack repeats a failure as its next build begins.
    if (errors?.length && !this.#isTurbopack && !this.#buildingSince && this.#failedHashes.includes(hash)) return;
    this.#failedHashes = errors?.length ? [...this.#failedHashes.slice(-3), hash] : [];
    this.#mayBeStuck ||= !!errors?.length && !this.#isTurbopack && APP_ROUTER in window;
    this.#error = errors?.[0] && (errors[0].message ?? 'The build failed');
    // Webpack's update is fetched only now, and its client says when that has been applied.
    const isKnown = this.#hash !== undefined || !isFirst;
    if (!this.#isTurbopack && !this.#error && isKnown && hash !== this.#hash) this.#applyingSince = now;
    if (!this.#error) this.#hash = hash;
    if (isFirst) return;
    this.#lastBuildStart = this.#buildingSince ?? this.#lastBuildStart;
    if (!this.#error) this.#lastGoodStart = this.#lastBuildStart;
    [this.#buildingSince, this.#lastBuilt] = [undefined, now];
  }

  underWay(): string | undefined {
    const now = clock.wallTime();
    if (this.#buildingSince) return 'Next is building';
    if (now - this.#reloadAt < LONGEST_APPLYING) return 'the page is about to reload';
    if (now - (this.#applyingSince ?? 0) < LONGEST_APPLYING) return 'a hot update is being applied';
    const since = this.#serverChangedAt;
    const asked = this.#page.network.ring.entries.find(
      ({ url, timestamp }) => timestamp >= since - 20 && /[?&]_rsc=/.test(url),
    );
    const isAwaited = asked ? asked.pending : now - since < TIME_TO_ASK_AGAIN;
    return since && isAwaited ? 'the server is rendering the page again' : undefined;
  }

  /** Both bundlers name each module by its path, in the scripts and in the style sheets. */
  async #isInPage({ servedPath }: Save): Promise<boolean> {
    if (this.#knownFiles.has(servedPath)) return true;
    const chunks = [...this.#files.all().keys()].filter((url) => APP_CHUNK.test(url)).reverse();
    const state = `${chunks.length} ${this.#arrivals.at(-1)}`;
    if (this.#misses.get(servedPath) === state) return false;
    for (const url of chunks) {
      const text = (await fetchOwn(this.#page, url))?.text;
      if (text?.includes(`/${servedPath}`)) return !!this.#knownFiles.add(servedPath);
    }
    this.#misses.set(servedPath, state);
    return false;
  }

  async standingOf(save: Save): Promise<Standing> {
    const { changedAt, isConfig } = save;
    const startedAt = documentStart();
    const isInPage = await this.#isInPage(save);
    const underWay = this.underWay();
    if (underWay) return pending(underWay, !isInPage);

    const age = clock.wallTime() - changedAt;
    const isBuilt =
      this.#lastBuildStart >= changedAt ||
      this.#serverChangedAt >= changedAt ||
      (this.#lastBuilt >= changedAt && age > TIME_TO_ANNOUNCE);
    const isNewer = startedAt > changedAt;
    // A failed build holds back every file that was saved since the last good one.
    const isHeldBack = isNewer ? this.#error?.includes(save.servedPath) : isBuilt && changedAt > this.#lastGoodStart;
    if (this.#error && isHeldBack) return failed(this.#error);
    if (isNewer) {
      const mayBeUnused =
        isInPage || isConfig
          ? undefined
          : 'No script of the page has the file, so it counts only if the server uses it';
      return { state: 'reloaded', at: startedAt, mayBeUnused };
    }
    if (isBuilt && (isInPage || this.#serverChangedAt >= changedAt))
      return {
        state: 'updated',
        at: this.#arrivals.find((at) => at >= changedAt) ?? Infinity,
        mayBeOld: this.#mayBeStuck ? STUCK : undefined,
      };
    if (isInPage || isConfig) return pending('Next has not built the page since the save');
    // Webpack builds the server's part after the page's.
    if (age < (isBuilt ? TIME_TO_ANNOUNCE : TIME_TO_BUILD)) return pending('Next may be about to build it', true);
    const why =
      "No script of the page has it, and Next has sent no update for it. If it is the server's, the next request runs it";
    return { state: 'not loaded', why };
  }
}
