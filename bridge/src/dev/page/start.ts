import type { BundlerName } from '../../base/dev-news.js';
import { BLOCKED_PATH, LOGIN_PATH, MODULES_PATH, NEWS_PATH, PROJECT_PATH, TOKEN_PATH } from '../../base/dev-paths.js';
import { BUNDLER, LOGIN_URL, MODULES_URL, NEWS_URL, ON_OWN_STORE, PROJECT_URL, shared } from '../../base/shared.js';
import { messageOf } from '../../base/util.js';
import wu from '../../index.js';
import type { Bridge, Permissions } from '../../types.js';

/** Any site can load the script that holds these, so the token is not among them. */
export interface PageSettings {
  /** Where our paths begin: a path on the page's origin, or a URL. */
  base: string;
  permissions: Permissions;
  /** The server builds the app itself, and so can tell of saved files and of its own errors. */
  hasNews?: boolean;
  bundler?: BundlerName;
}

const TIME_TO_CONNECT = 3000;

function warnIfUnconnected(bridge: Bridge): void {
  const text = 'The agent cannot see the store of createWu({ store }), a separate instance. Use wu.attachStore(store).';
  setTimeout(() => wu.mcp.isConnected() && !bridge.isConnected() && console.warn('[wu-mcp]', text), TIME_TO_CONNECT);
}

/** A policy refuses the first request for `url` at once, or none. */
function whenBlocked(url: URL, listener: () => void): void {
  addEventListener(
    'securitypolicyviolation',
    // A browser may tell only the origin.
    ({ blockedURI, disposition }) =>
      void (disposition === 'enforce' && [url.href, url.origin].includes(blockedURI) && listener()),
    { signal: AbortSignal.timeout(TIME_TO_CONNECT) },
  );
}

/** Starts capture at once, and connects when the token has come. Only a page's first call counts. */
export function start({ base, permissions, hasNews, bundler }: PageSettings): void {
  if (shared[ON_OWN_STORE]) return;
  shared[ON_OWN_STORE] = warnIfUnconnected;
  if (base.startsWith('/')) shared[MODULES_URL] = base + MODULES_PATH;
  shared[PROJECT_URL] = base + PROJECT_PATH;
  shared[LOGIN_URL] = base + LOGIN_PATH;
  if (hasNews) shared[NEWS_URL] = base + NEWS_PATH;
  shared[BUNDLER] = bundler;
  wu.ai.permissions.configure(permissions);
  // Taken before capture begins, which must not record the token's request.
  const send = fetch;
  const urlOf = (path: string): URL => new URL(base + path, location.origin);
  const post = (path: string): Promise<Response> =>
    send(urlOf(path), { method: 'POST', referrerPolicy: 'strict-origin' });
  const endCapture = wu.mcp.capture();

  async function connect(): Promise<void> {
    const tokenUrl = urlOf(TOKEN_PATH);
    const remedy = `Add ${tokenUrl.origin} to connect-src in development.`;
    whenBlocked(tokenUrl, () =>
      console.warn("[wu-mcp] The Content-Security-Policy forbids the token's request.", remedy),
    );
    const { url, token, error } = (await (await post(TOKEN_PATH)).json()) as Record<string, string>;
    if (!url) throw new Error(error);
    whenBlocked(new URL(url), () => void post(BLOCKED_PATH).catch(() => {}));
    await wu.mcp.connect(url, { token });
  }
  connect().catch((error: unknown) => {
    endCapture();
    console.warn('[wu-mcp] Not connected.', messageOf(error));
  });
}
