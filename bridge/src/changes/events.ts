// The lists in `changes` and in `meanwhile`, and how they are cut to their room.

import { INNER_ERROR } from '../base/frame-line.js';
import { clip } from '../base/mask.js';
import type { Fields } from '../base/util.js';
import type { NetworkEntry } from '../capture/network-entry.js';
import { graphqlErrorsOf } from '../inspect/exchange.js';
import type { Page } from '../page/page.js';
import { headlineOf, mapEntries } from '../source/headline.js';

/** The characters for each list in `changes`. The DOM has all that they leave. */
const ROOM = { requests: 700, errors: 800, serverErrors: 700, dialogs: 500, windows: 200, downloads: 600, store: 300 };
const MOST_MAPPED = 8;
const LONGEST_STACK = 2000;
const LONGEST_INNER_STACK = 600;

/** The changes that outlast a document. Errors still have their stacks. */
export type Events = Partial<Record<keyof typeof ROOM | 'edits' | 'oldCode', unknown[]>>;
export type Omitted = Record<string, number>;

export const sizeOf = (value: unknown): number => JSON.stringify(value).length;

export function summaryOf(page: Page, entry: NetworkEntry): Fields {
  const { id, type, method, url, status, error, pending, mocked, delayedOnly } = entry;
  const shortUrl = url.startsWith(`${location.origin}/`) ? url.slice(location.origin.length) : url;
  return {
    id,
    method,
    url: clip(shortUrl, 150),
    status: status || undefined,
    error: error && clip(error, 100),
    pending,
    mocked,
    delayedOnly,
    beacon: type === 'beacon' || undefined,
    graphqlErrors: graphqlErrorsOf(page, entry),
  };
}

export const hasFailed = (item: unknown): boolean =>
  !!((item as Fields).error ?? (item as Fields).graphqlErrors) || Number((item as Fields).status) >= 400;

/** Enough of an error, and of each one inside it, to find where it was thrown. */
export const shortened = (message: string): string =>
  message
    .split(INNER_ERROR)
    .map((part, index) => clip(part, index ? LONGEST_INNER_STACK : LONGEST_STACK))
    .join('\n');

/** `since` is when the first of them was logged. */
export async function withSourceLines(page: Page, errors: string[], since: number): Promise<string[]> {
  const entries = errors.slice(0, MOST_MAPPED).map((message) => ({ message, timestamp: since }));
  return [...(await mapEntries(page, entries)).map(({ message }) => message), ...errors.slice(MOST_MAPPED)];
}

/** Leaves out the empty lists, cuts the long ones, and counts what was cut under `omitted`. */
export function fit(
  events: Events,
  rooms: Partial<Record<keyof Events, number>> = ROOM,
  alreadyOmitted: Omitted = {},
): Fields & { omitted?: Omitted } {
  const fitted: Fields = {};
  const omitted: Omitted = {};
  for (const [key, room] of Object.entries(rooms)) {
    const given = events[key as keyof Events] ?? [];
    const items = key === 'errors' ? [...new Set((given as string[]).map(headlineOf))] : given;
    let left = room;
    const failuresFirst = [...items.keys()].sort((a, b) => Number(hasFailed(items[b])) - Number(hasFailed(items[a])));
    const kept = new Set(failuresFirst.filter((index) => (left -= sizeOf(items[index]) + 1) >= 0));
    if (kept.size) fitted[key] = items.filter((_, index) => kept.has(index));
    const count = items.length - kept.size + (alreadyOmitted[key] ?? 0);
    if (count) omitted[key] = count;
  }
  return Object.keys(omitted).length ? { ...fitted, omitted } : fitted;
}

/** Nothing where no count is above zero. */
export function countsOf(omitted: Partial<Omitted>): Omitted | undefined {
  const counts = Object.entries(omitted).filter(([, count]) => count);
  return counts.length ? (Object.fromEntries(counts) as Omitted) : undefined;
}
