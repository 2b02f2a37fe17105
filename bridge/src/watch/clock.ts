// Our own waiting. It keeps its cause, goes round the patches that follow the app's timers, and works in a hidden tab,
// where no frame is drawn and a timer may be a second late.

import { clock } from '../base/native-clock.js';
import { enter, heldCause } from './cause.js';

// eslint-disable-next-line @typescript-eslint/unbound-method -- it is called on a port
const { postMessage } = MessagePort.prototype;

export const FRAME = 16;
const HIDDEN_LATENESS = 1000;
const MICROTASKS_PASSED = 50;

/** Calls back in a task of its own, with no delay in any tab. */
export function post(callback: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  postMessage.call(port2, null);
}

const underWay = new Set<() => void>();

/** For a document's last moment, after which no task runs. A wait that begins later never ends. */
export function endWaits(): void {
  for (const end of [...underWay]) end();
}

/** `start` is given what ends the wait, and may return what cleans up after it. */
function wait(start: (done: () => void) => (() => void) | void): Promise<void> {
  const cause = heldCause();
  return new Promise((resolve) => {
    function end(): void {
      if (!underWay.delete(end)) return;
      cleanUp?.();
      if (cause) enter(cause);
      resolve();
    }
    underWay.add(end);
    const cleanUp = start(end);
  });
}

/** Lets the app's framework render. */
export const nextTask = (): Promise<void> => wait(post);

/** Like a timer, but on time in a hidden tab, where it passes messages through the last second. Returns its undoing. */
export function after(ms: number, callback: () => void): () => void {
  const due = clock.now() + ms;
  let timer: number | undefined;
  let isCancelled = false;
  function check(): void {
    if (isCancelled) return;
    const left = due - clock.now();
    if (left <= 0) callback();
    else arm(left);
  }
  function arm(left: number): void {
    const delay = document.hidden ? left - HIDDEN_LATENESS : left;
    if (delay > 0) timer = clock.startTimer(check, Math.ceil(delay));
    else post(check);
  }
  arm(ms);
  return () => {
    isCancelled = true;
    clock.stopTimer(timer);
  };
}

/** Ends early once `signal` aborts, and then throws. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  await wait((done) => {
    const cancel = after(ms, done);
    signal?.addEventListener('abort', done);
    return () => {
      cancel();
      signal?.removeEventListener('abort', done);
    };
  });
  signal?.throwIfAborted();
}

/** After the page's own callbacks for its next frame. A covered window may draw none, though it counts as visible. */
export const nextFrame = (patience = FRAME * 6): Promise<void> =>
  wait((done) => {
    clock.requestFrame?.(() => post(done));
    return after(document.hidden ? FRAME : patience, done);
  });

/** After each real event, the browser runs every promise that is due. A script can only let many of them pass. */
export async function duePromises(count = MICROTASKS_PASSED): Promise<void> {
  const cause = heldCause();
  // eslint-disable-next-line @typescript-eslint/await-thenable -- an app may have replaced Promise
  for (let hops = 0; hops < count; hops++) await undefined;
  if (cause) enter(cause);
}
