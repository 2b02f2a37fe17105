import { clock } from '../base/native-clock.js';
import type { Page } from '../page/page.js';

const LONGEST_IDLE = 600_000;

export const isIdleSince = (time: number): boolean => clock.wallTime() - time >= LONGEST_IDLE;

/** Calls back once no agent has sent a command for ten minutes, counted from `since` at the earliest. */
export function whenIdle(page: Page, since: number, stop: AbortSignal, callback: () => void): void {
  let timer: number | undefined;
  function check(): void {
    const left = Math.max(since, page.usedAt ?? 0) + LONGEST_IDLE - clock.wallTime();
    if (left > 0) timer = clock.startTimer(check, left);
    else callback();
  }
  stop.addEventListener('abort', () => clock.stopTimer(timer));
  check();
}
