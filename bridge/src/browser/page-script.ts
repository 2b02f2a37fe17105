// Runs first in each document of an opened browser.

import { BINDING, type Happening, type Notice, OWN_BROWSER, type OwnBrowser } from '../base/own-browser.js';

/** The dev server wraps this script in a function of that name's value. */
declare const WU_MCP_TAB: { pageId: string; origins: string[] };

const MOST_HAPPENINGS = 20;

function portOver(send: (text: string) => void): OwnBrowser {
  const { stringify } = JSON;
  const open = new Map<number, (answer: { result?: unknown; error?: string }) => void>();
  const [events, happenings] = [new EventTarget(), [] as Happening[]];
  let lastId = 0;
  const methods: Omit<OwnBrowser, keyof EventTarget> = {
    pageId: WU_MCP_TAB.pageId,
    happenings,
    tell: (request, params) => send(stringify({ request, params })),
    ask: (request, params) =>
      new Promise((resolve, reject) => {
        open.set(++lastId, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result)));
        send(stringify({ id: lastId, request, params }));
      }),
    receive(notice: Notice) {
      if ('relay' in notice) return void events.dispatchEvent(new Event('relay'));
      if ('happening' in notice)
        return void (happenings.push(notice.happening) > MOST_HAPPENINGS && happenings.shift());
      open.get(notice.id)?.(notice);
      open.delete(notice.id);
    },
  };
  return Object.assign(events, methods);
}

const send = Reflect.get(window, BINDING) as ((text: string) => void) | undefined;
Reflect.deleteProperty(window, BINDING);
// A pop-up starts blank, with its opener's origin, and keeps that window for its first document.
const isApps = [self.origin, ...location.ancestorOrigins].every((origin) => WU_MCP_TAB.origins.includes(origin));
if (send && isApps && !(OWN_BROWSER in window)) Object.defineProperty(window, OWN_BROWSER, { value: portOver(send) });
