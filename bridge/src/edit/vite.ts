// Follows Vite's hot updates, through its own client in the page.

import { PING_EVENT, PONG_EVENT, type Save } from '../base/dev-news.js';
import { clock } from '../base/native-clock.js';
import { LOAD_MODULE, shared } from '../base/shared.js';
import { documentStart } from '../base/waiting.js';
import type { Page } from '../page/page.js';
import { buildError } from '../read/build-error.js';
import { pathOf } from '../source/files.js';
import { pause } from '../watch/clock.js';
import { randomHex } from '../wire/login.js';
import type { LoadedFiles } from './loaded-files.js';
import { failed, type HotLink, pending, type Standing } from './standing.js';

const CLIENT = '@vite/client';
const TIME_TO_PONG = 1000;
/** A reload that is meant for another page of the app never begins. */
const TIME_TO_LEAVE = 1500;
/** Vite's watcher passes over some folders. */
const TIME_TO_NOTICE = 1000;
/** Two clocks, each in whole ms. */
const SLACK = 5;
const MOST_STARTS = 100;
const FAILED_UPDATE = /^\[(vite|hmr)\] Failed to reload/;
const STYLES = /\.((p|post|s)?css|sass|less|styl)$/;

interface HotContext {
  on(event: string, listener: (payload: never) => unknown): void;
  off?(event: string, listener: (payload: never) => unknown): void;
  send(event: string, data: unknown): void;
}

interface Fault {
  at: number;
  text: string;
  file?: string;
  /** Vite shows a failed request of the app's in the same way. */
  isOfBuild: boolean;
}

export class ViteLink implements HotLink {
  lastActive = 0;
  readonly #page: Page;
  readonly #files: LoadedFiles;
  readonly #onBefore: () => void;
  #hot?: HotContext;
  #base = '';
  #updatesUnderWay = 0;
  /** When the latest updates began. */
  #starts: number[] = [];
  #reloadAt = -Infinity;
  #isLeaving = false;
  #isCutOff = false;
  #fault?: Fault;
  readonly #pongs = new Map<unknown, () => void>();
  /** For each file, the update whose messages have all come. */
  readonly #heard = new Map<string, number>();

