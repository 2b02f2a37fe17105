// Follows what an act asks of the browser itself, and hears of again by an event or a callback.

import { patchNative } from '../base/patch.js';
import { enter } from './cause.js';
import { beginBriefly } from './requests.js';
import type { Work } from './work.js';

/** A database that another tab blocks never opens. */
const LONGEST_WAIT = 10_000;
const LONGEST_MESSAGE = 250;

export function followStorage(work: Work, stop: AbortSignal): void {
  function follow(owner: object | undefined, methods: string, description: string, endings: string): void {
    for (const method of methods.split(' ')) {
      patchNative(owner as Record<string, unknown> | undefined, method, stop, (proceed, _args, self) => {
        const outcome = proceed();
        if (work.causeNow() !== 'act') return outcome;
        const end = beginBriefly(work, description, LONGEST_WAIT);
        for (const type of endings.split(' '))
          ((outcome ?? self) as EventTarget).addEventListener(type, end, { signal: stop });
        stop.addEventListener('abort', end);
        return outcome;
      });
    }
  }
  follow(window.IDBFactory?.prototype, 'open deleteDatabase', 'IndexedDB', 'success error blocked');
  follow(window.IDBDatabase?.prototype, 'transaction', 'IndexedDB', 'complete abort');
  follow(FileReader.prototype, 'readAsText readAsDataURL readAsArrayBuffer', 'reading a file', 'loadend');
}

/** The browser calls the function that changes the page a frame later, once it has a picture of the old one. */
export function followViewTransitions(work: Work, stop: AbortSignal): void {
  patchNative(Document.prototype, 'startViewTransition', stop, (proceed, args) => {
    const [given] = args as [(() => unknown) | { update?: () => unknown } | undefined];
    const update = typeof given === 'function' ? given : given?.update;
    if (!update || work.causeNow() !== 'act') return proceed();
    const asTheAct = (): unknown => {
      if (!stop.aborted) enter('act');
      return update();
    };
    args[0] = typeof given === 'function' ? asTheAct : { ...given, update: asTheAct };
    const transition = proceed() as ViewTransition;
    const end = beginBriefly(work, 'a view transition', LONGEST_WAIT);
    transition.finished.then(end, end);
    stop.addEventListener('abort', end);
    return transition;
  });
}

/** A message that the act posts to its own window is heard a task later. */
export function followWindowMessages(work: Work, stop: AbortSignal): void {
  patchNative(window, 'postMessage', stop, (proceed) => {
    const outcome = proceed();
    if (work.causeNow() !== 'act') return outcome;
    // One for another origin is never heard.
    const end = beginBriefly(work, 'a message', LONGEST_MESSAGE);
    work.hasPostedToWindow = true;
    addEventListener('message', end, { once: true, signal: stop });
    return outcome;
  });
}
