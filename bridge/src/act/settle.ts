import { clock } from '../base/native-clock.js';
import { after, FRAME, nextFrame, nextTask } from '../watch/clock.js';
import type { Watch } from '../watch/watch.js';

/** Two frames, in which observers and the browser's own events get to report. */
export const QUIET = FRAME * 2;
export const LONGEST_CAP = 30_000;
const MOST_PENDING_TOLD = 8;
const ASK_AGAIN = 50;
/** For the first frame after the gesture, on an overloaded machine. */
const SLOWEST_FRAME = 500;

interface Patience {
  /** The longest wait, in ms. */
  cap: number;
  quiet: number;
  signal: AbortSignal;
  /** Called at each look, at most once a frame. */
  onLook?: () => void;
  /** Asked once all else is quiet. */
  isModuleLoading?: () => Promise<boolean>;
}

/** Waits until all that the act set off has ended, or the page is being left. Gives what was still going on at the cap. */
export async function settle(
  { work, signs, departure, excuseOrnaments }: Watch,
  { cap, quiet, signal, onLook, isModuleLoading }: Patience,
): Promise<string[]> {
  const deadline = clock.now() + cap;
  const shownSigns = (): string[] => signs.flatMap((sign) => sign() ?? []);
  let lastLook = -Infinity;
  let isLoading = false;
  let isDrawn = false;
  work.stir();

  function rest(ms: number): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve) => {
      const cancel = after(ms, wake);
      function wake(): void {
        cancel();
        if (work.onStir === wake) delete work.onStir;
        signal.removeEventListener('abort', wake);
        resolve();
      }
      work.onStir = wake;
      signal.addEventListener('abort', wake);
    });
  }

  for (;;) {
    signal.throwIfAborted();
    if (departure.hasBegun) return [];
    // Work that ends here may go on in the promises that wait for it.
    await nextTask();
    const isLook = clock.now() - lastLook >= FRAME;
    if (isLook) {
      onLook?.();
      lastLook = clock.now();
    }
    excuseOrnaments();
    const now = clock.now();
    const quietLeft = work.lastStir + quiet - now;
    const jobs = work.pending();
    if (now >= deadline) {
      const pending = [...new Set([...jobs, ...shownSigns(), ...(isLoading ? ['a module is loading'] : [])])].slice(
        0,
        MOST_PENDING_TOLD,
      );
      return pending.length || quietLeft <= 0 || cap <= quiet * 2 ? pending : ['the page is still changing'];
    }
    if (departure.hasBegun) return [];
    if (jobs.length) {
      await rest(deadline - now);
    } else if ((isLook || quietLeft <= 0) && shownSigns().length) {
      await rest(Math.min(FRAME, deadline - now));
      // The events of an animation's end come with the next frame, which a slow machine may take long to draw.
      if (!shownSigns().length) await nextFrame();
      // What a sign's end sets off gets its own quiet time.
      work.stir();
    } else if (quietLeft > 0 || !isDrawn) {
      // Observers report with a frame, which a slow machine may take longer than the quiet time to draw.
      const frame = nextFrame(isDrawn ? undefined : Math.min(SLOWEST_FRAME, deadline - now));
      await Promise.all([rest(Math.max(0, Math.min(quietLeft, deadline - now))), frame]);
      isDrawn = true;
    } else {
      const { lastStir } = work;
      const answer = isModuleLoading && (await Promise.race([isModuleLoading(), rest(deadline - now)]));
      // A server that is compiling may not answer at all.
      const wasLoading = isLoading;
      isLoading = !!isModuleLoading && (answer ?? true);
      if (!isLoading && !wasLoading && lastStir === work.lastStir) return [];
      if (isLoading) await rest(Math.min(ASK_AGAIN, deadline - clock.now()));
      work.stir();
    }
  }
}

/** Settles and ends the watch. In the document's last moment there is no time for another look. */
export async function settleAndEnd(watch: Watch, patience: Patience): Promise<string[]> {
  const settled = settle(watch, { ...patience, isModuleLoading: watch.isModuleLoading });
  const pending = await Promise.race([settled, watch.departure.gone.then(() => [])]);
  watch.end();
  return pending;
}
