import { clip } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { patch } from '../base/patch.js';
import { messageOf } from '../base/util.js';
import type { Host } from '../host/host.js';
import { scrub } from '../privacy/redact.js';
import { type Exchange, keepBodies, type Side } from './bodies.js';
import { captureFailedLoads } from './failed-loads.js';
import type { NetworkEntry } from './network-entry.js';
import { Ring } from './ring.js';

/** An XHR that the app has asked to send. */
export interface Sending {
  xhr: XMLHttpRequest;
  /** The arguments of its `open`. */
  opened: unknown[];
  body: unknown;
}

/** Answers a request in the server's place, or lets it `proceed`. */
export interface Mocker {
  fetch(args: unknown[], proceed: () => unknown, entry?: NetworkEntry): unknown;
  send(sending: Sending, proceed: () => unknown, entry?: NetworkEntry): unknown;
}

export interface Network {
  ring: Ring<NetworkEntry>;
  exchanges: Map<number, Exchange>;
  /** For the bridge's own requests, which are not listed. */
  fetch: typeof fetch;
  /** Told as a request starts. What it returns is called as the request ends, just before the app hears of that. */
  observer?: (entry: NetworkEntry, xhr?: XMLHttpRequest) => () => void;
  mocker?: Mocker;
}

/** Each is called where what it throws, as it may on a mock, does not reach the app. */
type Content = () => [headers: HeadersInit | undefined, body: unknown];
type Ending = () => Partial<Pick<NetworkEntry, 'status' | 'statusText' | 'size' | 'error'>>;

/** A copy, since a part of a long `data:` URL would keep all of it alive. */
const clean = (text: string): string => structuredClone(scrub(text, 2000));
const sizeOf = (contentLength: string | null): number | undefined =>
  contentLength ? Number(contentLength) : undefined;

function contentOf(xhr: XMLHttpRequest, loaded = 0): ReturnType<Content> {
  const lines = xhr.getAllResponseHeaders().matchAll(/^(.+?): (.*?)\r?$/gm);
  const isText = /^(|text|json)$/.test(xhr.responseType) && loaded <= 1 << 20;
  const body: unknown = isText ? xhr.response : { size: loaded };
  return [
    Array.from(lines, ([, name = '', value = '']): [string, string] => [name, value]),
    isText && xhr.responseType === 'json' ? JSON.stringify(body) : body,
  ];
}

/** Headers that are given as an iterator can be read only once, so `fetch` and we both get a list of them. */
function withListedHeaders(init: RequestInit): RequestInit {
  const isIterator = (value: unknown): value is Iterable<unknown> =>
    typeof (value as Partial<Iterator<unknown>> | null)?.next === 'function';
  const { headers } = init;
  if (!isIterator(headers) && !(Array.isArray(headers) && headers.some(isIterator))) return init;
  const pairs = Array.from(headers as Iterable<Iterable<string>>, (pair) => [...pair]);
  return Object.assign(Object.create(Object.getPrototypeOf(init) as object) as object, init, {
    headers: pairs as HeadersInit,
  });
}

