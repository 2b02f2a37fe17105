// The dialogs and the downloads that only an opened page's browser has seen. Each client is told of one once.

import { clip } from '../base/mask.js';
import { type Happening, LONGEST_DOWNLOAD_URL, ownBrowser } from '../base/own-browser.js';
import { whileConnected } from '../page/connection-state.js';
import type { Call } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import type { Download } from '../watch/downloads.js';
import type { Events } from './events.js';

const MOST_EXPECTED = 100;

/** The downloads that an act has told of already. The browser's word of them may come later. */
const expected = whileConnected((): string[] => []);

export const hasDownloadedSince = (time: number): boolean =>
  !!ownBrowser()?.happenings.some(({ kind, at }) => kind === 'download' && at >= time);

/** `seen` are those that the page has noticed for itself. */
export function takeHappenings(
  { page, client }: Call,
  since = 0,
  seen: Download[] = [],
): Required<Pick<Events, 'dialogs' | 'downloads'>> {
  const all = ownBrowser()?.happenings;
  if (!all) return { dialogs: [], downloads: [] };
  const urls = expected();
  urls.push(...seen.map(({ url }) => url.slice(0, LONGEST_DOWNLOAD_URL)));
  urls.splice(0, urls.length - MOST_EXPECTED);
  function isNews(happening: Happening): boolean {
    if (happening.at < since || client.told.has(happening)) return false;
    client.told.add(happening);
    const place = happening.kind === 'download' ? urls.indexOf(happening.url) : -1;
    if (place >= 0) urls.splice(place, 1);
    return place < 0;
  }
  const news = all.filter(isNews);
  const said = (message: string): string | undefined => (page.host.allows('readDOM') ? scrub(message, 200) : undefined);
  return {
    dialogs: news.flatMap((one) =>
      one.kind === 'dialog' ? { type: one.type, message: said(one.message), answer: 'dismiss' } : [],
    ),
    downloads: news.flatMap((one) => (one.kind === 'download' ? { name: clip(one.name, 150) } : [])),
  };
}
