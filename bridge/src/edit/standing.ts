// Whether a page runs a file as it is on disk.

import type { Save } from '../base/dev-news.js';
import { scrub } from '../privacy/redact.js';

const LONGEST_ERROR = 600;
// eslint-disable-next-line no-control-regex -- a terminal's colours begin with one
const COLOUR = /\u001b\[[\d;]*m/g;

export type Standing =
  /** `at` is when the new code came. `mayBeUnused` and `mayBeOld` each say why. */
  | { state: 'updated' | 'reloaded'; at: number; mayBeUnused?: string; mayBeOld?: string }
  | { state: 'failed'; buildError: string }
  | { state: 'not loaded'; why: string }
  /** An update may be on its way. `isGuess` is where the page may not use the file at all. */
  | { state: 'pending'; why: string; isGuess?: boolean }
  /** None will come. */
  | { state: 'old'; why: string };

/** The page's side of one bundler's hot updates. */
export interface HotLink {
  /** How long after a save its update may begin, where the bundler does not say which files a build has. */
  readonly timeToBegin?: number;
  /** When it last saw a sign of an update. */
  readonly lastActive: number;
  standingOf(save: Save): Promise<Standing>;
  /** Names an update of any file that has yet to be applied. */
  underWay(): string | undefined;
}

export const pending = (why: string, isGuess?: boolean): Standing => ({ state: 'pending', why, isGuess });

export const failed = (error: string): Standing => ({
  state: 'failed',
  buildError: scrub(error.replace(COLOUR, ''), LONGEST_ERROR),
});
