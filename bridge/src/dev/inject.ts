// Puts a script first in the pages that a framework renders on the dev server.

import type { IncomingMessage, ServerResponse } from 'node:http';
import onHeaders from 'on-headers';
import { pathOf } from './handler.js';

/** All that may stand before the head's first element, read as Latin-1. */
const OPENING =
  /^(?:\xef\xbb\xbf|\s|<!--[^]*?-->|<[!?](?!--)[^>]*>|<(?:html|head)(?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?>)*/i;
/** What follows the opening, while it may yet turn out to be a part of it. */
const UNDECIDED = /^(?:$|\xef\xbb?$|<[^>]*$|<!--|<(?:html|head)\s)/i;
const LONGEST_OPENING = 1 << 16;

/** A tab's own page. Frames, and paths such as `/__devtools`, hold the tools of the dev server itself. */
export function isForPage(request: IncomingMessage): boolean {
  const { 'sec-fetch-dest': use, 'sec-fetch-mode': mode, accept } = request.headers;
  // A service worker that passes a navigation on leaves only the mode.
  const isTab = use ? use === 'document' || (use === 'empty' && mode === 'navigate') : !!accept?.includes('text/html');
  return isTab && !pathOf(request).startsWith('/__');
}

function tagFor(source: string, response: ServerResponse): string {
  const nonce = /'nonce-([\w+/=-]+)'/.exec(String(response.getHeader('content-security-policy')))?.[1];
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

  function decide(): void {
    if (isDecided) return;
    isDecided = true;
    const header = (name: string): string => String(response.getHeader(name) ?? '');
    if (!/^text\/html/i.test(header('content-type')) || /^attachment/i.test(header('content-disposition'))) return;
    onPage();
    if (!/^(identity)?$/.test(header('content-encoding'))) return;
    for (const name of ['content-length', 'etag', 'last-modified']) response.removeHeader(name);
    held = Buffer.alloc(0);
  }

  function release(bytes: Buffer, isLast: boolean): Buffer {
    const text = bytes.toString('latin1', 0, LONGEST_OPENING);
    const at = OPENING.exec(text)?.[0].length ?? 0;
    held = !isLast && bytes.length < LONGEST_OPENING && UNDECIDED.test(text.slice(at)) ? bytes : undefined;
    if (held) return Buffer.alloc(0);
    if (text.includes(`src="${source}"`)) return bytes;
    return Buffer.concat([bytes.subarray(0, at), Buffer.from(tagFor(source, response)), bytes.subarray(at)]);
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
