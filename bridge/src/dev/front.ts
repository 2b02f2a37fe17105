import type { RequestListener, Server } from 'node:http';
import type { Middleware } from './handler.js';

const IN_FRONT = Symbol.for('wu-mcp-bridge/middleware');

/**
 * Lets `middleware` see a server's requests before the framework does, for a framework that has no place for it there.
 * A later call, as after a change to the config, replaces the middleware.
 */
export function putInFront(server: Server & { [IN_FRONT]?: Middleware }, middleware: Middleware): void {
  if (!server[IN_FRONT]) {
    const listeners = server.listeners('request') as RequestListener[];
    server.removeAllListeners('request').on('request', (request, response) => {
      server[IN_FRONT]?.(request, response, () => listeners.forEach((one) => one.call(server, request, response)));
    });
  }
  server[IN_FRONT] = middleware;
}
