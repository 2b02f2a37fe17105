// No API in a page tells of an `import()` that is on its way. These are the signs of one.

import { MODULES_HEADER } from '../base/dev-paths.js';
import { clock } from '../base/native-clock.js';
import { MODULES_URL, shared } from '../base/shared.js';
import type { Network } from '../capture/network.js';
import { scrub } from '../privacy/redact.js';
import { attributeOf, isElement, matches } from '../read/dom.js';
import { listenersOf } from '../read/wiring.js';
import { beginBriefly } from './requests.js';
import type { Sign } from './signs.js';
import type { Work } from './work.js';

const LOADS = 'script[src],link[rel=stylesheet][href],link[rel=modulepreload][href]';
const LONGEST_LOAD = 30_000;
/** For a sign that may as well mean nothing. */
const LONGEST_GUESS = 2500;

/** Holds the act for a script or a style sheet that it has added. */
export function followLoad(element: Element, work: Work, stop: AbortSignal): void {
  const isRun = /^(|module|(text|application)\/javascript)$/.test(attributeOf(element, 'type') ?? '');
  if (!matches(element, LOADS) || !(isRun || matches(element, 'link')) || (element as HTMLLinkElement).sheet) return;
  const end = beginBriefly(work, 'a script or a style sheet', LONGEST_LOAD);
  for (const type of ['load', 'error']) element.addEventListener(type, end, { signal: stop });
  stop.addEventListener('abort', end);
}

/** An `import()` shows only once its file has come, and that file may import others. */
export function followScripts(work: Work, stop: AbortSignal): void {
  const observer = new PerformanceObserver((list) => {
    const entries = list.getEntries() as PerformanceResourceTiming[];
    if (entries.some(({ initiatorType }) => initiatorType === 'script')) beginBriefly(work, 'scripts', 100);
  });
  observer.observe({ type: 'resource' });
  stop.addEventListener('abort', () => observer.disconnect());
}

/** Gives what asks our dev server whether it is sending a module that was asked for since now. */
export function askingDevServer({ fetch }: Network): (() => Promise<boolean>) | undefined {
  const [url, started] = [shared[MODULES_URL], clock.now()];
  if (!url) return undefined;
  return () =>
    fetch(`${url}?age=${Math.ceil(clock.now() - started)}`)
      // In a new document, reading a body would count as the act's work, and it would never settle.
      .then(({ headers }) => Number(headers.get(MODULES_HEADER)) > 0)
      .catch(() => false);
}

/** A router may have its routes in the hash. */
const routeOf = ({ pathname, hash }: Location | HTMLAnchorElement): string =>
  pathname + (/^#[/!]/.test(hash) ? hash.replace(/\?.*/, '') : '');

const describeRoute = (route: string): string => `the route ${scrub(route, 150)} has not opened`;

/** A router takes over a link's click at once, but may change nothing until it has imported the route. */
export function unopenedLink(hasResponded: () => boolean, stop: AbortSignal): Sign {
  const from = location.href;
  let last: { click: Event; link: HTMLAnchorElement } | undefined;
  const noteLink = (click: Event): void => {
    const link = click.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (link?.origin !== location.origin || link.hasAttribute('download')) return;
    if (routeOf(link) !== routeOf(location)) last = { click, link };
  };
  addEventListener('click', noteLink, { capture: true, signal: stop });
  return () =>
    last?.click.defaultPrevented && location.href === from && !hasResponded()
      ? describeRoute(routeOf(last.link))
      : undefined;
}

/** Another kind of router changes the address first. */
export function unopenedRoute(hasResponded: () => boolean): Sign {
  const [from, deadline] = [routeOf(location), clock.now() + LONGEST_GUESS];
  return () =>
    routeOf(location) !== from && clock.now() < deadline && !hasResponded()
      ? describeRoute(routeOf(location))
      : undefined;
}

/** Its listeners, and the functions in its own fields, where frameworks keep theirs. */
function clickHandlersOf(element: Element): unknown[] {
  const valueAt = (owner: unknown, key: PropertyKey): unknown =>
    owner ? Object.getOwnPropertyDescriptor(owner, key)?.value : undefined;
  const fields = Reflect.ownKeys(element).map((key) => valueAt(valueAt(element, key), 'onClick'));
  const listeners = listenersOf(element).map(({ callback }) => callback);
  return [(element as HTMLElement).onclick, ...listeners, ...fields, ...fields.map((one) => valueAt(one, 'value'))];
}

/** A click's handler may have the `import()` in its own code. */
export function importingHandler(hasResponded: () => boolean, stop: AbortSignal): Sign {
  let deadline = 0;
  const imports = (handler: unknown): boolean =>
    typeof handler === 'function' && /\bimport\(/.test(Function.prototype.toString.call(handler));
  function note(click: Event): void {
    const elements = click.composedPath().filter((one) => one instanceof Node && isElement(one));
    if (elements.flatMap(clickHandlersOf).some(imports)) deadline = clock.now() + LONGEST_GUESS;
  }
  addEventListener('click', note, { capture: true, signal: stop });
  return () => (clock.now() < deadline && !hasResponded() ? 'a module may be loading' : undefined);
}
