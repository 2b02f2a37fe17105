// `wu_wait_for` with `edit`. After a reload the relay asks again, and the new document answers.

import { ours } from '../base/authorship.js';
import type { Save } from '../base/dev-news.js';
import { clip, quote } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { type Fields, refuse } from '../base/util.js';
import { documentStart, startUpLeft } from '../base/waiting.js';
import type { Call } from '../page/page.js';
import { pause } from '../watch/clock.js';
import { ifHidden } from '../watch/hidden-tab.js';
import { type Edits, editsOf } from './edits.js';
import { noteTold } from './keeping-up.js';
import { reportEdit } from './report.js';
import { takeServerErrors } from './server-errors.js';
import { settleAfterEdit } from './settling.js';
import { type HotLink, pending, type Standing } from './standing.js';

const LOOK_EVERY = 15;
const LOOK_AGAIN = 200;
const LONGEST_SETTLING = 3000;
const LONGEST_START_UP = 10_000;
const CANNOT_KNOW =
  "This page cannot know whether it runs a file as it is on disk. That takes the bridge's plugin in Vite, with hot updates " +
  'and no bundledDev, or in Next. Reload the page, or wait for a text that the edit brings';
const NOT_SEEN_BEFORE = 'The page was not read before this edit, so `changes` has no lines, boxes or styles';
const NOTHING_SEEN = 'No text, box or usual style differs. The edit may show in another state, such as on hover';
const PARTIAL = 'The page is large, so only its part near the screen was compared';

const isEmpty = (changes: Fields): boolean => Object.values(changes).every((value) => value === undefined);

async function find(edits: Edits, link: HotLink, file: string): Promise<{ standing: Standing; save?: Save }> {
  const news = await edits.server.ask({ file });
  if (!news?.file) return { standing: pending('the dev server does not answer') };
  if (typeof news.file === 'string') throw refuse(`${quote(file, 200)} ${clip(news.file, 500)}`);
  const standing = await link.standingOf(news.file);
  // An app that is starting may yet import it.
  const isEarly = standing.state === 'not loaded' && documentStart() > news.file.changedAt && startUpLeft() > 0;
  return { standing: isEarly ? pending('the page is starting') : standing, save: news.file };
}

async function answer(edits: Edits, standing: Standing, save: Save, call: Call): Promise<Fields> {
  const isMet = 'at' in standing;
  const before = edits.lookBefore(save, isMet ? standing.at : Infinity, call.client);
  const serverErrors = await takeServerErrors(call, save.changedAt);
  const { changes, isPartial } = await reportEdit(before, save.changedAt, serverErrors, call);
  noteTold(call, save);
  const file = quote(save.path, 200);
  if (standing.state === 'failed') {
    const error = `The update of ${file} failed`;
    const { buildError } = standing;
    return { error, met: false, edit: 'failed', buildError, changes: { ...changes, buildError: undefined } };
  }
  if (!isMet) {
    const isUnused = standing.state === 'not loaded';
    const error = `The page ${isUnused ? 'has not loaded' : 'runs an older'} ${file}. ${standing.why}`;
    return { error, met: false, edit: isUnused ? standing.state : undefined, changes };
  }
  const notes = [
    standing.mayBeUnused,
    standing.mayBeOld && `The page may be old: ${standing.mayBeOld}`,
    before ? isEmpty(changes) && NOTHING_SEEN : NOT_SEEN_BEFORE,
    isPartial && PARTIAL,
  ];
  return { met: true, edit: standing.state, changes, note: notes.filter(Boolean).join('. ') || undefined };
}

/** `waited` is the time spent in earlier documents. */
export async function waitForEdit(file: string, timeout: number, waited: number, call: Call): Promise<Fields> {
  const edits = editsOf(call.page);
  const link = edits?.link;
  if (!edits || !link) throw refuse(CANNOT_KNOW, { met: false });
  const deadline = clock.now() + timeout;
  // In case no update tells of itself in time.
  if (!waited) edits.look();
  for (let settledAt = -1, unsettled: string[] = []; ;) {
    const { standing, save } = await find(edits, link, file);
    call.signal.throwIfAborted();
    if (standing.state === 'pending' || !save) {
      if (clock.now() >= deadline) {
        const why = standing.state === 'pending' ? standing.why : '';
        const error = `Timed out after ${timeout + waited} ms waiting for the page to run ${quote(file, 200)}: ${why}`;
        throw refuse(error, { met: false, ...ifHidden() });
      }
      await pause(LOOK_EVERY, call.signal);
    } else if (settledAt < 0 || (link.lastActive > settledAt && clock.now() < deadline)) {
      // One update may lead to another, or to a reload, so the standing is found again afterwards.
      const isNewPage = documentStart() > save.changedAt && startUpLeft() > -LONGEST_START_UP;
      const cap = isNewPage ? LONGEST_START_UP : LONGEST_SETTLING;
      unsettled = await settleAfterEdit(link, { savedAt: save.changedAt, isNewPage, cap }, call);
      settledAt = clock.wallTime();
    } else {
      const result = await answer(edits, standing, save, call);
      // The build that has ended may have been one from before the save.
      const mayFollow = link.lastActive > settledAt || clock.wallTime() - save.changedAt < (link.timeToBegin ?? 0);
      if (result.met && isEmpty(result.changes as Fields) && mayFollow && clock.now() < deadline) {
        await pause(LOOK_AGAIN, call.signal);
        continue;
      }
      const whole = { ...result, ...(unsettled.length && { settled: false, pending: unsettled }) };
      return Object.fromEntries(Object.entries(whole).map(([key, value]) => [key, ours(value)]));
    }
  }
}
