import type { News, NewsQuestion } from '../base/dev-news.js';
import { NEWS_PATH } from '../base/dev-paths.js';
import type { Middleware } from './handler.js';
import type { ServerLog } from './log/server-log.js';
import { type Audience, pageEndpoint } from './page-endpoint.js';
import type { Saves } from './saves/saves.js';

const LARGEST_QUESTION = 1 << 16;

/** Tells a page of the files that were saved, and of the errors that the dev server logged. */
export function newsEndpoint(audience: Audience, saves: Saves, log: ServerLog | undefined): Middleware {
  return pageEndpoint<NewsQuestion>(audience, {
    path: NEWS_PATH,
    takes: ['question', LARGEST_QUESTION],
    async answer({ savedSince, file, errorsSince, expectsError }): Promise<News> {
      const errors = errorsSince === undefined ? undefined : await log?.errorsSince(errorsSince, expectsError);
      return {
        saves: savedSince === undefined ? undefined : await saves.since(savedSince),
        file: file === undefined ? undefined : saves.named(file),
        errors,
        now: Date.now(),
      };
    },
  });
}
