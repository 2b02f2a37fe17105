import { clock } from '../base/native-clock.js';

const POLL = 100;
/** So many times as long as a look takes passes before the next. */
const REST = 16;

/**
 * Resolves to whether `check` came true within `timeout`. Timers crawl in a hidden tab, so `check` is given
 * `wake`, to have itself called again when something changes.
 */
export async function waitUntil(
  check: (wake: () => void) => boolean,
  timeout: number,
  signal: AbortSignal,
): Promise<boolean> {
  let resume: (() => void) | undefined;
  let restUntil = 0;
  let expired = timeout <= 0;
  const interrupt = (): void => resume?.();
  // A page that changes all the time must not spend itself on being looked at.
  const wake = (): void => void (clock.now() >= restUntil && interrupt());
  let poll = clock.startTimer(function look() {
    poll = clock.startTimer(look, POLL);
    wake();
  }, POLL);
  const deadline = clock.startTimer(() => {
    expired = true;
    interrupt();
  }, timeout);
  signal.addEventListener('abort', interrupt);
  try {
    for (;;) {
      signal.throwIfAborted();
      const started = clock.now();
      if (check(wake)) return true;
      if (expired) return false;
      const cost = clock.now() - started;
      restUntil = cost > 2 ? started + cost * REST : 0;
      await new Promise<void>((resolve) => (resume = resolve));
    }
  } finally {
    clock.stopTimer(poll);
    clock.stopTimer(deadline);
    signal.removeEventListener('abort', interrupt);
  }
}