/** Records `fetch`, `XMLHttpRequest`, beacons and failed loads until `stop`. */
export function captureNetwork(host: Host, stop: AbortSignal): Network {
  const ring = new Ring<NetworkEntry>(500);
  const bodies = keepBodies(host, stop);
  const network: Network = { ring, exchanges: bodies.kept, fetch: fetch.bind(window) };
  captureFailedLoads(ring, stop);

  /** Lists a request at once, so that one that hangs is seen too. `end` completes the entry. */
  function begin(
    request: () => unknown[],
    sent: Content,
    xhr?: XMLHttpRequest,
    type = xhr ? 'xhr' : 'fetch',
  ): [end: (ending: Ending, received?: Content) => void, entry?: NetworkEntry] {
    const started = clock.now();
    const entry = ring.record(() => {
      const [method = '', url = ''] = request().map(String);
      return {
        id: ring.count + 1,
        type,
        method: clip(method, 20).toUpperCase(),
        url: clean(url),
        status: 0,
        pending: true,
        timestamp: clock.wallTime(),
      };
    });
    function note(side: Side, content?: Content, ending?: Ending): void {
      try {
        Object.assign(entry as object, ending?.());
        if (content && entry && host.allows('readBodies')) bodies.keep(entry.id, side, ...content());
      } catch {
        // The entry goes without.
      }
    }
    note('request', sent);
    const onEnd = entry && network.observer?.(entry, xhr);
    function end(ending: Ending, received?: Content): void {
      if (!entry?.pending) return;
      delete entry.pending;
      entry.duration = Math.round(clock.now() - started);
      note('response', received, ending);
      onEnd?.();
    }
    return [end, entry];
  }

  patch(window, 'fetch', stop, (proceed, args) => {
    if (host.allows('readBodies') && args[1]) args[1] = withListedHeaders(args[1]);
    const [input, init] = args as [Partial<Request> | undefined, RequestInit | undefined];
    const [end, entry] = begin(
      () => [init?.method ?? input?.method ?? 'GET', input?.url ?? input],
      () => [init?.headers ?? input?.headers, init?.body ?? (input?.url && input)],
    );
    const answer = network.mocker ? network.mocker.fetch(args, proceed, entry) : proceed();
    // The app gets the derived promise, so a rejection that it does not handle is still reported as unhandled.
    return Promise.resolve(answer as Promise<Response>).then(
      (response) => {
        end(
          () => ({
            status: response.status,
            statusText: response.statusText,
            size: sizeOf(response.headers.get('content-length')),
          }),
          () => [response.headers, response],
        );
        return response;
      },
      (error: unknown) => {
        end(() => ({ error: clean(messageOf(error)) }));
        throw error;
      },
    );
  });

  // A page never learns what became of a beacon.
  patch(Navigator.prototype, 'sendBeacon', stop, (proceed, [url, body]) => {
    const isQueued = proceed();
    const [end] = begin(
      () => ['POST', url],
      () => [undefined, body],
      undefined,
      'beacon',
    );
    end(() => (isQueued ? {} : { error: 'the browser did not take it' }));
    return isQueued;
  });

  const { prototype } = XMLHttpRequest;
  const opened = new WeakMap<object, { request: unknown[]; headers: unknown[] }>();
  const inFlight = new WeakMap<object, (event: { type: string }) => void>();
  let notesHeaders = false;
  patch(prototype, 'open', stop, (proceed, args, self) => {
    const xhr = self as XMLHttpRequest;
    // Opening again, often from the app's own load handler, wipes the last request's status.
    inFlight.get(xhr)?.({ type: xhr.readyState === xhr.DONE && xhr.status ? 'load' : 'abort' });
    proceed();
    opened.set(xhr, { request: args.slice(0, 3), headers: [] });
    if (notesHeaders || !host.allows('readBodies')) return;
    notesHeaders = true;
    patch(prototype, 'setRequestHeader', stop, (set, header, owner) => {
      set();
      opened.get(owner as object)?.headers.push(header);
    });
  });
  patch(prototype, 'send', stop, (proceed, [body], self) => {
    const xhr = self as XMLHttpRequest;
    const { request, headers } = opened.get(xhr) ?? {};
    if (!request) return proceed();
    opened.delete(xhr);
    const [end, entry] = begin(
      () => request,
      () => [headers as HeadersInit, body],
      xhr,
    );
    const listening = new AbortController();
    const onEnd = ({ type, loaded }: { type: string; loaded?: number }): void => {
      listening.abort();
      if (type !== 'load') return end(() => ({ error: type === 'error' ? 'network error' : type }));
      end(
        () => ({
          status: xhr.status,
          statusText: xhr.statusText,
          size: sizeOf(xhr.getResponseHeader('content-length')),
        }),
        () => contentOf(xhr, loaded),
      );
    };
    inFlight.set(xhr, onEnd);
    for (const type of ['load', 'error', 'abort', 'timeout'])
      xhr.addEventListener(type, onEnd, { capture: true, signal: listening.signal });
    try {
      return network.mocker ? network.mocker.send({ xhr, opened: request, body }, proceed, entry) : proceed();
    } catch (error) {
      onEnd({ type: 'error' });
      throw error;
    }
  });
  return network;
}
