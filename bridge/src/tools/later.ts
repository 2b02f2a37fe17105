import { isCarriedOver } from '../base/carry-over.js';
import { NEWS_URL, shared } from '../base/shared.js';
import { messageOf } from '../base/util.js';
import { holdRequests } from '../capture/held-requests.js';
import type { Page } from '../page/page.js';
import type { open } from './on-first-use.js';

/** The code that is loaded on first use. */
export async function later(page: Page): Promise<ReturnType<typeof open>> {
  const code = await import('./on-first-use.js').catch((error: unknown) => {
    throw new Error(`The bridge's code did not load. Reload the page. (${messageOf(error)})`);
  });
  return code.open(page);
}

/** Whether that code has to watch the page between commands: for the person's steps, or for the dev server's updates. */
export const isFollowed = ({ host }: Page): boolean =>
  host.allows('watchPerson') || (!!shared[NEWS_URL] && (host.allows('readDOM') || host.allows('readServerLog')));

export function loadEarlyIfNeeded(page: Page): Page {
  function check(): void {
    if (!isFollowed(page)) return;
    unsubscribe();
    // The first command tells of a failure.
    later(page).catch(() => {});
  }
  const unsubscribe = page.host.onChange(check);
  page.stop.addEventListener('abort', unsubscribe);
  check();
  if (isCarriedOver('mocks')) holdRequests(page.network, later(page));
  if (isCarriedOver('profile')) later(page).catch(() => {});
  return page;
}
