import { resolve } from 'node:path';
import type { Plugin } from 'vite';
import type { Permissions } from '../types.js';
import { TOKEN_PATH, tokenHandler, type TokenHandlerOptions } from './handler.js';
import { readCredentials } from './project.js';

export { tokenHandler, type TokenHandlerOptions };

export interface WuMcpOptions extends TokenHandlerOptions {
  /** What the agent may do in the page, beyond running actions. */
  permissions?: Permissions;
  /** `false` only serves the token, for an app that connects an instance of its own. */
  connect?: boolean;
}

const LOADER_PATH = '@wu-mcp/connect';
const LOADER_ID = `\0${LOADER_PATH}`;

/** Connects the app to `wu-mcp-server` under Vite's dev server. It takes no part in a build or a preview. */
export default function wuMcp({ project = '.', permissions = {}, connect = true }: WuMcpOptions = {}): Plugin {
  let base = '/';
  return {
    name: 'wu-mcp',
    // Vitest also runs a dev server, and its pages are not the app.
    apply: (_config, { command }) => command === 'serve' && !process.env.VITEST,

    // Vite's scan cannot see the loader's import, and would reload the page on finding it late.
    config: () => ({ optimizeDeps: { include: ['wu-mcp-bridge'] } }),

    configureServer({ config, middlewares }) {
      base = config.base;
      const folder = resolve(config.root, project);
      middlewares.use(tokenHandler({ project: folder }));
      try {
        readCredentials(folder);
      } catch (error) {
        config.logger.warn(`[wu-mcp] ${(error as Error).message}`);
      }
    },

    resolveId: (id) => (id === `/${LOADER_PATH}` ? LOADER_ID : undefined),
    load: (id) => (id === LOADER_ID ? loader(base + TOKEN_PATH, permissions) : undefined),
    transformIndexHtml: () =>
      connect ? [{ tag: 'script', attrs: { type: 'module', src: base + LOADER_PATH }, injectTo: 'head-prepend' }] : [],
  };
}

/** The page's module. Any site can load it with a script tag, so the token is not in it. */
function loader(tokenPath: string, permissions: Permissions): string {
  return `import wu from 'wu-mcp-bridge';
wu.ai.permissions.configure(${JSON.stringify(permissions)});
// Asked for first, so that capture does not record the token's own request.
const answer = fetch(location.origin + ${JSON.stringify(tokenPath)}, { method: 'POST', referrerPolicy: 'same-origin' });
const endCapture = wu.mcp.capture();
answer
  .then((response) => response.json())
  .then(({ url, token, error }) => (error ? Promise.reject(new Error(error)) : wu.mcp.connect(url, { token })))
  .catch((error) => {
    endCapture();
    console.warn('[wu-mcp] Not connected.', error.message);
  });
`;
}