  constructor(page: Page, files: LoadedFiles, onBefore: () => void) {
    [this.#page, this.#files, this.#onBefore] = [page, files, onBefore];
    files.onFile = (url) => this.#noteFile(url);
  }

  /** Only a page that has Vite's client gets ours, since that makes it reload. */
  #noteFile(url: string): void {
    if (this.#base || !url.endsWith(`/${CLIENT}`)) return;
    this.#base = url.slice(0, -CLIENT.length);
    shared[LOAD_MODULE]?.(url)
      .then((client) => (client as { createHotContext: (owner: string) => HotContext }).createHotContext)
      .then((create) => this.#listen(create(`/@wu-mcp/${randomHex(4)}`)))
      .catch(() => {});
  }

  #listen(hot: HotContext): void {
    const { stop } = this.#page;
    const on = <Payload>(event: string, listener: (payload: Payload) => void): void => {
      if (stop.aborted) return;
      const active = (payload: Payload): void => {
        listener(payload);
        if (event !== PONG_EVENT) this.lastActive = clock.wallTime();
      };
      hot.on(event, active);
      stop.addEventListener('abort', () => hot.off?.(event, active));
    };
    on('vite:beforeUpdate', () => {
      if (!this.#updatesUnderWay++) this.#onBefore();
      this.#starts = [...this.#starts.slice(1 - MOST_STARTS), clock.wallTime()];
    });
    on('vite:afterUpdate', () => (this.#updatesUnderWay = Math.max(0, this.#updatesUnderWay - 1)));
    on('vite:beforeFullReload', () => {
      this.#onBefore();
      this.#reloadAt = clock.now();
      const whileDue = { signal: AbortSignal.any([stop, AbortSignal.timeout(TIME_TO_LEAVE)]) };
      addEventListener('beforeunload', () => (this.#isLeaving = true), whileDue);
    });
    on('vite:ws:disconnect', () => {
      this.#onBefore();
      this.#isCutOff = true;
    });
    on('vite:error', ({ err }: { err: { message: string; id?: string; plugin?: string; frame?: string } }) => {
      const text = [err.message, err.frame].filter(Boolean).join('\n');
      this.#fault = { at: clock.wallTime(), text, file: err.id, isOfBuild: !!(err.plugin ?? err.frame) };
    });
    on(PONG_EVENT, (id) => this.#pongs.get(id)?.());
    this.#hot = hot;
  }

  underWay(): string | undefined {
    if (this.#isLeaving || clock.now() - this.#reloadAt < TIME_TO_LEAVE) return 'the page is about to reload';
    return this.#updatesUnderWay ? 'a hot update is being applied' : undefined;
  }

  /** Messages come in order, so with the answer the page has had all that were sent before. */
  async #hasHeardAll(): Promise<boolean> {
    const id = randomHex(4);
    const pong = new Promise<boolean>((resolve) => this.#pongs.set(id, () => resolve(true)));
    this.#hot?.send(PING_EVENT, id);
    return Promise.race([pong, pause(TIME_TO_PONG).then(() => false)]).finally(() => this.#pongs.delete(id));
  }

  #loadTimeOf({ urls = [] }: Save): number | undefined {
    const wanted = new Set(urls.map((url) => url.replace(/^\/(@fs)?/, '').replace(/^\//, '')));
    const base = this.#base || `${location.origin}/`;
    const times = [...this.#files.all()].flatMap(([url, time]) =>
      url.startsWith(base) && wanted.has(pathOf(url, base).replace(/^\//, '')) ? time : [],
    );
    return times.length ? Math.max(...times) : undefined;
  }

  /** The update that fetched the file has failed, or Vite shows an error that names the file. */
  #failureOf({ path, changedAt }: Save, loadedAt: number): Standing | undefined {
    const end = this.#starts.find((start) => start > loadedAt + SLACK) ?? Infinity;
    const logged = this.#page.errors.entries.filter(
      ({ timestamp }) => timestamp >= loadedAt - SLACK && timestamp < end,
    );
    const wasUpdated = this.#starts.some((start) => start >= changedAt - SLACK && start <= loadedAt + SLACK);
    const place = wasUpdated ? logged.findIndex(({ message }) => FAILED_UPDATE.test(message)) : -1;
    const fault = this.#fault && this.#fault.at >= loadedAt - SLACK ? this.#fault : undefined;
    const overlay = buildError();
    const said = fault?.isOfBuild ? fault.text : overlay?.startsWith('[plugin:') ? overlay : undefined;
    const isNamed = (text = ''): boolean => text.includes(`/${path.split('/').at(-1)}`);
    if (said && (isNamed(said) || isNamed(fault?.file))) return failed(said);
    // A style sheet that scans components is fetched with each of their updates.
    if (place < 0 || (STYLES.test(path) && !isNamed(logged[place]?.message))) return undefined;
    // What a module threw as it ran is logged just before.
    const lines = logged.slice(Math.max(0, place - 1), place + 1).map(({ message }) => message.split('\n')[0]);
    return failed(said ?? lines.join('\n'));
  }

  async standingOf(save: Save): Promise<Standing> {
    const { path, changedAt, validFrom, isConfig } = save;
    const startedAt = documentStart();
    const isNewer = startedAt > Math.max(changedAt, validFrom ?? 0) - SLACK;
    if (isConfig)
      return isNewer && !this.#isCutOff
        ? { state: 'reloaded', at: startedAt }
        : pending('the dev server has not restarted');
    const isUsed = this.#loadTimeOf(save) !== undefined;
    if (this.#isCutOff) return pending('the page has lost its link to Vite, and reloads once that is back');
    if (validFrom === undefined) {
      const isOverdue = clock.wallTime() - changedAt > TIME_TO_NOTICE;
      if (!isUsed && isOverdue && !save.isOnServer && !path.endsWith('.html')) return this.#unused(save);
      // A plugin that throws ends Vite's work on the save.
      const fault = this.#fault;
      return isUsed && isOverdue && fault && fault.at >= changedAt
        ? failed(fault.text)
        : pending('Vite has not noticed the save', !isUsed);
    }
    if (!isNewer && this.#hot && this.#heard.get(path) !== validFrom) {
      if (!(await this.#hasHeardAll())) return pending(this.underWay() ?? "Vite's client does not answer", !isUsed);
      this.#heard.set(path, validFrom);
    }
    const underWay = this.underWay();
    if (underWay) return pending(underWay, !isUsed);

    const loadedAt = this.#loadTimeOf(save);
    if (loadedAt === undefined) {
      const mayHaveMadePage = save.isOnServer ?? path.endsWith('.html');
      return isNewer && mayHaveMadePage ? { state: 'reloaded', at: startedAt } : this.#unused(save);
    }
    const failure = this.#failureOf(save, loadedAt);
    if (failure) return failure;
    if (loadedAt < validFrom - SLACK) return { state: 'old', why: 'Vite sent this page no update. Reload it' };
    if (isNewer) return { state: 'reloaded', at: startedAt };
    // With no new code for the page, there was no moment before it.
    return { state: 'updated', at: loadedAt > changedAt - SLACK ? loadedAt : Infinity };
  }

  #unused({ isOnServer, servedPath }: Save): Standing {
    const asPublic = `/${servedPath.replace(/^[^/]+\//, '')}`;
    if (/^(public|static)\//.test(servedPath) && [...this.#files.all().keys()].some((url) => url.endsWith(asPublic)))
      return { state: 'not loaded', why: 'Vite does not update a public file. Reload the page' };
    const why = isOnServer
      ? 'Only the server runs it, from its next request on. What the page shows is from before: reload, or act again'
      : 'It may belong to another route, or be imported by nothing';
    return { state: 'not loaded', why };
  }
}
