import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FILES_PATH, SCRIPT_PATH } from '../base/dev-paths.js';
import { type Middleware, pathOf } from './handler.js';
import type { PageSettings } from './page/start.js';

export const DIST = dirname(fileURLToPath(import.meta.url));
const LOADED_LATER = new RegExp(`/${FILES_PATH}(dom[\\w-]*\\.js(?:\\.map)?)$`);

/** Serves the bridge as it was built, so that it depends on no bundler and never enters the app's own graph. */
export function pageFiles(settings: () => PageSettings): Middleware {
  const read = (name: string): Promise<string> => readFile(join(DIST, name), 'utf8');
  const script = async (): Promise<string> =>
    `(WU_MCP_SETTINGS=>{${await read('dev-script.js')}\n})(${JSON.stringify(settings())});\n`;

  return (request, response, next) => {
    const path = pathOf(request);
    const part = LOADED_LATER.exec(path)?.[1];
    if (!part && !path.endsWith(`/${SCRIPT_PATH}`)) return next();
    const type = path.endsWith('.map') ? 'application/json' : 'text/javascript';
    (part ? read(part) : script()).then(
      (text) =>
        response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-cache' }).end(text),
      () => response.writeHead(404).end(),
    );
  };
}
