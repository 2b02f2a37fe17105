// No API in a page tells of an `import()` that is on its way, but the dev server sees the request.

import type { ServerResponse } from 'node:http';
import { FILES_PATH, MODULES_HEADER, MODULES_PATH } from '../base/dev-paths.js';
import { type Middleware, pathOf } from './handler.js';

/** Answers `GET …/@wu-mcp/modules.json?age=MS` with how many scripts, asked for in that time, are still being sent. */
export function modulesInFlight(): Middleware {
  const startTimes = new Map<ServerResponse, number>();
  return (request, response, next) => {
    const path = pathOf(request);
    if (path.endsWith(`/${MODULES_PATH}`)) {
      const since = performance.now() - Number(/\bage=(\d+)/.exec(request.url ?? '')?.[1]);
      const count = [...startTimes.values()].filter((started) => started >= since).length;
      return void response.writeHead(204, { [MODULES_HEADER]: count, 'cache-control': 'no-store' }).end();
    }
    if (request.headers['sec-fetch-dest'] === 'script' && !path.includes(`/${FILES_PATH}`)) {
      startTimes.set(response, performance.now());
      response.once('close', () => startTimes.delete(response));
    }
    next();
  };
}
