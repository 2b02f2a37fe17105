import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startDevServer } from '../support/dev-server.mjs';
import { bridgeDist } from '../support/paths.mjs';
import { relayFor } from './harness.mjs';
import { ALL_PERMISSIONS } from './page.mjs';

const { default: wuMcp } = await import(pathToFileURL(join(bridgeDist(), 'vite.js')));

/**
 * An app under Vite and our plugin, open in a tab. `routes` are its server's, and `server.tokenDelay` may be set.
 * `folder` is Vite's root within the project.
 */
export async function driveDevApp(t, chromium, files, { plugins = [], routes = {}, folder = '.', ...config } = {}) {
  const relay = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent', WU_MCP_RELOAD_GRACE: '30000' } });
  const login = JSON.stringify({ url: relay.url, token: relay.token });
  const all = {
    [`${config.base ?? '/'}__wu-mcp/token`]: (_request, response) =>
      setTimeout(() => response.end(login), server.tokenDelay ?? 0),
    ...routes,
  };
  const backend = {
    name: 'backend',
    configureServer: {
      order: 'pre',
      handler({ middlewares }) {
        middlewares.use((request, response, next) => (all[request.url] ?? (() => next()))(request, response));
      },
    },
  };
  const entry = Object.keys(files).find((path) => path.startsWith('src/main.'));
  const server = await startDevServer(
    t,
    {
      'index.html': `<!doctype html><head><script type="module" src="/${entry}"></script></head><div id="app"></div>`,
      ...files,
    },
    (project) => ({
      root: join(project, folder),
      plugins: [backend, wuMcp({ permissions: ALL_PERMISSIONS, project }), ...plugins],
      ...config,
    }),
  );
  const page = await chromium.open(t);
  await page.goto(server.url);
  await relay.waitForPage();
  return { ...relay, page, server };
}

/** `src/Cart.jsx:3`, for the line of that file that holds `text`. */
export function lineWith(files, path, text) {
  const index = files[path].split('\n').findIndex((line) => line.includes(text));
  if (index < 0) throw new Error(`${path} has no ${text}`);
  return `${path}:${index + 1}`;
}
