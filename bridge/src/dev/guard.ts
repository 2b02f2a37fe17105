import type { IncomingMessage } from 'node:http';

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127\.\d+\.\d+\.\d+)$/;
export const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|x-original-host|(cf-connecting|true-client)-ip)$/i;

export interface Allowed {
  /** Names that the user gave this machine with `init --allow-host`. */
  hosts: string[];
  /** The pages' origins, where the pages come from another server than this one. */
  origins?: string[];
}

export const isLocalName = (host: string, { hosts }: Allowed): boolean =>
  [...LOOPBACK_NAMES, ...hosts].includes(host.replace(/:\d+$/, ''));

/** The origin under which a program on this machine has reached this very server, with no proxy between. */
export function localOriginOf({ headers, socket }: IncomingMessage, allowed: Allowed): string | undefined {
  const host = String(headers[':authority'] ?? headers.host);
  const isDirect = LOOPBACK_ADDRESS.test(socket.remoteAddress ?? '') && host.endsWith(`:${socket.localPort}`);
  return isDirect && isLocalName(host, allowed) ? `${'encrypted' in socket ? 'https' : 'http'}://${host}` : undefined;
}

/** Why this request may not have the token, or `undefined` where it comes from the app's own page on this machine. */
export function refusal(
  { method, headers, rawHeaders, socket }: IncomingMessage,
  allowed: Allowed,
): string | undefined {
  if (!LOOPBACK_ADDRESS.test(socket.remoteAddress ?? '')) return 'the request comes from another machine';

  // A tunnel connects from loopback on behalf of anyone, and may rewrite Host and Origin. The headers are read as they
  // arrived, since a framework may have added its own to `headers`.
  if (rawHeaders.some((name, index) => index % 2 === 0 && PROXY_HEADER.test(name)))
    return 'the request came through a proxy';

  // After DNS rebinding a foreign site is same-origin with this server, but still under its own name.
  const host = String(headers[':authority'] ?? headers.host);
  if (!isLocalName(host, allowed)) {
    return (
      'the page was not opened as localhost, 127.0.0.1 or [::1], ' +
      'or under a name allowed with `wu-mcp-server init --allow-host NAME`'
    );
  }

  // Script tags and links cannot POST, and a browser names the sender of every POST in Origin.
  if (method !== 'POST') return 'the request is not a POST';
  const isOwn = allowed.origins
    ? allowed.origins.includes(headers.origin ?? '')
    : headers.origin === `${'encrypted' in socket ? 'https' : 'http'}://${host}` &&
      (headers['sec-fetch-site'] ?? 'same-origin') === 'same-origin';
  return isOwn ? undefined : 'the request comes from another origin';
}
