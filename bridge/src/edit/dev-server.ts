// What the dev server tells a page: the files that were saved, and its own errors. All times are the page's.

import type { News, NewsQuestion, Save, ServerError } from '../base/dev-news.js';
import { clock } from '../base/native-clock.js';
import type { Page } from '../page/page.js';

/** A server that is compiling may take this long. */
const PATIENCE = 2000;
const MOST_ERRORS = 100;
/** Two clocks on one machine may be read this far apart. */
const SLACK = 20;

export class DevServer {
  /** The oldest first. An entry stays the same object, so that a client is told of it once. */
  readonly errors: ServerError[] = [];
  /** Up to when `errors` is whole. */
  errorsUntil = 0;
  readonly #page: Page;
  readonly #url: string;
  /** By how much the page's clock is ahead, as it may be where the server runs in WSL. */
  #skew = 0;

  constructor(page: Page, url: string) {
    [this.#page, this.#url] = [page, url];
  }

  /** Gives nothing where it does not answer. Each question also brings its new errors. */
  async ask({ savedSince, ...others }: Omit<NewsQuestion, 'errorsSince'>): Promise<News | undefined> {
    const question: NewsQuestion = {
      ...others,
      savedSince: savedSince === undefined ? undefined : savedSince - this.#skew,
      errorsSince: this.#page.host.allows('readServerLog') ? (this.errors.at(-1)?.at ?? 0) - this.#skew : undefined,
    };
    const sentAt = clock.wallTime();
    const news = await this.#post(question).catch(() => undefined);
    if (!news) return undefined;
    const [now, receivedAt] = [news.now + this.#skew, clock.wallTime()];
    if (now < sentAt - SLACK || now > receivedAt + SLACK) this.#skew = receivedAt - news.now;

    const onOurClock = (save: Save): Save => ({
      ...save,
      changedAt: save.changedAt + this.#skew,
      validFrom: save.validFrom && save.validFrom + this.#skew,
    });
    const newest = this.errors.at(-1)?.at ?? 0;
    const errors = news.errors?.map(({ at, headline }) => ({ at: at + this.#skew, headline })) ?? [];
    this.errors.push(...errors.filter(({ at }) => at > newest));
    this.errors.splice(0, this.errors.length - MOST_ERRORS);
    this.errorsUntil = Math.max(this.errorsUntil, sentAt);
    const { file, saves } = news;
    return { ...news, saves: saves?.map(onOurClock), file: typeof file === 'object' ? onOurClock(file) : file };
  }

  async #post(question: NewsQuestion): Promise<News | undefined> {
    const response = await this.#page.network.fetch(new URL(this.#url, location.origin), {
      method: 'POST',
      body: JSON.stringify(question),
      referrerPolicy: 'strict-origin',
      signal: AbortSignal.timeout(PATIENCE),
    });
    return response.ok ? ((await response.json()) as News) : undefined;
  }
}
