// Puts a script first in the pages that a framework renders on the dev server.

import type { IncomingMessage, ServerResponse } from 'node:http';
import onHeaders from 'on-headers';
import { pathOf } from './handler.js';
import { scriptNonceOf } from './nonce.js';
import { codecOf, LONGEST_BYTE_ORDER_MARK } from './page-encoding.js';

/** All that may stand before the head's first element. `\s` covers UTF-16's byte order mark. */
const OPENING =
  /^(?:\xef\xbb\xbf|\s|<!--[^]*?-->|<[!?](?!--)[^>]*>|<(?:html|head)(?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?>)*/i;
/** What follows the opening, while it may yet turn out to be a part of it. */
const UNDECIDED = /^(?:$|<[^>]*$|<!--|<(?:html|head)\s)/i;
const LONGEST_OPENING = 1 << 16;
const PARTIAL_CONTENT = 206;

/** A tab's own page. Frames, and paths such as `/__devtools`, hold the tools of the dev server itself. */
export function isForPage(request: IncomingMessage): boolean {
  const { 'sec-fetch-dest': use, 'sec-fetch-mode': mode, accept } = request.headers;
  // A service worker that passes a navigation on leaves only the mode.
  const isTab = use ? use === 'document' || (use === 'empty' && mode === 'navigate') : !!accept?.includes('text/html');
  return isTab && !pathOf(request).startsWith('/__');
}

function tagFor(source: string, response: ServerResponse): string {
  const nonce = scriptNonceOf(response);
  return `<script src="${source}"${nonce ? ` nonce="${nonce}"` : ''}></script>`;
}

/** Adds the script as the answer streams by. `onPage` is called if the answer is HTML. */
export function injectScript(
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
  onPage: () => void,
): void {
  // The page must come whole and readable, and not from a cache that has it without the script.
  for (const name of ['accept-encoding', 'if-none-match', 'if-modified-since']) delete request.headers[name];
  const source = new URL(path, 'http://localhost').pathname;
  let isDecided = false;
  let held: Buffer | undefined;
  const header = (name: string): string => String(response.getHeader(name) ?? '');

  function decide(): void {
    if (isDecided) return;
    isDecided = true;
    // Its bytes must fit the other parts.
    if (response.statusCode === PARTIAL_CONTENT) return;
    if (!/^text\/html/i.test(header('content-type')) || /^attachment/i.test(header('content-disposition'))) return;
    onPage();
    if (!/^(identity)?$/.test(header('content-encoding'))) return;
    for (const name of ['content-length', 'etag', 'last-modified', 'accept-ranges']) response.removeHeader(name);
    held = Buffer.alloc(0);
  }

  function release(bytes: Buffer, isLast: boolean): Buffer {
    const codec = codecOf(bytes, header('content-type'));
    const text = codec.read(bytes.subarray(0, LONGEST_OPENING));
    const opening = OPENING.exec(text)?.[0] ?? '';
    const isUndecided = bytes.length < LONGEST_BYTE_ORDER_MARK || UNDECIDED.test(text.slice(opening.length));
    held = !isLast && bytes.length < LONGEST_OPENING && isUndecided ? bytes : undefined;
    if (held) return Buffer.alloc(0);
    if (text.includes(`src="${source}"`)) return bytes;
    const at = codec.write(opening).length;
    return Buffer.concat([bytes.subarray(0, at), codec.write(tagFor(source, response)), bytes.subarray(at)]);
  }

  onHeaders(response, decide);
  for (const method of ['write', 'end'] as const) {
    const send = response[method].bind(response) as (...args: unknown[]) => never;
    response[method] = (...args: unknown[]) => {
      decide();
      if (!held) return send(...args);
      const [chunk, encoding] = args.filter((arg) => typeof arg !== 'function') as [string?, BufferEncoding?];
      const bytes = Buffer.concat([held, Buffer.from(chunk ?? '', encoding)]);
      return send(release(bytes, method === 'end'), ...args.filter((arg) => typeof arg === 'function'));
    };
  }
}
