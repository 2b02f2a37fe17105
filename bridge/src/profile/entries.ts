// Times each entry into the app's code. The browser names only a long frame's outermost script, which is mostly a
// framework's dispatcher or a wrapper of ours.

import { clock } from '../base/native-clock.js';
import { patch } from '../base/patch.js';
import { field } from '../inspect/preview.js';
import type { Page } from '../page/page.js';
import { isElement } from '../read/dom.js';
import { propsOf } from '../read/react.js';
import { listenersOf } from '../read/wiring.js';

const EVENTS =
  'click dblclick pointerdown pointerup mousedown mouseup keydown keyup input change submit focusin focusout wheel drop';
const SHORTEST = 8;
const MOST_KEPT = 2000;

export interface Entry {
  start: number;
  /** Absent for the code after an `await`, whose end nobody tells. */
  ms?: number;
  what: string;
  /** The function that ran, or else the stack of the line that asked for this. */
  handler?: unknown;
  asked?: Error;
}

/** The handlers that the event passes, where their framework keeps them in reach. */
function handlersOf(path: Element[], type: string): unknown[] {
  const wanted = new RegExp(
    `^on${type === 'input' ? '(input|change)' : type.replace('dblclick', '(dbl|double)click')}$`,
    'i',
  );
  const named = (owner: unknown): unknown[] =>
    Object.keys(owner ?? {})
      .filter((key) => wanted.test(key))
      .map((key) => field(owner, key));
  const each = path.flatMap((element) => {
    const ofFramework = [...named(propsOf(element)), ...named(field(field(element, '__vnode'), 'props'))];
    const added = listenersOf(element)
      .filter((one) => one.type === type)
      .map(({ callback }) => callback);
    return ofFramework.length ? ofFramework : [...added, Reflect.get(element, `on${type}`) as unknown];
  });
  return each.filter((one) => typeof one === 'function');
}

export function followEntries(page: Page, stop: AbortSignal): Entry[] {
  const entries: Entry[] = [];
  const keep = (entry: Entry): unknown => entries.length < MOST_KEPT && !stop.aborted && entries.push(entry);
  const now = (): number => clock.sinceStart();

  const begun = new WeakMap<Event, number>();
  function onEventsEnd(event: Event): void {
    const start = begun.get(event) ?? now();
    if (now() - start < SHORTEST) return;
    const path = event.composedPath().filter((one) => one instanceof Node && isElement(one));
    keep({ start, ms: now() - start, what: `${event.type} handlers`, handler: handlersOf(path, event.type)[0] });
  }
  for (const type of EVENTS.split(' ')) {
    addEventListener(type, (event) => begun.set(event, now()), { capture: true, passive: true, signal: stop });
    addEventListener(type, (event) => page.errors.quietly(() => onEventsEnd(event)), { passive: true, signal: stop });
  }

  for (const method of ['setTimeout', 'setInterval', 'requestAnimationFrame', 'requestIdleCallback'] as const) {
    patch(window, method, stop, (proceed, args) => {
      const [[callback], asked] = [args, new Error()];
      if (typeof callback === 'function')
        args[0] = function (this: unknown, ...given: unknown[]): unknown {
          const start = now();
          try {
            return Reflect.apply(callback, this, given) as unknown;
          } finally {
            if (now() - start >= SHORTEST) keep({ start, ms: now() - start, what: `a callback of ${method}`, asked });
          }
        };
      return proceed();
    });
  }

  const afterAwait = (what: string) => (proceed: () => unknown) => {
    const asked = new Error();
    return Promise.resolve(proceed()).finally(() => keep({ start: now(), what, asked }));
  };
  patch(window, 'fetch', stop, afterAwait('the code after a fetch'));
  for (const method of ['json', 'text'] as const)
    patch(Response.prototype, method, stop, afterAwait("the code after a response's body"));
  return entries;
}
