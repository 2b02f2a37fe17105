import { isNative } from './patch.js';

interface Timers {
  startTimer: (callback: () => void, ms: number) => number;
  stopTimer: (timer?: number) => void;
}

interface Scheduler {
  postTask(callback: () => void, options: { delay: number }): unknown;
}

/** For a page whose timers were faked before this code loaded. No library for that fakes the scheduler. */
function timersOf(scheduler: Scheduler): Timers {
  const running = new Set<number | undefined>();
  let count = 0;
  return {
    startTimer(callback, delay) {
      const timer = ++count;
      running.add(timer);
      scheduler.postTask(() => running.delete(timer) && callback(), { delay: Math.max(0, delay) });
      return timer;
    },
    stopTimer: (timer) => void running.delete(timer),
  };
}

/** The browser's own timers and time, taken as this code loads, since an app may later fake them. */
function takeClock() {
  // A server that renders the app loads this code too.
  const { requestAnimationFrame, document, scheduler } = globalThis as Partial<typeof window> & {
    scheduler?: Scheduler;
  };
  const isFaked = (method: unknown): boolean => !!document && !isNative(method);
  const own = { startTimer: setTimeout.bind(globalThis), stopTimer: clearTimeout.bind(globalThis) } as Timers;
  // No library for that fakes a file's date either.
  const wallTime = isFaked(Date.now) ? () => new File([], '').lastModified : Date.now;
  const [start, { timeOrigin }] = [wallTime(), performance];
  return {
    ...(scheduler && isFaked(setTimeout) ? timersOf(scheduler) : own),
    requestFrame: requestAnimationFrame?.bind(globalThis),
    now: isFaked(Reflect.get(performance, 'now')) ? () => wallTime() - start : performance.now.bind(performance),
    sinceStart: isFaked(Reflect.get(performance, 'now'))
      ? () => wallTime() - timeOrigin
      : performance.now.bind(performance),
    /** Shared by the documents of a tab. */
    wallTime,
  };
}

export type Clock = ReturnType<typeof takeClock>;

/** The code that is loaded on first use puts the first load's clock in here. */
export const clock = takeClock();

/** Calls back every `ms`, until what it returns is called. */
export function repeat(callback: () => void, ms: number): () => void {
  let timer = clock.startTimer(function tick() {
    timer = clock.startTimer(tick, ms);
    callback();
  }, ms);
  return () => clock.stopTimer(timer);
}

/** `queueMicrotask`, which fake timers replace. */
export const soon = (callback: () => void): void => void Promise.resolve().then(callback);
