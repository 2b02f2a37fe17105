// Takes the login that the person's tab lends to `wu_open`. It stays in memory, and only for a minute.

import { randomInt } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { LOGIN_PATH, type LoginPart, type LoginReceipt } from '../base/dev-paths.js';
import type { Login } from '../browser/login.js';
import { type Middleware, pathOf } from './handler.js';
import { type Audience, pageEndpoint } from './page-endpoint.js';

const LARGEST_PART = 32 << 20;
const MOST_KEPT = 4;
const KEPT_FOR = 60_000;

function cookiesIn(header = ''): [name: string, value: string][] {
  const pairs = header.split(/; */).filter(Boolean);
  return pairs.map((pair) => [pair.slice(0, Math.max(0, pair.indexOf('='))), pair.slice(pair.indexOf('=') + 1)]);
}

export class Logins {
  readonly #kept = new Map<number, Login>();

  take(ticket: unknown): Login | undefined {
    const login = this.#kept.get(ticket as number);
    this.#kept.delete(ticket as number);
    return login;
  }

  /** `cookieBase` gives the URL under which a page's requests bring us its cookies, if there is one. */
  endpoint(audience: Audience, cookieBase: (page: URL) => string | undefined): Middleware {
    return pageEndpoint<LoginPart>(audience, {
      path: LOGIN_PATH,
      takes: ['login', LARGEST_PART],
      answer: (part, request): LoginReceipt => {
        const origin = request.headers.origin as string;
        return { ticket: this.#add(part, origin, request), cookieBase: cookieBase(new URL(origin)) };
      },
    });
  }

  /** The page asks for the shortest paths first, so the first that brings a cookie is its own. */
  #add({ ticket, storage, scriptCookies = '' }: LoginPart, origin: string, request: IncomingMessage): number {
    if (ticket === undefined) return this.#begin(origin, storage, cookiesIn(scriptCookies));
    const login = this.#kept.get(ticket);
    if (login?.origin !== origin) throw new Error('no such ticket');
    const path = pathOf(request).slice(0, -LOGIN_PATH.length - 1) || '/';
    for (const [name, value] of cookiesIn(request.headers.cookie))
      if (!login.cookies.has(`${name}=${value}`)) login.cookies.set(`${name}=${value}`, { name, value, path });
    return ticket;
  }

  #begin(origin: string, storage: LoginPart['storage'], scriptCookies: [string, string][]): number {
    const ticket = randomInt(2 ** 31);
    this.#kept.set(ticket, {
      origin,
      storage: storage ?? { local: [], session: [] },
      cookies: new Map(),
      scriptCookies: scriptCookies.map(([name]) => name),
    });
    if (this.#kept.size > MOST_KEPT) this.take(this.#kept.keys().next().value);
    setTimeout(() => this.take(ticket), KEPT_FOR).unref();
    return ticket;
  }
}
