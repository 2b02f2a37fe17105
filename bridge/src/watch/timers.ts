// Follows the timers, frames and messages that an act starts.

import { enter } from './cause.js';
import { after, FRAME, post, startTimer, stopTimer } from './clock.js';
import { patch } from './patch.js';
import type { Work } from './work.js';

type Callback = (this: unknown, ...args: unknown[]) => unknown;
type Kind = 'timeout' | 'interval' | 'frame' | 'idle';

/** A longer timer hides a toast or gives up on something. A shorter one may be a debounce. */
const LONGEST_AWAITED = 1000;
/** A loop this quick is an animation or a job in steps, and is awaited while it changes anything. */
const QUICK = 250;
const MOST_IDLE_ROUNDS = 3;
/** A slower loop is a clock or a poll, unless it ends within this time. */
const LONGEST_SLOW_LOOP = 1500;

/** The rounds of one function with one delay. */
interface Loop {
  started: number;
  rounds: number;
  idleRounds: number;
  effectsSeen: number;
}

function isWorthAwaiting(kind: Kind, delay: number, { started, rounds, idleRounds }: Loop): boolean {
  if (delay <= QUICK) return idleRounds < MOST_IDLE_ROUNDS;
  if (delay > LONGEST_AWAITED || kind === 'interval') return false;
  return !rounds || performance.now() + delay - started <= LONGEST_SLOW_LOOP;
}

export function followTimers(view: typeof window, work: Work, stop: AbortSignal): void {
  const loops = new Map<string, Loop>();
  const awaited = new Map<string, () => void>();
  const cancelFrame = view.cancelAnimationFrame.bind(view);
  const keyOf = (kind: Kind, id: unknown): string => `${kind === 'interval' ? 'timeout' : kind} ${id as number}`;
  // A component that renders again often stops its clock and starts it anew.
  let stoppedOldIntervals = 0;

  function loopOf(callback: Callback, delay: number): Loop {
    const key = `${delay} ${Function.prototype.toString.call(callback)}`;
    const loop = loops.get(key) ?? { started: performance.now(), rounds: 0, idleRounds: 0, effectsSeen: work.effects };
    loops.set(key, loop);
    return loop;
  }

  function schedule(kind: Kind, proceed: () => unknown, args: unknown[]): unknown {
    const callback = args[0] as Callback;
    if (typeof callback !== 'function' || work.causeNow() !== 'act') return proceed();
    if (kind === 'interval' && stoppedOldIntervals > 0 && stoppedOldIntervals--) return proceed();
    const delay = kind === 'frame' || kind === 'idle' ? FRAME : Number(args[1]) || 0;
    const loop = loopOf(callback, delay);
    if (!isWorthAwaiting(kind, delay, loop)) return proceed();

    const done = work.begin(kind === 'frame' ? 'animation frames' : `a timer of ${delay} ms`);
    let disarm: (() => void) | undefined;
    function end(): void {
      disarm?.();
      awaited.delete(key);
      done();
    }
    function run(this: unknown, ...given: unknown[]): unknown {
      if (stop.aborted || !awaited.has(key)) return callback.apply(this, given);
      loop.rounds++;
      loop.idleRounds = loop.effectsSeen === work.effects ? loop.idleRounds + 1 : 0;
      loop.effectsSeen = work.effects;
      if (kind === 'interval' && isWorthAwaiting(kind, delay, loop)) arm();
      else end();
      enter('act');
      return callback.apply(this, given);
    }
    function arm(): void {
      disarm?.();
      if (kind === 'frame' && document.hidden) {
        // The frame would come only once the tab is shown, and the app would stay half way until then.
        disarm = after(FRAME, () => {
          cancelFrame(id as number);
          run(performance.now());
        });
      } else {
        // The app may clear it with a function that it took before our patch.
        const timer = startTimer(end, delay + QUICK);
        disarm = () => stopTimer(timer);
      }
    }
    args[0] = run;
    const id = proceed();
    const key = keyOf(kind, id);
    awaited.set(key, end);
    arm();
    return id;
  }

  function follow(kind: Kind, start: keyof Window, clear: keyof Window): void {
    if (!(start in view)) return;
    patch(view, start, stop, (proceed, args) => schedule(kind, proceed, args));
    patch(view, clear, stop, (proceed, [id]) => {
      const end = awaited.get(keyOf(kind, id));
      if (end) end();
      else if (kind === 'interval' && id && work.causeNow() === 'act') stoppedOldIntervals++;
      return proceed();
    });
  }
  follow('timeout', 'setTimeout', 'clearTimeout');
  follow('interval', 'setInterval', 'clearInterval');
  follow('frame', 'requestAnimationFrame', 'cancelAnimationFrame');
  follow('idle', 'requestIdleCallback', 'cancelIdleCallback');
  stop.addEventListener('abort', () => awaited.forEach((end) => end()));
}

/** A scheduler such as React's does its work in messages to itself, whose listener was set long before. */
export function followMessages(work: Work, stop: AbortSignal): void {
  patch(MessagePort.prototype, 'postMessage', stop, (proceed) => {
    const cause = work.causeNow();
    const outcome = proceed();
    if (!cause) return outcome;
    const end = cause === 'act' ? work.begin('rendering') : undefined;
    work.messages[cause]++;
    // Two messages of ours take longer than one of the app's.
    post(() =>
      post(() => {
        work.messages[cause]--;
        end?.();
      }),
    );
    return outcome;
  });
}
