import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import { refusal } from './guard.js';
import { readCredentials, STORE } from './project.js';

export const TOKEN_PATH = '__wu-mcp/token';

export interface TokenHandlerOptions {
  /** The folder where `wu-mcp-server init` was run, or one below it. By default, the dev server's own. */
  project?: string;
}

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/**
 * Middleware for a development server. It answers `POST /__wu-mcp/token` with `{url, token}`, to same-origin
 * requests from loopback alone, and every other request for that path with `{error}`.
 */
export function tokenHandler({ project = '.' }: TokenHandlerOptions = {}): Middleware {
  return (request, response, next) => {
    const [path = ''] = (request.url ?? '').split('?');
    // A dev server that may serve the home folder (Vite's `fs.allow: ['..']`) would hand out the token file.
    if (unescape(path).toLowerCase().split(/[/\\]/).includes(STORE)) {
      return answer(response, 403, { error: `Files in ${STORE} are not served.` });
    }
    // Any prefix will do, since the app may have a base path.
    if (!path.endsWith(`/${TOKEN_PATH}`)) return next();

    const reason = refusal(request);
    if (reason) {
      return answer(response, 403, {
        error: `No token, because ${reason}. Only the app's own page gets it, opened on localhost with no proxy.`,
      });
    }
    try {
      // Read each time, so that running `init` needs no restart.
      answer(response, 200, readCredentials(project));
    } catch (error) {
      answer(response, 503, { error: (error as Error).message });
    }
  };
}

function answer(response: ServerResponse, status: number, body: object): void {
  // The server's own CORS rules may have run already, and Vite's let in every other localhost port.
  response.removeHeader('access-control-allow-origin');
  response.writeHead(status, {
    'cache-control': 'no-store',
    'content-type': 'application/json',
    'cross-origin-resource-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
  });
  response.end(JSON.stringify(body));
}
