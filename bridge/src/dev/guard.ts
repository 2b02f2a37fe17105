import type { IncomingMessage } from 'node:http';

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127\.\d+\.\d+\.\d+)$/;
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|x-original-host|(cf-connecting|true-client)-ip)$/;

/** Why this request may not have the token, or `undefined` where it comes from the app's own page on this machine. */
export function refusal({ method, headers, socket }: IncomingMessage): string | undefined {
  if (!LOOPBACK_ADDRESS.test(socket.remoteAddress ?? '')) return 'the request comes from another machine';

  // A tunnel connects from loopback on behalf of anyone, and may rewrite Host and Origin.
  if (Object.keys(headers).some((name) => PROXY_HEADER.test(name))) return 'the request came through a proxy';

  // After DNS rebinding a foreign site is same-origin with this server, but still under its own name.
  const host = String(headers[':authority'] ?? headers.host);
  if (!LOOPBACK_HOST.test(host)) return 'the page was not opened as localhost, 127.0.0.1 or [::1]';

  // Script tags and links cannot POST, and a browser names the sender of every POST in Origin.
  if (method !== 'POST') return 'the request is not a POST';
  const origin = `${'encrypted' in socket ? 'https' : 'http'}://${host}`;
  const site = headers['sec-fetch-site'] ?? 'same-origin';
  return headers.origin === origin && site === 'same-origin' ? undefined : 'the request comes from another origin';
}
