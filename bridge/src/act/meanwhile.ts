// What has happened in the page since a client's last answer, and has not been told.

import { type Authored, ours } from '../base/authorship.js';
import type { Fields } from '../base/util.js';
import { takeLate } from '../changes/aftermath.js';
import {
  countsOf,
  type Events,
  fit,
  hasFailed,
  shortened,
  sizeOf,
  summaryOf,
  withSourceLines,
} from '../changes/events.js';
import { takeHappenings } from '../changes/happenings.js';
import { takeEdits } from '../edit/keeping-up.js';
import { takeKnownServerErrors } from '../edit/server-errors.js';
import { takePointed } from '../history/pointing.js';
import { takeEndOfMocks } from '../mock/mocks.js';
import { urlNow } from '../page/clients.js';
import type { Call } from '../page/page.js';

const LONGEST = 1500;
const ROOM_FOR_KEYS = 110;
const ROOM_FOR_HAPPENINGS = { dialogs: 260, downloads: 170 };
const ROOM_FOR_NEWS = { oldCode: 260, edits: 160, serverErrors: 620 };
/** An app that gives up a request of its own has met no failure. */
const GIVEN_UP = /abort/i;

function takeErrors({ page: { errors, host }, client }: Call): { messages: string[]; lost: number; since?: number } {
  const [kept, count] = [errors.since(client.errorMark), errors.count - client.errorMark];
  client.errorMark = errors.count;
  if (!host.allows('readDiagnostics')) return { messages: [], lost: 0 };
  const untold = kept.filter((entry) => !client.told.has(entry));
  return {
    messages: [...new Set(untold.map(({ message }) => shortened(message)))],
    lost: count - kept.length,
    since: untold[0]?.timestamp,
  };
}

function takeFailedRequests({ page, client }: Call): unknown[] {
  const untold = page.network.ring
    .since(client.requestMark)
    .filter((entry) => !entry.pending && !client.told.has(entry));
  const failed = untold.filter((entry) => hasFailed(summaryOf(page, entry)) && !GIVEN_UP.test(entry.error ?? ''));
  for (const entry of failed) client.told.add(entry);
  // Those before the first that may yet fail need not be looked at again.
  const open = page.network.ring.since(client.requestMark).find(({ pending }) => pending);
  client.requestMark = open ? open.id - 1 : page.network.ring.count;
  return page.host.allows('readDiagnostics') ? failed.map((entry) => summaryOf(page, entry)) : [];
}

function write(call: Call, errors: string[], lost: number, news: Events = {}, pointed?: Fields): Authored | undefined {
  const { page, client } = call;
  page.secrets.search();
  const url = client.url === urlNow() ? undefined : (client.url = urlNow());
  const late = takeLate(client);
  const { dom, title, visual } = (page.host.allows('readDOM') && late) || {};
  const { omitted: unfitted, ...unseen } = fit(takeHappenings(call), ROOM_FOR_HAPPENINGS);
  const shown = {
    pointed,
    mocksEnded: takeEndOfMocks(call),
    url,
    title,
    dom: dom?.text || undefined,
    visual,
    ...unseen,
  };
  const left =
    LONGEST - ROOM_FOR_KEYS - sizeOf(shown) - sizeOf([news.oldCode, news.edits].map((list) => list?.slice(0, 2)));
  const serverErrors = Math.min(ROOM_FOR_NEWS.serverErrors, left);
  const { omitted: unfittedNews, ...ofServer } = fit(news, { ...ROOM_FOR_NEWS, serverErrors });
  const ofPage = { ...shown, ...ofServer };
  const requests = takeFailedRequests(call);
  const room = LONGEST - ROOM_FOR_KEYS - sizeOf(ofPage);
  const forRequests = !requests.length ? 0 : errors.length ? Math.min(room >> 1, sizeOf(requests)) : room;
  const rooms = { errors: room - forRequests, requests: forRequests };
  const { omitted, ...lists } = fit({ errors, requests }, rooms, { errors: lost });
  const meanwhile = {
    ...ofPage,
    ...lists,
    omitted: countsOf({ dom: dom?.omitted, ...unfitted, ...unfittedNews, ...omitted }),
  };
  return Object.values(meanwhile).some((value) => value !== undefined) ? ours(meanwhile) : undefined;
}

export async function takeMeanwhile(call: Call): Promise<Authored | undefined> {
  const news = { ...(await takeEdits(call)), serverErrors: takeKnownServerErrors(call) };
  const pointed = await takePointed(call);
  const { messages, lost, since = 0 } = takeErrors(call);
  return write(call, await withSourceLines(call.page, messages, since), lost, news, pointed);
}

/** For a document's last moment, in which there is no time to read source maps. */
export function takeMeanwhileNow(call: Call): Authored | undefined {
  const { messages, lost } = takeErrors(call);
  return write(call, messages, lost);
}
