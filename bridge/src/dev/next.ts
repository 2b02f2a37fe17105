import { subscribe } from 'node:diagnostics_channel';
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { putInFront } from './front.js';
import { devMiddleware, type WuMcpOptions } from './middleware.js';
import type { PageSettings } from './page/start.js';
import { nextBundler } from './saves/next.js';

export type { WuMcpOptions };

interface NextConfig {
  basePath?: string;
  env?: object;
  instrumentationClientInject?: string[];
}
type ConfigFunction = (...args: unknown[]) => Promise<NextConfig>;

const SETTINGS = 'WU_MCP_PAGE_SETTINGS';
/** Next may read its config several times in one process, and starts another when the file changes. */
const IS_SERVING = Symbol.for('wu-mcp-bridge/next');

/** Next has no hook ahead of its router, so Node tells us of its server. */
function serveInFront(options: WuMcpOptions, basePath = ''): void {
  const middleware = devMiddleware(options, {
    base: '/',
    root: '.',
    bundler: nextBundler('.'),
    warn: (line) => console.warn(line),
  });
  // `next dev` sets this to the port that it got. The app may run other servers in the process.
  const port = Number(process.env.PORT);
  // Its workers read the config too.
  if (port && process.getActiveResourcesInfo().includes('TCPServerWrap')) {
    const scheme = process.env.__NEXT_EXPERIMENTAL_HTTPS ? 'https' : 'http';
    middleware.presence.serveAt([`${scheme}://localhost:${port}${basePath || '/'}`]);
  }
  subscribe('http.server.request.start', (message) => {
    const { server, socket } = message as { server: Server; socket: Socket };
    if (!port || socket.localPort === port) putInFront(server, middleware);
  });
}

/**
 * Connects the app to `wu-mcp-server` under `next dev`, and leaves the config as it is in every other phase.
 * `config` is anything that a Next config may export.
 */
export function withWuMcp(config: object = {}, options: WuMcpOptions = {}): ConfigFunction {
  return async (...args) => {
    const [phase, context] = args as [string, { defaultConfig?: object }?];
    const own = await (typeof config === 'function' ? (config as ConfigFunction)(...args) : (config as NextConfig));
    // Where the config is wrapped twice, the inner wrapper counts.
    if (phase !== 'phase-development-server' || SETTINGS in (own.env ?? {})) return own;
    if (!Reflect.has(globalThis, IS_SERVING)) serveInFront(options, own.basePath);
    Reflect.set(globalThis, IS_SERVING, true);

    const settings: PageSettings = {
      base: '/',
      permissions: options.permissions ?? {},
      hasNews: true,
      bundler: 'next',
    };
    // Next takes requests before it has read its config, and such a page misses our script. Since 16.3 we can be in
    // the bundle too.
    const canBundle = options.connect !== false && 'instrumentationClientInject' in (context?.defaultConfig ?? {});
    const injected = ['wu-mcp-bridge/next/page', ...(own.instrumentationClientInject ?? [])];
    return {
      ...own,
      env: { ...own.env, [SETTINGS]: JSON.stringify(settings) },
      ...(canBundle && { instrumentationClientInject: injected }),
    };
  };
}

export default withWuMcp;
