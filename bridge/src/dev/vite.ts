import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import type { Plugin, ResolvedConfig } from 'vite';
import { SCRIPT_PATH } from '../base/dev-paths.js';
import { tokenHandler, type TokenHandlerOptions } from './handler.js';
import { devMiddleware, type WuMcpOptions } from './middleware.js';
import { readCredentials } from './project.js';
import { ViteBundler } from './saves/vite.js';

export { tokenHandler, type TokenHandlerOptions, type WuMcpOptions };

const NAME = 'wu-mcp';

/** A framework may keep its base path from Vite, and tell only the app. */
function homeOf({ base, define }: ResolvedConfig): string {
  return /^"(\/.*)"$/.exec(String(define?.['import.meta.env.BASE_URL']))?.[1] ?? base;
}

/** Connects the app to `wu-mcp-server` under Vite's dev server. It takes no part in a build or a preview. */
export function wuMcp(options: WuMcpOptions = {}): Plugin {
  let script: string | undefined;
  const bundler = new ViteBundler();
  return {
    name: NAME,
    // Vitest also runs a dev server, and its pages are not the app.
    apply: (_config, { command, isPreview }) => command === 'serve' && !isPreview && !process.env.VITEST,
    api: options,
    ...bundler.hooks,

    configureServer: {
      // Ahead of plugins that answer with the app's pages.
      order: 'pre',
      handler(server) {
        const { config, middlewares, httpServer } = server;
        // Where the plugin is listed twice, the first counts.
        if (config.plugins.find(({ name }) => name === NAME)?.api !== options) return;
        const { base, logger, root } = config;
        const project = resolve(root, options.project ?? '.');
        if (options.connect !== false) script = base + SCRIPT_PATH;
        bundler.attach(server);
        const middleware = devMiddleware(
          { ...options, project },
          { base, root, bundler, warn: (line) => logger.warn(line) },
        );
        middlewares.use(middleware);
        httpServer?.once('listening', () => {
          const { port, address } = httpServer.address() as AddressInfo;
          const name = address === config.server.host && address === '127.0.0.1' ? address : 'localhost';
          if (port)
            middleware.presence.serveAt([
              `${config.server.https ? 'https' : 'http'}://${name}:${port}${homeOf(config)}`,
            ]);
        });
        httpServer?.once('close', () => middleware.presence.stop());
        try {
          readCredentials(project);
        } catch (error) {
          logger.warn(`[${NAME}] ${(error as Error).message}`);
        }
      },
    },

    // Vite's own HTML entries are the app in a frame too.
    transformIndexHtml: () => (script ? [{ tag: 'script', attrs: { src: script }, injectTo: 'head-prepend' }] : []),
  };
}

export default wuMcp;
