// A mocked `fetch`, which ends as a real one would.

import { isGecko } from '../input/engine.js';
import { pause } from '../watch/clock.js';
import type { Answer, Rule } from './rule.js';
import { statusTextOf } from './status-text.js';

/** Libraries tell a network error from a mistake in the code by these words. */
const FAILURE = isGecko
  ? 'NetworkError when attempting to fetch resource.'
  : 'GestureEvent' in window || !/Chrom/.test(navigator.userAgent)
    ? 'Load failed'
    : 'Failed to fetch';

/** A `Response` that a script makes has no URL, and neither has its clone. */
function withUrl(response: Response, url: string): Response {
  return Object.defineProperties(response, {
    url: { value: url, configurable: true },
    type: { value: new URL(url).origin === location.origin ? 'basic' : 'cors', configurable: true },
    clone: { value: () => withUrl(Response.prototype.clone.call(response), url), configurable: true, writable: true },
  });
}

function responseOf({ status, headers, body }: Answer, { method, signal }: Request, url: string): Response {
  const pull = (stream: ReadableStreamDefaultController<Uint8Array>): void => {
    if (signal.aborted) return stream.error(signal.reason);
    if (body) stream.enqueue(new TextEncoder().encode(body));
    stream.close();
  };
  const stream = body === undefined || method === 'HEAD' ? null : new ReadableStream({ pull }, { highWaterMark: 0 });
  return withUrl(new Response(stream, { status, statusText: statusTextOf(status), headers }), url);
}

export async function answerFetch(rule: Rule, args: unknown[], url: string, proceed: () => unknown): Promise<unknown> {
  const [input, init] = args as [RequestInfo, RequestInit | undefined];
  if (!rule.answer && !rule.fail) {
    await pause(rule.delay ?? 0, init?.signal ?? (input as Partial<Request>).signal);
    return proceed();
  }
  // It refuses what `fetch` would refuse, and takes the body as that would.
  const request = new Request(input, init);
  await pause(rule.delay ?? 0, request.signal);
  if (!rule.answer) throw new TypeError(FAILURE);
  return responseOf(rule.answer, request, url);
}
