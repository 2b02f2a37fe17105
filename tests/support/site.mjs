import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { bridgeDist, releasedPath } from './paths.mjs';

const TYPES = { '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json' };

/**
 * Serves `routes` (a path to its text, or to a request handler) on loopback, the built bridge under /bridge/, and the
 * releases' under /released/ and /released-2/.
 * `requests` lists the paths asked for.
 */
export async function serveSite(routes) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    requests.push(pathname);
    let body = routes[pathname];
    if (typeof body === 'function') return body(request, response);
    const [, folder, file] = /^\/(bridge|released(?:-2)?)\/(.+)/.exec(pathname) ?? [];
    if (folder)
      body = await readFile(join(folder === 'bridge' ? bridgeDist() : releasedPath('bridge/dist', folder), file)).catch(
        () => undefined,
      );
    const type = TYPES[extname(pathname)] ?? 'text/html';
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
