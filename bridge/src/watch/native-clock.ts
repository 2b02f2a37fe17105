/** The browser's own timers and time, taken as this code loads, since an app may later fake them. */
function takeClock() {
  return {
    startTimer: setTimeout.bind(globalThis) as (callback: () => void, ms: number) => number,
    stopTimer: clearTimeout.bind(globalThis) as (timer?: number) => void,
    // A server that renders the app loads this code too.
    requestFrame: (globalThis as Partial<typeof window>).requestAnimationFrame?.bind(globalThis),
    now: performance.now.bind(performance),
    /** Shared by the documents of a tab. */
    wallTime: Date.now,
  };
}

export type Clock = ReturnType<typeof takeClock>;

/** The code that is loaded on first use puts the first load's clock in here. */
export const clock = takeClock();
