import { clock } from './native-clock.js';

const POLL = 25;
/** How long after its scripts have run an app may still be registering actions. */
export const START_UP = 3000;
const LONGEST_LOAD = 5000;

/** Ends once `check` is true, or after `timeout`. */
export async function pollUntil(check: () => boolean, timeout: number): Promise<void> {
  const end = clock.now() + timeout;
  while (clock.now() < end && !check()) await new Promise<void>((resolve) => clock.startTimer(resolve, POLL));
}

/** When the document's own scripts had all run, or 0 if they have not yet. */
function scriptsRanAt(): number {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.domContentLoadedEventEnd || (document.readyState === 'complete' ? 1 : 0);
}

/** When this document began to load, as `Date.now()` counts. `timeOrigin` falls behind while the machine sleeps. */
export const documentStart = (): number => clock.wallTime() - clock.sinceStart();

let loadAwaited = false;

/** A call that waited through a reload comes right after the login, before the app has set its permissions. */
export async function waitForScripts(): Promise<void> {
  if (loadAwaited) return;
  await pollUntil(() => scriptsRanAt() > 0, LONGEST_LOAD);
  loadAwaited = true;
}

export const sinceScriptsRan = (): number => clock.now() - (scriptsRanAt() || clock.now());

/** How much longer the page counts as only just loaded. */
export const startUpLeft = (): number => START_UP - sinceScriptsRan();
