// Each client of the relay is told for itself what has happened in the page.

import { tabMemory } from '../base/util.js';
import { scrub } from '../privacy/redact.js';
import type { Client, Page } from './page.js';

const MOST_KEPT = 64;
/** Over a reload. */
const MOST_REMEMBERED = 8;

export const urlNow = (): string => scrub(location.href, 300);

/** One line for each client that has had an answer in this tab: its tag, and the URL at that time. */
const remembered = (): string[] => tabMemory('clients')?.split('\n') ?? [];

/** Callers without a tag, such as a shell or an older relay, count as one client. */
export function clientOf({ clients, errors, network }: Page, given: unknown): Client {
  const tag = typeof given === 'number' ? String(given) : '-';
  let client = clients.get(tag);
  if (!client) {
    // To one that knew the document before this one, all that has happened here is news.
    const earlierUrl = remembered()
      .find((line) => line.startsWith(`${tag} `))
      ?.slice(tag.length + 1);
    const [errorMark, requestMark] = earlierUrl ? [0, 0] : [errors.count, network.ring.count];
    client = { tag, url: earlierUrl ?? urlNow(), errorMark, requestMark, told: new WeakSet() };
  }
  clients.delete(tag);
  clients.set(tag, client);
  if (clients.size > MOST_KEPT) clients.delete(clients.keys().next().value as string);
  return client;
}

export function rememberOverReload({ tag, url }: Client): void {
  const [lines, own] = [remembered(), `${tag} ${url}`];
  if (lines.includes(own)) return;
  const others = lines.filter((line) => !line.startsWith(`${tag} `));
  tabMemory('clients', [own, ...others].slice(0, MOST_REMEMBERED).join('\n'));
}
