// A mocked `XMLHttpRequest`. The app keeps its own object, on which we stand in for the browser until the next `open`.

import { isSynchronous } from '../capture/held-requests.js';
import type { Sending } from '../capture/network.js';
import { after } from '../watch/clock.js';
import type { Answer, Rule } from './rule.js';
import { statusTextOf } from './status-text.js';

const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = XMLHttpRequest;

function documentOf(text: string, type: string): Document | null {
  const kind = type.includes('xml') ? 'application/xml' : type.includes('html') ? 'text/html' : undefined;
  return kind ? new DOMParser().parseFromString(text, kind) : null;
}

function parsed(text: string, as: XMLHttpRequestResponseType, type: string): unknown {
  if (as === 'blob') return new Blob([text], { type });
  if (as === 'arraybuffer') return new TextEncoder().encode(text).buffer;
  if (as === 'document') return documentOf(text, type);
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

class StandIn {
  readonly #xhr: XMLHttpRequest;
  readonly #url: string;
  readonly #isSynchronous: boolean;
  readonly #names: string[];
  #isUploading: boolean;
  #state: number = OPENED;
  #answer?: Answer;
  #response?: unknown;
  /** A listener may abort or open again between any two events. */
  #isOver = false;
  cancelTimer?: () => void;

  constructor({ xhr, opened, body }: Sending, url: string) {
    [this.#xhr, this.#url, this.#isSynchronous] = [xhr, url, isSynchronous(opened)];
    this.#isUploading = !!body && !this.#isSynchronous && !/^(GET|HEAD)$/i.test(String(opened[0]));
    const members = Object.entries(this.#members()).map(([name, get]) => [name, { get, configurable: true }] as const);
    this.#names = members.map(([name]) => name);
    Object.defineProperties(xhr, Object.fromEntries(members));
  }

  #members(): Record<string, () => unknown> {
    const xhr = this.#xhr;
    const headers = (): Answer['headers'] => this.#answer?.headers ?? [];
    const header = (wanted: string): string | null =>
      headers().find(([name]) => name === wanted.toLowerCase())?.[1] ?? null;
    const text = (): string => (this.#state >= LOADING && this.#answer?.body) || '';
    const isText = (): boolean => /^(text)?$/.test(xhr.responseType);
    const whole = (): unknown =>
      this.#answer && this.#state === DONE
        ? (this.#response ??= parsed(text(), xhr.responseType, header('content-type') ?? ''))
        : null;
    const native = (name: string): unknown => Reflect.get(XMLHttpRequest.prototype, name, xhr);
    return {
      readyState: () => this.#state,
      status: () => this.#answer?.status ?? 0,
      statusText: () => statusTextOf(this.#answer?.status ?? 0),
      responseURL: () => (this.#answer ? this.#url : ''),
      response: () => (isText() ? text() : whole()),
      // The browser's own getters throw for another type.
      responseText: () => (native('responseText'), text()),
      responseXML: () => {
        native('responseXML');
        return xhr.responseType ? whole() : documentOf(text(), /xml/.exec(header('content-type') ?? '')?.[0] ?? '');
      },
      getResponseHeader: () => header,
      getAllResponseHeaders: () => () =>
        headers()
          .map(([name, value]) => `${name}: ${value}\r\n`)
          .join(''),
      abort: () => () => this.#abort(),
      open:
        () =>
        (...args: unknown[]) =>
          this.#open(args),
      send: () => () => {
        throw new DOMException("The object's state must be OPENED.", 'InvalidStateError');
      },
    };
  }

  #tell(target: EventTarget, types: string[], size = 0): void {
    for (const type of types)
      target.dispatchEvent(new ProgressEvent(type, { lengthComputable: size > 0, loaded: size, total: size }));
  }

  #enter(state: number): boolean {
    this.#state = state;
    this.#xhr.dispatchEvent(new Event('readystatechange'));
    return !this.#isOver;
  }

  #open(args: unknown[]): void {
    const hasMoved = this.#state !== OPENED;
    this.#isOver = true;
    this.cancelTimer?.();
    // The wrapper that lists requests still has to read how this one ended.
    Reflect.apply(Reflect.get(Object.getPrototypeOf(this.#xhr) as object, 'open') as () => void, this.#xhr, args);
    this.leave();
    if (hasMoved) this.#xhr.dispatchEvent(new Event('readystatechange'));
  }

  #abort(): void {
    if (this.#state !== UNSENT && this.#state !== DONE) this.fail('abort');
    [this.#isOver, this.#state, this.#answer] = [true, UNSENT, undefined];
  }

  leave(): void {
    for (const name of this.#names) Reflect.deleteProperty(this.#xhr, name);
  }

  start(): boolean {
    if (!this.#isSynchronous) this.#tell(this.#xhr, ['loadstart']);
    if (this.#isUploading) this.#tell(this.#xhr.upload, ['loadstart']);
    return !this.#isOver;
  }

  fail(how: 'abort' | 'error' | 'timeout'): void {
    this.cancelTimer?.();
    [this.#isOver, this.#answer, this.#state] = [true, undefined, DONE];
    if (this.#isSynchronous) throw new DOMException('A network error occurred.', 'NetworkError');
    this.#enter(DONE);
    if (this.#isUploading) this.#tell(this.#xhr.upload, [how, 'loadend']);
    this.#tell(this.#xhr, [how, 'loadend']);
  }

  succeed(answer: Answer, sentSize: number): void {
    const { size } = new Blob([answer.body ?? '']);
    if (this.#isUploading) {
      this.#isUploading = false;
      this.#tell(this.#xhr.upload, ['progress', 'load', 'loadend'], sentSize);
    }
    if (this.#isOver) return;
    this.#answer = answer;
    if (!this.#isSynchronous) {
      if (!this.#enter(HEADERS_RECEIVED) || (size && !this.#enter(LOADING))) return;
      if (size) this.#tell(this.#xhr, ['progress'], size);
    }
    if (!this.#isOver && this.#enter(DONE)) this.#tell(this.#xhr, ['load', 'loadend'], size);
  }
}

const sizeOf = (body: unknown): number =>
  new Blob(body instanceof FormData ? [...body.values()] : [body as BlobPart]).size;

/** The time-out counts from the app's own `send`. */
function sendLate(xhr: XMLHttpRequest, delay: number, proceed: () => unknown): void {
  const { timeout } = xhr;
  if (timeout) {
    xhr.timeout = timeout - delay;
    xhr.addEventListener('loadend', () => (xhr.timeout = timeout), { once: true, capture: true });
  }
  proceed();
}

export function answerXhr(
  { answer, fail, delay = 0 }: Rule,
  sending: Sending,
  url: string,
  proceed: () => unknown,
): unknown {
  const { xhr, opened, body } = sending;
  const isReal = !answer && !fail;
  if (isReal && isSynchronous(opened)) return proceed();
  const standIn = new StandIn(sending, url);
  const isHead = /^HEAD$/i.test(String(opened[0]));
  function end(): void {
    if (answer) return standIn.succeed(isHead ? { ...answer, body: '' } : answer, sizeOf(body));
    if (fail) return standIn.fail('error');
    standIn.leave();
    sendLate(xhr, delay, proceed);
  }
  if (isSynchronous(opened)) return end();
  if (!isReal && !standIn.start()) return;
  // An app may set the time-out right after `send`.
  standIn.cancelTimer = after(0, () => {
    const isLate = xhr.timeout > 0 && xhr.timeout <= delay;
    standIn.cancelTimer = isLate ? after(xhr.timeout, () => standIn.fail('timeout')) : after(delay, end);
  });
}
