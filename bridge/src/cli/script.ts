// `wu-mcp-server script`: the bridge and its token, for a dev server that we have no plugin for.

import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import { parseArgs } from 'node:util';
import { FILES_PATH, SCRIPT_PATH, TOKEN_PATH } from '../base/dev-paths.js';
import { isLocalName } from '../dev/guard.js';
import { pathOf } from '../dev/handler.js';
import { devMiddleware, TIME_TO_ASK } from '../dev/middleware.js';
import type { Presence } from '../dev/presence.js';
import { readCredentials, readHosts } from '../dev/project.js';
import { PERMISSIONS } from '../host/permissions.js';
import type { Permission } from '../types.js';
import { FOR_DEVELOPMENT } from './permissions.js';

const USAGE = `Serve the bridge to the pages of any dev server, through one script tag

Usage: npx wu-mcp-server script ORIGIN... [--port PORT] [--permissions FLAG,...]

  ORIGIN         Where you open the app, such as http://localhost:4200. Only its pages get the token
  --port         The port in the tag [19180]
  --permissions  What the agent may do in the page [all but runScripts and copyLogin]`;

/** Without CORS, a script from another origin can load none of its parts, and its errors are hidden. */
const NEEDS_CROSSORIGIN = `console.warn('[wu-mcp] Not connected. Add the attribute crossorigin to the script tag.');`;

function originOf(typed: string): string {
  const address = /^\d+$/.test(typed) ? `http://localhost:${typed}` : typed.includes('://') ? typed : `http://${typed}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(`"${typed}" is not an origin like http://localhost:4200.`);
  if (!isLocalName(url.host, { hosts: readHosts('.') }))
    throw new Error(`${url.hostname} is not allowed. Run \`wu-mcp-server init --allow-host ${url.hostname}\` first.`);
  return url.origin;
}

function flagsIn(typed: string): Permission[] {
  const flags = typed.split(/[\s,]+/).filter(Boolean) as Permission[];
  const unknown = flags.find((flag) => !PERMISSIONS.includes(flag));
  if (unknown) throw new Error(`"${unknown}" is no permission. They are ${PERMISSIONS.join(', ')}.`);
  return flags;
}

/** A page cannot tell us that its policy blocks requests to here. The sign is a script that is followed by none. */
function warnOfBlockedTokenRequests(origin: string, presence: Presence): (request: IncomingMessage) => void {
  const warning =
    'A page loaded the script, but did not ask for the token. If it has a Content-Security-Policy, ' +
    `add ${origin} and ws://127.0.0.1:* to connect-src in development.`;
  let patience: NodeJS.Timeout | undefined;
  return (request) => {
    const path = pathOf(request);
    const isScript = path === `/${SCRIPT_PATH}` && request.headers['sec-fetch-dest'] === 'script';
    if (isScript || path === `/${TOKEN_PATH}`) clearTimeout(patience);
    if (!isScript) return;
    patience = setTimeout(() => {
      console.warn(`[wu-mcp] ${warning}`);
      presence.setTrouble(warning);
    }, TIME_TO_ASK);
  };
}

/** Resolves once it is serving. Throws the cause and the remedy. */
export async function serveScript(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { port: { type: 'string' }, permissions: { type: 'string' }, help: { type: 'boolean', short: 'h' } },
  });
  if (values.help) return console.log(USAGE);
  if (!positionals.length) throw new Error(`name the app's origin.\n\n${USAGE}`);
  const port = Number(values.port ?? 19180);
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw new Error('--port must be from 1 to 65535.');
  readCredentials('.');
  const origins = positionals.map((typed) => originOf(typed.trim()));
  const flags = values.permissions === undefined ? FOR_DEVELOPMENT : flagsIn(values.permissions);

  const origin = `http://127.0.0.1:${port}`;
  const base = `${origin}/`;
  // A cookie goes to every port of its host. That name may mean [::1], where it must not meet another program.
  let hasEveryLoopback = false;
  const cookieBase = ({ hostname }: URL): string | undefined =>
    hostname === '127.0.0.1' || hasEveryLoopback ? `http://${hostname}:${port}` : undefined;
  const middleware = devMiddleware(
    { permissions: Object.fromEntries(flags.map((flag) => [flag, true])), connect: false },
    { base, origins, warn: (line) => console.warn(line), cookieBase },
  );
  const noteRequest = warnOfBlockedTokenRequests(origin, middleware.presence);
  const answer: RequestListener = (request, response) => {
    const path = pathOf(request);
    if (path === `/${SCRIPT_PATH}` && request.headers['sec-fetch-mode'] === 'no-cors')
      return response.writeHead(200, { 'content-type': 'text/javascript' }).end(NEEDS_CROSSORIGIN);
    noteRequest(request);
    // These files are the same for everyone.
    if (path.startsWith(`/${FILES_PATH}`)) response.setHeader('access-control-allow-origin', '*');
    middleware(request, response, () => response.writeHead(404).end());
  };
  await once(createServer(answer).listen(port, '127.0.0.1'), 'listening').catch((error: Error) => {
    throw new Error(`cannot listen on port ${port} (${error.message}). Choose another with --port.`);
  });
  if (flags.includes('copyLogin')) {
    const twin = once(createServer(answer).listen(port, '::1'), 'listening');
    hasEveryLoopback = await twin.then(Boolean, ({ code }: NodeJS.ErrnoException) => code !== 'EADDRINUSE');
  }
  middleware.presence.serveAt(origins.map((one) => `${one}/`));
  console.log(`Put this first in the <head> of the pages at ${origins.join(' and ')}, in development only:

    <script src="${base}${SCRIPT_PATH}" crossorigin></script>

If the app has a Content-Security-Policy, add these sources to it in development:

    script-src ${origin}; connect-src ${origin} ws://127.0.0.1:*

Permissions: ${flags.join(', ') || 'only actions'}. Leave this running; Ctrl+C stops it.`);
}
