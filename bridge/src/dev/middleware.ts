// All that a dev server does for the bridge, whatever the framework.

import { BLOCKED_PATH, SCRIPT_PATH } from '../base/dev-paths.js';
import type { Permissions } from '../types.js';
import { pageFiles } from './files.js';
import { localOriginOf } from './guard.js';
import { type Middleware, pathOf, tokenEndpoint, type TokenHandlerOptions } from './handler.js';
import { injectScript, isForPage } from './inject.js';
import { ServerLog } from './log/server-log.js';
import { Logins } from './logins.js';
import { modulesInFlight } from './modules.js';
import { newsEndpoint } from './news-endpoint.js';
import { Presence } from './presence.js';
import { projectEndpoint } from './project-endpoint.js';
import { readHosts } from './project.js';
import { type Bundler, Saves } from './saves/saves.js';

export interface WuMcpOptions extends TokenHandlerOptions {
  /** What the agent may do in the page, beyond running actions. */
  permissions?: Permissions;
  /** `false` only serves the token, for an app that connects an instance of its own. */
  connect?: boolean;
  /** Where `wu_open` finds the app, if the dev server cannot tell, as in Vite's middleware mode. */
  url?: string;
}

/** What the framework knows. */
interface Surroundings {
  base: string;
  warn(line: string): void;
  /** See `Allowed`. */
  origins?: string[];
  /** The folder from which the app's files are served, if not the project's. */
  root?: string;
  /** Absent where another process builds and serves the app. Its saves and its log are then out of reach. */
  bundler?: Bundler;
  /** See `Logins`. By default that is the page's own origin. */
  cookieBase?: (page: URL) => string | undefined;
}

export type DevMiddleware = Middleware & { presence: Presence };

/** Our script is the first thing that a page runs, so a page that has not asked by then does not have it. */
export const TIME_TO_ASK = 5000;
const MOST_WARNINGS = 20;

const NOT_IN_PAGE =
  'A browser opened the app, but the bridge did not start in its page. If a Content-Security-Policy blocks it, allow ' +
  "'self' in script-src and connect-src in development. If another server makes the HTML, run " +
  '`npx wu-mcp-server script ORIGIN` and add the tag that it prints.';
const BLOCKED =
  "The page's Content-Security-Policy forbids the link to the relay. Add ws://127.0.0.1:* to connect-src in development.";

const inOrder = (all: Middleware[]): Middleware =>
  all.reduceRight(
    (rest, first) => (request, response, next) => first(request, response, () => rest(request, response, next)),
  );

export function devMiddleware(
  { project = '.', permissions = {}, connect = true, url }: WuMcpOptions,
  surroundings: Surroundings,
): DevMiddleware {
  const { base, origins, bundler, root = project, cookieBase = (page) => page.origin } = surroundings;
  const said = new Set<string>();
  function warnOnce(line: string): void {
    if (said.has(line) || said.size >= MOST_WARNINGS) return;
    said.add(line);
    surroundings.warn(`[wu-mcp] ${line}`);
  }

  const logins = new Logins();
  const log = bundler && permissions.readServerLog === true ? new ServerLog(project, root) : undefined;
  const presence = new Presence({ project, permissions, logins, log, origins, warn: warnOnce });
  if (url && !/^https?:\/\/./.test(url))
    warnOnce('The option `url` must be like http://localhost:3000/, and is ignored.');
  else if (url && URL.canParse(url)) presence.serveAt([new URL(url).href]);
  function report(trouble: string): void {
    warnOnce(trouble);
    presence.setTrouble(trouble);
  }

  let hasAsked = false;
  let patience: NodeJS.Timeout | undefined;
  function expectToBeAsked(): void {
    // The immediate lets a server that was busy compiling read its sockets first.
    patience ??= setTimeout(() => setImmediate(() => hasAsked || report(NOT_IN_PAGE)), TIME_TO_ASK).unref();
  }

  const files = pageFiles(() => ({ base, permissions, hasNews: !!bundler, bundler: bundler?.name }));
  const modules = modulesInFlight();
  const audience = { project, origins };
  const projectFiles = projectEndpoint(audience, root);
  const news = newsEndpoint(audience, new Saves(project, root, bundler), log);
  const token = tokenEndpoint(project, origins, (error) => {
    hasAsked = true;
    if (error) warnOnce(error);
    // A stranger can be refused too, so that is no news of the app's own page.
    else presence.setTrouble(undefined);
  });
  const lentLogins = logins.endpoint(audience, cookieBase);
  const pages: Middleware = (request, response, next) => {
    const path = pathOf(request);
    if (path.endsWith(`/${BLOCKED_PATH}`)) {
      report(BLOCKED);
      return void response.writeHead(204).end();
    }
    if (!origins && !presence.knowsUrl && isForPage(request)) {
      const origin = localOriginOf(request, { hosts: readHosts(project) });
      if (origin) presence.serveAt([origin + base]);
    }
    if (connect) {
      const afterLoad = (): void =>
        void (request.headers['sec-fetch-dest'] && response.once('finish', expectToBeAsked));
      if (isForPage(request)) injectScript(request, response, base + SCRIPT_PATH, afterLoad);
      else if (path.endsWith('/@vite/client')) afterLoad();
    }
    next();
  };
  const all = inOrder([token, files, pages, projectFiles, lentLogins, news, modules]);
  return Object.assign(all, { presence });
}
