// No result is silently about old code. A command waits briefly for an update that is on its way, and `meanwhile` names
// the files that were updated and those that were not.

import type { Save } from '../base/dev-news.js';
import { clip } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { documentStart } from '../base/waiting.js';
import type { Call, Client, Page } from '../page/page.js';
import { pause } from '../watch/clock.js';
import { type Edits, editsOf } from './edits.js';
import { letFrameworkRender } from './settling.js';
import type { Standing } from './standing.js';

/** After a save. A later call waits no more, so that a file which is stuck does not slow every call. */
const LONGEST_WAIT = 3000;
const LONGEST_GUESS = 500;
const LOOK_EVERY = 20;
/** A command this short needs no second question. */
const FRESH = 100;
/** A save just before a document began may have caused it. */
const BEFORE_LOAD = 5000;
const SILENT = 'The dev server does not answer, so any file may be newer on disk';

interface Survey {
  at: number;
  /** Absent where the dev server did not answer. */
  files?: [Save, Standing][];
  lastActive: number;
}

const keyOf = ({ path, changedAt }: Save): string => `${changedAt} ${path}`;
const turns = new WeakMap<Page, Promise<unknown>>();
const surveys = new WeakMap<Call, Survey>();
const toldSaves = new WeakMap<Client, Set<string>>();

async function survey(edits: Edits, { page, client }: Call): Promise<Survey> {
  const at = clock.wallTime();
  const savedSince = Math.min(documentStart() - BEFORE_LOAD, edits.marksOf(client).saves);
  const news = await edits.server.ask(page.host.allows('readDOM') && edits.link ? { savedSince } : {});
  const { link } = edits;
  const files = link
    ? (news?.saves ?? []).map(async (save): Promise<[Save, Standing]> => [save, await link.standingOf(save)])
    : [];
  return { at, files: news && (await Promise.all(files)), lastActive: link?.lastActive ?? 0 };
}

async function awaitUpdates(edits: Edits, call: Call): Promise<void> {
  const isAwaited = ([{ changedAt }, standing]: [Save, Standing]): boolean =>
    standing.state === 'pending' && clock.wallTime() - changedAt < (standing.isGuess ? LONGEST_GUESS : LONGEST_WAIT);
  const deadline = clock.now() + LONGEST_WAIT;
  let found = await survey(edits, call);
  while (found.files?.some(isAwaited) && clock.now() < deadline) {
    await pause(LOOK_EVERY, call.signal);
    found = await survey(edits, call);
  }
  if (clock.wallTime() - found.lastActive < (document.hidden ? 1000 : FRESH)) await letFrameworkRender();
  surveys.set(call, found);
}

/** Commands keep their order. */
export async function catchUp(call: Call): Promise<void> {
  const edits = editsOf(call.page);
  if (!edits) return;
  const done = (turns.get(call.page) ?? Promise.resolve()).then(() => awaitUpdates(edits, call));
  turns.set(
    call.page,
    done.catch(() => {}),
  );
  await done;
}

/** The client has had this save's own answer. */
export function noteTold({ client }: Call, save: Save): void {
  toldSaves.set(client, (toldSaves.get(client) ?? new Set<string>()).add(keyOf(save)));
}

function whyOld(standing: Standing): string | undefined {
  if ('at' in standing) return standing.mayBeOld;
  if (standing.state === 'failed') return 'its update failed';
  return standing.state === 'old' || (standing.state === 'pending' && !standing.isGuess) ? standing.why : undefined;
}

/** `oldCode` is told for as long as it holds. */
export async function takeEdits(call: Call): Promise<{ edits: string[]; oldCode: string[] }> {
  const edits = editsOf(call.page);
  if (!edits) return { edits: [], oldCode: [] };
  const earlier = surveys.get(call);
  const isFresh = earlier && (!earlier.files || clock.wallTime() - earlier.at < FRESH);
  const { at, files } = isFresh ? earlier : await survey(edits, call);
  if (!files) return { edits: [], oldCode: [SILENT] };

  const [marks, told] = [edits.marksOf(call.client), toldSaves.get(call.client)];
  const isNews = ([save, standing]: [Save, Standing]): boolean =>
    'at' in standing && !standing.mayBeUnused && save.changedAt > marks.saves && !told?.has(keyOf(save));
  const updated = files.filter(isNews).map(([save]) => save);
  const awaited = files.filter(([, { state }]) => state === 'pending').map(([{ changedAt }]) => changedAt - 1);
  marks.saves = Math.max(marks.saves, Math.min(at, ...awaited));
  const stillListed = files.filter(([save, { state }]) => save.changedAt > marks.saves && state !== 'pending');
  toldSaves.set(call.client, new Set(stillListed.map(([save]) => keyOf(save))));
  return {
    edits: updated.map(({ path }) => clip(path, 150)),
    oldCode: files.flatMap(([{ path }, standing]) =>
      whyOld(standing) ? `${clip(path, 150)}: ${whyOld(standing)}` : [],
    ),
  };
}
