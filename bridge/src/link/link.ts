import { clock } from '../base/native-clock.js';
import { ownBrowser } from '../base/own-browser.js';
import { type Fields, messageOf, tabMemory } from '../base/util.js';
import type { Page } from '../page/page.js';
import type { BridgeError, Status } from '../types.js';
import { parseFrame } from '../wire/frame.js';
import { type Login, randomHex, refusal, startLogin } from '../wire/login.js';
import { bridgeError, type Target } from '../wire/target.js';
import { Session } from './session.js';

const FEATURES = ['cancel', 'progress', 'ping', 'actions', 'agent', 'ask'];

const FIRST_RETRY = 100;
const SLOWEST_RETRY = 2000;
/** An opened page is told when there is a relay. Chromium would slow its dialing down after many failures. */
const RETRY_WHEN_OPENED = 10_000;
const RETRY_WHEN_FULL = 5000;
const LOGIN_TIMEOUT = 10_000;

const CLOSE = { normal: 1000, parked: 4001, malformed: 4400, refused: 4401, late: 4408, full: 4409 };

/** Firefox holds back a URL that keeps failing for up to a minute. The relay answers on any path; a proxy may not. */
function addressFor(url: URL, keepsFailing: boolean): URL {
  return keepsFailing && url.protocol === 'ws:' && url.pathname === '/' ? new URL(randomHex(4), url) : url;
}

/** Dials, logs in, and dials again whenever the link drops, until `stop`. */
export function keepLinked(target: Target, page: Page, stop: AbortSignal, report: (status: Status) => void): void {
  // Frames of one origin share the tab's storage, and each is a page of its own.
  const idKey = `page:${target.url.host}${window.top === window ? '' : location.pathname}`;
  const browser = ownBrowser();
  const isOpened = browser && window.top === window;
  let pageId = isOpened ? browser.pageId : (tabMemory(idKey) ?? (browser ? `${browser.pageId}-` : '') + randomHex(3));
  let isRetrying = false;
  let delay = FIRST_RETRY;
  let timer: number | undefined;
  let hangUp: ((code: number) => void) | undefined;
  let lastReported = '';

  function setStatus(state: Status['state'], error?: BridgeError): void {
    const key = state + error?.code;
    if (key === lastReported) return;
    lastReported = key;
    browser?.tell('linked', { isLinked: state === 'connected' });
    report(error ? { state, error } : { state });
  }

  function retry(code: number): void {
    const isFull = code === CLOSE.full;
    const usual = browser && delay === SLOWEST_RETRY ? RETRY_WHEN_OPENED : delay;
    timer = clock.startTimer(dial, isFull ? RETRY_WHEN_FULL : usual);
    isRetrying = true;
    delay = Math.min(delay * 2, SLOWEST_RETRY);
    const full = 'The relay has no place for another page. Close the other tab, or set WU_MCP_PROFILE=agent';
    setStatus('connecting', isFull ? bridgeError('WU_MCP_RELAY_FULL', full) : undefined);
  }

  function dial(): void {
    hangUp?.(CLOSE.normal);
    isRetrying = false;
    let socket: WebSocket;
    try {
      socket = new WebSocket(addressFor(target.url, delay === SLOWEST_RETRY));
    } catch (error) {
      return setStatus(
        'failed',
        bridgeError('WU_MCP_UNSUPPORTED', `The browser forbids the link: ${messageOf(error)}`),
      );
    }
    const open = new AbortController();
    const listening = { signal: open.signal };
    const session = new Session(socket, page, open.signal);
    let login: Login | undefined;
    let trusted = !target.token;

    const close = (hangUp = (code) => {
      clock.stopTimer(timer);
      open.abort();
      socket.close(code);
    });

    function onOpen(): void {
      login = startLogin(target.token, 'page', { pageId, features: FEATURES }, (frame) => session.send(frame));
      timer = clock.startTimer(() => {
        close(CLOSE.late);
        retry(CLOSE.late);
      }, LOGIN_TIMEOUT);
    }

    function onLogin(result: Fields): void {
      clock.stopTimer(timer);
      login = undefined;
      trusted = true;
      delay = FIRST_RETRY;
      // A duplicated tab starts with its original's id, and the relay gives it another.
      if (typeof result.pageId === 'string') pageId = result.pageId;
      tabMemory(idKey, pageId);
      session.start(result.maxPayload);
      setStatus('connected');
    }

    function onMessage({ data }: MessageEvent): void {
      const frame = parseFrame(data);
      if (!frame) return;
      try {
        if (login?.handle(frame)) return onLogin(frame);
      } catch (error) {
        close(CLOSE.refused);
        return setStatus('failed', error as BridgeError);
      }
      if (trusted) session.handle(frame);
    }

    function onClose({ code, reason }: CloseEvent): void {
      close(CLOSE.normal);
      if (code === CLOSE.malformed || code === CLOSE.refused) setStatus('failed', refusal(reason));
      else retry(code);
    }

    socket.addEventListener('open', onOpen, listening);
    socket.addEventListener('message', onMessage, listening);
    socket.addEventListener('close', onClose, listening);
  }

  // On an unload the browser closes with 1001, and the relay holds new calls for the page's return. On the way into the
  // back/forward cache Chromium freezes the socket unclosed, and a script may not send 1001, so 4001 stands for it.
  function onPark({ persisted }: PageTransitionEvent): void {
    if (!persisted) return;
    hangUp?.(CLOSE.parked);
    setStatus('connecting');
  }
  addEventListener('pagehide', onPark, { signal: stop });
  addEventListener('pageshow', ({ persisted }) => persisted && dial(), { signal: stop });
  browser?.addEventListener('relay', () => isRetrying && dial(), { signal: stop });
  stop.addEventListener('abort', () => hangUp?.(CLOSE.normal));
  setStatus('connecting');
  if (!stop.aborted) dial();
}
