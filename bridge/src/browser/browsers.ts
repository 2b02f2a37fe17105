// The dev server's half of `wu_open`. Each client gets a browser of its own.

import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { HandOver } from '../act/hand-over.js';
import { type Fields, messageOf } from '../base/util.js';
import { ownUrl, type Site } from './address.js';
import { Browser } from './browser.js';
import { keyHashOf } from './certificate.js';
import { launch } from './launch.js';
import { awaitLink, load, strayingOf } from './loading.js';
import { type Carried, fromPage, fromTab, type Login, putLogin } from './login.js';
import type { Tab } from './tab.js';
import { changed, FIRST_VIEW, type View } from './view.js';

const MOST_BROWSERS = 4;
const MOST_CLOSED_TOLD = 16;
/** An app's first start takes longer than an act. */
const TIME_TO_SETTLE = 10_000;

export interface Surroundings {
  site(): Site;
  /** What keeps any page from connecting, if the dev server knows. */
  trouble(): string | undefined;
  /** `closed` or `troubles` may have changed. */
  onChange(): void;
}

export class Browsers {
  /** The pages that have lately ended, by which a relay knows not to wait for them. */
  closed: string[] = [];
  readonly #around: Surroundings;
  /** By owner. */
  readonly #all = new Map<string, Browser>();
  /** One call at a time changes which browsers there are. */
  #turn: Promise<unknown> = Promise.resolve();
  readonly #loading = new Set<string>();
  #lastEnd?: string;
  #hasStopped = false;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  /** Why an opened page is not connected. */
  troubles(): string[] {
    return [this.#lastEnd, ...[...this.#all.values()].map(strayingOf)].filter((text) => text !== undefined);
  }

  announceRelay(): void {
    for (const browser of this.#all.values()) browser.announceRelay();
  }

  async stop(): Promise<void> {
    this.#hasStopped = true;
    await Promise.all([...this.#all.values()].map((browser) => browser.close()));
  }

  /** docs/wire-protocol.md has the forms of the result. Throws the cause and the remedy. */
  async open(params: Fields, lent: Login | undefined, signal: AbortSignal): Promise<Fields> {
    const owner = typeof params.$client === 'number' ? params.$client.toString(16) : 'shell';
    if (params.close === true) return this.#close(owner, params.$chosen);
    if (this.#loading.has(owner)) throw new Error('Your earlier wu_open is still running. Wait for its answer');
    this.#loading.add(owner);
    try {
      return await this.#open(owner, params, lent, signal);
    } finally {
      this.#loading.delete(owner);
    }
  }

  /** The chosen page may be that of a client that is gone. */
  async #close(owner: string, chosen: unknown): Promise<Fields> {
    const isChosen = ({ id }: Browser): boolean => `${chosen as string}-`.startsWith(`${id}-`);
    const browser = this.#all.get(owner) ?? [...this.#all.values()].find(isChosen);
    await browser?.close();
    const result = browser ? { closed: true, page: browser.id } : { closed: false, note: 'You have no opened page' };
    return { $closed: browser?.id ?? chosen, $otherwise: result };
  }

  async #open(owner: string, params: Fields, lent: Login | undefined, signal: AbortSignal): Promise<Fields> {
    const [site, earlier] = [this.#around.site(), this.#all.get(owner)];
    const here = earlier?.page?.isInApp() ? earlier.page.url : undefined;
    const home = new URL(new URL(site.urls[0] as string).pathname, lent?.origin ?? here ?? site.urls[0]).href;
    const given = typeof params.url === 'string' ? ownUrl(params.url, home, site) : undefined;
    const isVisible = typeof params.visible === 'boolean' ? params.visible : (earlier?.isVisible ?? false);
    // Cookies and storage belong to one of the server's names.
    const inLendersOrigin = ({ pathname, search, hash, origin }: URL): string =>
      (lent?.origin ?? origin) + pathname + search + hash;
    const url = inLendersOrigin(given ?? new URL(here ?? home));
    let login = lent && fromTab(lent);

    if (earlier?.page && earlier.isVisible === isVisible) {
      const { page } = earlier;
      earlier.noteUse();
      const hasBridge = !login && here && page.hasBridge && (await awaitLink(earlier, page, signal));
      // The page makes the change itself, as an act, and so can tell what it did.
      if (hasBridge && (!given || given.origin === new URL(here).origin)) {
        const { device, width, height, colorScheme, reducedMotion } = params;
        const view = { device, width, height, colorScheme, reducedMotion };
        return { $page: page.id, $adjust: { view, url: given?.href } };
      }
      await earlier.changeView(params);
      return this.#load(earlier, page, url, login, signal);
    }

    login ??= earlier?.page && (await fromPage(earlier.page));
    const view = changed(earlier?.view ?? FIRST_VIEW, params);
    const started = this.#turn.then(() => this.#start(owner, isVisible, view, signal));
    this.#turn = started.catch(() => {});
    const browser = await started;
    try {
      return await this.#load(browser, await browser.start(), url, login, signal);
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  async #start(owner: string, isVisible: boolean, view: View, signal: AbortSignal): Promise<Browser> {
    if (!this.#all.has(owner) && this.#all.size >= MOST_BROWSERS) {
      const ids = [...this.#all.values()].map(({ id }) => id).join(', ');
      throw new Error(
        `${MOST_BROWSERS} clients have a browser, which is the most. Select one of their pages with wu_pages, and use it or call wu_open with close:true: ${ids}`,
      );
    }
    const { urls, origins } = this.#around.site();
    const script = await readFile(new URL('browser-script.js', import.meta.url), 'utf8');
    const keys = await Promise.all(urls.map((url) => keyHashOf(new URL(url))));
    const process = await launch(
      isVisible,
      keys.filter((key) => key !== undefined),
    );
    if (signal.aborted || this.#hasStopped) {
      await process.close();
      throw new Error('The dev server is ending');
    }
    // Only now, so that a window which cannot be shown costs nothing.
    await this.#all.get(owner)?.close();
    const id = `opened-${owner}-${randomBytes(2).toString('hex')}`;
    const browser = new Browser(process, {
      ...{ id, origins, isVisible, view, script },
      onChange: (ended) => this.#noteChange(ended),
      onEnd: (cause) => {
        this.#all.delete(owner);
        if (cause) this.#lastEnd = `The browser of ${id} ${cause}.`;
        this.#noteChange(id);
      },
    });
    this.#all.set(owner, browser);
    this.#lastEnd = undefined;
    return browser;
  }

  #noteChange(ended?: string): void {
    if (ended) this.closed = [...this.closed, ended].slice(-MOST_CLOSED_TOLD);
    this.#around.onChange();
  }

  /** A page that does not connect stays open, since the person may be about to log in there. */
  async #load(
    browser: Browser,
    page: Tab,
    url: string,
    login: Carried | undefined,
    signal: AbortSignal,
  ): Promise<Fields> {
    const endCopying = login && (await putLogin(page, login));
    const leftAt = Date.now();
    try {
      await load(browser, page, url, signal);
    } catch (error) {
      signal.throwIfAborted();
      const trouble = page.isInApp() ? this.#around.trouble() : undefined;
      return { $page: page.id, $otherwise: { error: [messageOf(error), trouble].join(' ').trim(), page: page.id } };
    } finally {
      endCopying?.();
    }
    const { width, height } = browser.view;
    const outcome = { page: page.id, url: '', width, height };
    const act: HandOver = { from: 0, leftAt, deadline: Date.now() + TIME_TO_SETTLE, outcome, events: {}, answers: {} };
    const error = 'The app connected, and then left for a page that did not. Call wu_snapshot to learn where it is';
    return { $page: page.id, $follow: act, $otherwise: { error, page: page.id } };
  }
}
