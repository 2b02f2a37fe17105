import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import { TOKEN_PATH } from '../base/dev-paths.js';
import { refusal } from './guard.js';
import { readCredentials, readHosts, STORE } from './project.js';

export interface TokenHandlerOptions {
  /** The folder where `wu-mcp-server init` was run, or one below it. By default, the dev server's own. */
  project?: string;
}

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

export const pathOf = ({ url = '' }: IncomingMessage): string => url.replace(/\?.*/s, '');

/** An answer that only the app's own pages can read. `origins` are theirs, where another server makes them. */
export function answerJson(
  request: IncomingMessage,
  response: ServerResponse,
  origins: string[] | undefined,
  status: number,
  body: object,
): void {
  // The server's own CORS rules may have run already, and Vite's let in every other localhost port.
  response.removeHeader('access-control-allow-origin');
  const reader = origins?.find((origin) => origin === request.headers.origin);
  response.writeHead(status, {
    'cache-control': 'no-store',
    'content-type': 'application/json',
    'cross-origin-resource-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    ...(reader && { 'access-control-allow-origin': reader, 'access-control-allow-credentials': 'true' }),
  });
  response.end(JSON.stringify(body));
}

/**
 * Middleware for a development server. It answers `POST /__wu-mcp/token` with `{url, token}`, to same-origin
 * requests from loopback alone, and every other request for that path with `{error}`.
 */
export function tokenHandler({ project = '.' }: TokenHandlerOptions = {}): Middleware {
  return tokenEndpoint(project, undefined, () => {});
}

/** `onAsked` gets the error of each POST, or `undefined` where the token was given. */
export function tokenEndpoint(
  project: string,
  origins: string[] | undefined,
  onAsked: (error?: string) => void,
): Middleware {
  return (request, response, next) => {
    function answer(status: number, body: { error?: string; token?: string }): void {
      answerJson(request, response, origins, status, body);
      if (request.method === 'POST') onAsked(body.error);
    }

    const path = pathOf(request);
    // A dev server that may serve the home folder (Vite's `fs.allow: ['..']`) would hand out the token file.
    if (unescape(path).toLowerCase().split(/[/\\]/).includes(STORE)) {
      return answer(403, { error: `Files in ${STORE} are not served.` });
    }
    if (!path.endsWith(`/${TOKEN_PATH}`)) return next();

    // Read each time, so that running `init` needs no restart.
    const reason = refusal(request, { hosts: readHosts(project), origins });
    if (reason) {
      return answer(403, {
        error: `No token, because ${reason}. Only the app's own page gets it, opened on localhost with no proxy.`,
      });
    }
    try {
      answer(200, readCredentials(project));
    } catch (error) {
      answer(503, { error: (error as Error).message });
    }
  };
}
