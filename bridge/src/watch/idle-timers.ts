// A library may start a timer at every click that then shows nothing, such as one that waits for a second click.

import { whileConnected } from '../connection-state.js';
import { clock } from './native-clock.js';
import type { Work } from './work.js';

const TIMES_TO_BE_SURE = 2;
const MOST_KNOWN = 200;

/** By where each was started: how often it has fired to no effect. One effect rules it out for good. */
const idleCounts = whileConnected(() => new Map<string, number>());

export interface IdleTimers {
  isKnownIdle(origin: string): boolean;
  noteFiring(origin: string): void;
}

/** Learns from the timers that fire until `stop`. */
export function learnIdleTimers(work: Work, stop: AbortSignal): IdleTimers {
  const counts = idleCounts();
  const fired = new Map<string, number>();
  stop.addEventListener('abort', () => {
    for (const [origin, time] of fired) {
      const count = time > work.lastShown && !work.pending().length ? (counts.get(origin) ?? 0) + 1 : -Infinity;
      if (counts.has(origin) || counts.size < MOST_KNOWN) counts.set(origin, count);
    }
  });
  return {
    isKnownIdle: (origin) => (counts.get(origin) ?? 0) >= TIMES_TO_BE_SURE,
    noteFiring: (origin) => void (fired.has(origin) || fired.set(origin, clock.now())),
  };
}
