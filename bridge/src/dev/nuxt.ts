import type { Server } from 'node:http';
import { resolve } from 'node:path';
import type { Plugin } from 'vite';
import { putInFront } from './front.js';
import { LOOPBACK_NAMES } from './guard.js';
import { devMiddleware, type WuMcpOptions } from './middleware.js';
import { ViteBundler } from './saves/vite.js';

export type { WuMcpOptions };

interface Nuxt {
  options: { dev: boolean; rootDir: string; vite: { plugins?: unknown[] } };
  hook(name: 'listen', listener: (server: Server, address?: { url?: string }) => void): unknown;
}

const installed = new WeakSet<Nuxt>();

/** A Nuxt module that connects the app to `wu-mcp-server` under `nuxt dev`. Nuxt's pages do not pass through Vite. */
export default function wuMcp(options: WuMcpOptions | undefined, nuxt: Nuxt): void {
  if (!nuxt.options.dev || installed.has(nuxt)) return;
  installed.add(nuxt);
  const project = resolve(nuxt.options.rootDir, options?.project ?? '.');
  const bundler = new ViteBundler();
  const plugin: Plugin = {
    name: 'wu-mcp:saves',
    configureServer: (server) => void (server.config.build.ssr || bundler.attach(server)),
    ...bundler.hooks,
  };
  (nuxt.options.vite.plugins ??= []).push(plugin);
  const middleware = devMiddleware({ ...options, project }, { base: '/', bundler, warn: (line) => console.warn(line) });
  nuxt.hook('listen', (server, address) => {
    putInFront(server, middleware);
    if (!address?.url || !URL.canParse(address.url)) return;
    const url = new URL(address.url);
    // It may name every address of the machine, as 0.0.0.0 does.
    if (!LOOPBACK_NAMES.includes(url.hostname)) url.hostname = 'localhost';
    middleware.presence.serveAt([url.href]);
  });
}
