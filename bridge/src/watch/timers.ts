// Follows the timers, frames and messages that an act starts.

import { clock } from '../base/native-clock.js';
import { patchNative } from '../base/patch.js';
import { whileConnected } from '../page/connection-state.js';
import { enter } from './cause.js';
import { after, FRAME, post } from './clock.js';
import { isKnownIdle } from './idle-timers.js';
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

/** Timers that begin for no cause that we know, as in an observer's callback, may be the act's. */
const MOST_UNTRACED = 5;
const MOST_KNOWN_LOOPS = 200;
/** A longer timer may be a helper's that serves many callers, which its stack tells apart. */
const BRIEF = 100;
/** In these an app does its own work. An ornament begins at a press, or in a render. */
const DELIBERATE = /^(click|dblclick|input|change|submit|keydown|keyup)$/;
/** By how many ms a timer that ends an ornament may differ from the ornament's animation. */
const ABOUT_AS_LONG = 25;

/** The untraced timers that have been seen to start themselves again, as a clock does. */
const knownLoops = whileConnected(() => new Set<string>());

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
  return !rounds || clock.now() + delay - started <= LONGEST_SLOW_LOOP;
}

/** Returns what stops waiting for the timers that only clear away an ornament, given how long those take. */
export function followTimers(view: typeof window, work: Work, stop: AbortSignal): (durations: () => number[]) => void {
  const loops = new Map<string, Loop>();
  const awaited = new Map<string, () => void>();
  /** The delays of the awaited timers that may be an ornament's. */
  const incidental = new Map<string, number>();
  let untraced = 0;
  const keyOf = (kind: Kind, id: unknown): string => `${kind === 'interval' ? 'timeout' : kind} ${id as number}`;
  // A component that renders again often stops its clock and starts it anew.
  let stoppedOldIntervals = 0;

  function isWorthGuessing(name: string): boolean {
    const known = knownLoops();
    if (loops.get(name)?.rounds && known.size < MOST_KNOWN_LOOPS) known.add(name);
    return !known.has(name) && !loops.has(name) && untraced++ < MOST_UNTRACED;
  }

  function schedule(kind: Kind, proceed: () => unknown, args: unknown[]): unknown {
    const [callback, cause] = [args[0] as Callback, work.causeNow()];
    if (typeof callback !== 'function' || !(cause ? cause === 'act' : kind === 'timeout')) return proceed();
    if (kind === 'interval' && stoppedOldIntervals > 0 && stoppedOldIntervals--) return proceed();
    const delay = kind === 'frame' || kind === 'idle' ? FRAME : Number(args[1]) || 0;
    const name = `${delay} ${Function.prototype.toString.call(callback)}`;
    if (!cause && (delay > LONGEST_AWAITED || !isWorthGuessing(name))) return proceed();
    const loop = loops.get(name) ?? { started: clock.now(), rounds: 0, idleRounds: 0, effectsSeen: work.effects };
    loops.set(name, loop);
    if (!isWorthAwaiting(kind, delay, loop)) return proceed();

    const isLong = kind === 'timeout' && delay > QUICK / 3;
    const eventType = window.event?.type ?? '';
    // What is typed decides whether a debounce has an effect.
    const origin = isLong && !work.hasTyped ? name + (delay > BRIEF ? new Error().stack : '') : undefined;
    if (origin && isKnownIdle(origin)) return proceed();

    const done = work.begin(kind === 'frame' ? 'animation frames' : `a timer of ${delay} ms`);
    let disarm: (() => void) | undefined;
    function end(): void {
      disarm?.();
      awaited.delete(key);
      incidental.delete(key);
      done();
    }
    function run(this: unknown, ...given: unknown[]): unknown {
      if (stop.aborted || !awaited.has(key)) return callback.apply(this, given);
      if (origin && !work.firedTimers.has(origin)) work.firedTimers.set(origin, clock.now());
      loop.rounds++;
      loop.idleRounds = loop.effectsSeen === work.effects ? loop.idleRounds + 1 : 0;
      loop.effectsSeen = work.effects;
      if (kind === 'interval' && isWorthAwaiting(kind, delay, loop)) arm();
      else end();
      enter(cause);
      return callback.apply(this, given);
    }
    function arm(): void {
      disarm?.();
      if (kind === 'frame' && document.hidden) {
        // The frame would come only once the tab is shown, and the app would stay half way until then.
        disarm = after(FRAME, () => {
          view.cancelAnimationFrame(id as number);
          run(clock.now());
        });
      } else {
        // The app may clear it with a function that it took before our patch.
        const timer = clock.startTimer(end, delay + QUICK);
        disarm = () => clock.stopTimer(timer);
      }
    }
    args[0] = run;
    const id = proceed();
    const key = keyOf(kind, id);
    awaited.set(key, end);
    if (isLong && !DELIBERATE.test(eventType)) incidental.set(key, delay);
    arm();
    return id;
  }

  function follow(kind: Kind, start: keyof Window, clear: keyof Window): void {
    patchNative(view, start, stop, (proceed, args) => schedule(kind, proceed, args));
    patchNative(view, clear, stop, (proceed, [id]) => {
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
  return (durations) => {
    const lengths = incidental.size ? durations() : [];
    for (const [key, delay] of incidental)
      if (lengths.some((length) => Math.abs(length - delay) <= ABOUT_AS_LONG)) awaited.get(key)?.();
  };
}

/** A scheduler such as React's does its work in messages to itself, whose listener was set long before. */
export function followMessages(work: Work, stop: AbortSignal): void {
  patchNative(MessagePort.prototype, 'postMessage', stop, (proceed) => {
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
