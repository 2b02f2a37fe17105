import type { BridgeError, ConnectOptions, ErrorCode } from '../types.js';

export interface Target {
  url: URL;
  /** Absent in insecure mode. */
  token?: string;
}

export function bridgeError(code: ErrorCode, message: string): BridgeError {
  return Object.assign(new Error(message), { code });
}

function parse(address: string): URL {
  try {
    const url = new URL(address);
    if (/^wss?:$/.test(url.protocol) && !url.username && !url.password && !url.hash) return url;
  } catch {
    // Refused below, without quoting it: the arguments may have been swapped, and this may be the token.
  }
  throw bridgeError('WU_MCP_INVALID_URL', "The relay's URL must look like ws://localhost:19100 or wss://host");
}

/** Refuses, before any socket is opened, what could never be a safe link. */
export function checkTarget(address: string, { token, insecure }: ConnectOptions): Target {
  const url = parse(address);
  const isLoopback = ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname);
  const hasToken = typeof token === 'string' && token !== '';
  if (!hasToken && !(insecure === true && isLoopback)) {
    throw bridgeError(
      'WU_MCP_TOKEN_REQUIRED',
      "Pass the relay's token as { token }. { insecure: true } works only for a relay on loopback",
    );
  }
  if (url.protocol === 'ws:' && !isLoopback) {
    throw bridgeError('WU_MCP_INSECURE_URL', `${url.host} is not loopback, so its URL must start with wss://`);
  }
  if (typeof document === 'undefined') {
    throw bridgeError('WU_MCP_UNSUPPORTED', 'connect() needs a page: call it in the browser, not on a server');
  }
  if (hasToken && !crypto.subtle) {
    throw bridgeError(
      'WU_MCP_UNSUPPORTED',
      'The login needs a secure context: open the page on localhost or over https',
    );
  }
  return { url, token: hasToken ? token : undefined };
}
