const POLL = 100;
/** How long after its scripts have run an app may still be registering actions. */
export const START_UP = 3000;
const LONGEST_LOAD = 5000;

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
  const wake = (): void => void (performance.now() >= restUntil && interrupt());
  const poll = setInterval(interrupt, POLL);
  const deadline = setTimeout(() => {
    expired = true;
    interrupt();
  }, timeout);
  signal.addEventListener('abort', interrupt);
  try {
    for (;;) {
      signal.throwIfAborted();
      const started = performance.now();
      if (check(wake)) return true;
      if (expired) return false;
      const cost = performance.now() - started;
      restUntil = cost > 5 ? started + cost * 4 : 0;
      await new Promise<void>((resolve) => (resume = resolve));
    }
  } finally {
    clearInterval(poll);
    clearTimeout(deadline);
    signal.removeEventListener('abort', interrupt);
  }
}

/** When the document's own scripts had all run, or 0 if they have not yet. */
function scriptsRanAt(): number {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.domContentLoadedEventEnd || (document.readyState === 'complete' ? 1 : 0);
}

let loadAwaited = false;

/** A call that waited through a reload comes right after the login, before the app has set its permissions. */
export async function waitForScripts(signal: AbortSignal): Promise<void> {
  if (loadAwaited) return;
  await waitUntil(() => scriptsRanAt() > 0, LONGEST_LOAD, signal);
  loadAwaited = true;
}

export const sinceScriptsRan = (): number => performance.now() - (scriptsRanAt() || performance.now());

/** How much longer the page counts as only just loaded. */
export const startUpLeft = (): number => START_UP - sinceScriptsRan();
