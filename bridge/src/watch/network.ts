import { clip } from '../privacy/mask.js';
import { scrub } from '../privacy/redact.js';
import { messageOf } from '../util.js';
import { patch } from './patch.js';
import { Ring } from './ring.js';

/** Headers and bodies are never recorded. */
export interface NetworkEntry {
  id: number;
  type: 'fetch' | 'xhr';
  method: string;
  url: string;
  /** 0 while pending, and after a failure. */
  status: number;
  statusText?: string;
  duration?: number;
  size?: number;
  error?: string;
  pending?: true;
  timestamp: number;
}

export interface Network {
  ring: Ring<NetworkEntry>;
  /** Told as a request starts. What it returns is called as the request ends, just before the app hears of that. */
  observer?: (entry: NetworkEntry, xhr?: XMLHttpRequest) => () => void;
}

type Ending = Partial<Pick<NetworkEntry, 'status' | 'statusText' | 'size' | 'error'>>;

const clean = (text: string): string => scrub(text, 2000);
const sizeOf = (contentLength: string | null): number | undefined =>
  contentLength ? Number(contentLength) : undefined;

/** Records `fetch` and `XMLHttpRequest` until `stop`. */
export function captureNetwork(stop: AbortSignal): Network {
  const ring = new Ring<NetworkEntry>(500);
  const network: Network = { ring };

  /** Lists a request at once, so that one that hangs is seen too. Returns what completes the entry. */
  function begin(request: () => unknown[], xhr?: XMLHttpRequest): (ending: () => Ending) => void {
    const started = performance.now();
    const entry = ring.record(() => {
      const [method = '', url = ''] = request().map(String);
      return {
        id: ring.count + 1,
        type: xhr ? 'xhr' : 'fetch',
        method: clip(method, 20).toUpperCase(),
        url: clean(url),
        status: 0,
        pending: true,
        timestamp: Date.now(),
      };
    });
    const onEnd = entry && network.observer?.(entry, xhr);
    return (ending) => {
      if (!entry?.pending) return;
      delete entry.pending;
      entry.duration = Math.round(performance.now() - started);
      try {
        Object.assign(entry, ending());
      } catch {
        // A mocked fetch may resolve to anything.
      }
      onEnd?.();
    };
  }

  patch(window, 'fetch', stop, (proceed, args) => {
    const [input, init] = args as [Partial<Request> | undefined, RequestInit | undefined];
    const end = begin(() => [init?.method ?? input?.method ?? 'GET', input?.url ?? input]);
    // The app gets the derived promise, so a rejection that it does not handle is still reported as unhandled.
    return Promise.resolve(proceed() as Promise<Response>).then(
      (response) => {
        end(() => ({
          status: response.status,
          statusText: response.statusText,
          size: sizeOf(response.headers.get('content-length')),
        }));
        return response;
      },
      (error: unknown) => {
        end(() => ({ error: clean(messageOf(error)) }));
        throw error;
      },
    );
  });

  const opened = new WeakMap<object, unknown[]>();
  const inFlight = new WeakMap<object, (event: { type: string }) => void>();
  patch(XMLHttpRequest.prototype, 'open', stop, (proceed, args, self) => {
    const xhr = self as XMLHttpRequest;
    // Opening again, often from the app's own load handler, wipes the last request's status.
    inFlight.get(xhr)?.({ type: xhr.readyState === xhr.DONE && xhr.status ? 'load' : 'abort' });
    proceed();
    opened.set(xhr, args.slice(0, 2));
  });
  patch(XMLHttpRequest.prototype, 'send', stop, (proceed, _args, self) => {
    const xhr = self as XMLHttpRequest;
    const request = opened.get(xhr);
    if (!request) return proceed();
    opened.delete(xhr);
    const end = begin(() => request, xhr);
    const listening = new AbortController();
    const onEnd = ({ type }: { type: string }): void => {
      listening.abort();
      end(() =>
        type === 'load'
          ? { status: xhr.status, statusText: xhr.statusText, size: sizeOf(xhr.getResponseHeader('content-length')) }
          : { error: type === 'error' ? 'network error' : type },
      );
    };
    inFlight.set(xhr, onEnd);
    for (const type of ['load', 'error', 'abort', 'timeout'])
      xhr.addEventListener(type, onEnd, { signal: listening.signal });
    try {
      return proceed();
    } catch (error) {
      onEnd({ type: 'error' });
      throw error;
    }
  });
  return network;
}
