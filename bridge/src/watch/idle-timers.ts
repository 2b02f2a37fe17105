// A library may start a timer at every click that then shows nothing, such as one that waits for a second click.

import { whileConnected } from '../page/connection-state.js';
import type { Work } from './work.js';

const TIMES_TO_BE_SURE = 2;
const MOST_KNOWN = 200;
/** The keys of `changes` whose time `lastShown` has. Any timer may have caused the others. */
const TIMED = new Set(['dom', 'visual', 'requests']);

/** By where each was started: how often it has fired to no effect. One effect rules it out for good. */
const idleCounts = whileConnected(() => new Map<string, number>());

export const isKnownIdle = (origin: string): boolean => (idleCounts().get(origin) ?? 0) >= TIMES_TO_BE_SURE;

/** Learns from the timers that an act has fired, given what its answer tells of: keys, and work that is pending. */
export function learnIdleTimers({ firedTimers, lastShown }: Work, told: string[]): void {
  const counts = idleCounts();
  const isAllTimed = told.every((key) => lastShown && TIMED.has(key));
  for (const [origin, time] of firedTimers) {
    const count = isAllTimed && time > lastShown ? (counts.get(origin) ?? 0) + 1 : -Infinity;
    if (counts.has(origin) || counts.size < MOST_KNOWN) counts.set(origin, count);
  }
}
