// The dev server's errors, each told to a client once.

import { clip } from '../base/mask.js';
import type { Call } from '../page/page.js';
import { editsOf } from './edits.js';

const LONGEST = 600;

/** Takes those that are known already, from `since` on. */
export function takeKnownServerErrors({ page, client }: Call, since = 0): string[] {
  const edits = page.host.allows('readServerLog') ? editsOf(page) : undefined;
  if (!edits) return [];
  const marks = edits.marksOf(client);
  const untold = edits.server.errors.filter(
    (error) => error.at > Math.min(marks.errors, since || Infinity) && !client.told.has(error),
  );
  const taken = untold.filter(({ at }) => at >= since);
  for (const error of taken) client.told.add(error);
  if (taken.length === untold.length)
    marks.errors = Math.max(marks.errors, edits.server.errorsUntil, taken.at(-1)?.at ?? 0);
  return [...new Set(taken.map(({ headline }) => clip(headline, LONGEST)))];
}

/** `isExpected` is where a request has failed on the server. */
export async function takeServerErrors(call: Call, since: number, isExpected = false): Promise<string[]> {
  const server = call.page.host.allows('readServerLog') ? editsOf(call.page)?.server : undefined;
  await server?.ask({ expectsError: isExpected && !server.errors.some(({ at }) => at >= since) });
  return takeKnownServerErrors(call, since);
}
