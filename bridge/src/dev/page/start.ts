import wu from '../../index.js';
import { MODULES_URL, ON_OWN_STORE, PROJECT_URL, shared } from '../../shared.js';
import type { Bridge, Permissions } from '../../types.js';
import { messageOf } from '../../util.js';
import { BLOCKED_PATH, MODULES_PATH, PROJECT_PATH, TOKEN_PATH } from '../paths.js';

/** Any site can load the script that holds these, so the token is not among them. */
export interface PageSettings {
  /** Where our paths begin: a path on the page's origin, or a URL. */
  base: string;
  permissions: Permissions;
}

const TIME_TO_CONNECT = 3000;

function warnIfUnconnected(bridge: Bridge): void {
  const text = 'The agent cannot see the store of createWu({ store }), a separate instance. Use wu.attachStore(store).';
  setTimeout(() => wu.mcp.isConnected() && !bridge.isConnected() && console.warn('[wu-mcp]', text), TIME_TO_CONNECT);
}

/** Starts capture at once, and connects when the token has come. Only a page's first call counts. */
export function start({ base, permissions }: PageSettings): void {
  if (shared[ON_OWN_STORE]) return;
  shared[ON_OWN_STORE] = warnIfUnconnected;
  if (base.startsWith('/')) shared[MODULES_URL] = base + MODULES_PATH;
  shared[PROJECT_URL] = base + PROJECT_PATH;
  wu.ai.permissions.configure(permissions);
  // Taken before capture begins, which must not record the token's request.
  const send = fetch;
  const post = (path: string): Promise<Response> =>
    send(new URL(base + path, location.origin), { method: 'POST', referrerPolicy: 'strict-origin' });
  const endCapture = wu.mcp.capture();

  async function connect(): Promise<void> {
    const { url, token, error } = (await (await post(TOKEN_PATH)).json()) as Record<string, string>;
    if (!url) throw new Error(error);
    // A policy refuses the first dial at once, or none.
    addEventListener(
      'securitypolicyviolation',
      ({ blockedURI }) => void (blockedURI.startsWith(url) && post(BLOCKED_PATH).catch(() => {})),
      { signal: AbortSignal.timeout(TIME_TO_CONNECT) },
    );
    await wu.mcp.connect(url, { token });
  }
  connect().catch((error: unknown) => {
    endCapture();
    console.warn('[wu-mcp] Not connected.', messageOf(error));
  });
}
