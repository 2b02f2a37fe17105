import { after, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { launchWebKit } from '../platforms/webkit-browser.mjs';
import { launchChromium } from '../support/browsers.mjs';
import { startRelay } from '../support/relay.mjs';
import { serveSite } from '../support/site.mjs';
import { until } from '../support/wait.mjs';
import { app, connect, html, untilConnected } from './page.mjs';

export const isWebKit = process.env.WU_MCP_BROWSER === 'webkit';

/** One of the apps in pages/, with its framework, as a module for a page. */
export async function bundle(name) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`pages/${name}`, import.meta.url))],
    bundle: true,
    write: false,
    format: 'esm',
    jsx: 'automatic',
    outdir: 'unwritten',
    loader: { '.ttf': 'dataurl' },
    external: ['/bridge/*'],
    define: { 'process.env.NODE_ENV': '"development"' },
  });
  const [script, styles] = outputFiles.map(({ text }) => text);
  if (!styles) return script;
  return `document.head.appendChild(document.createElement('style')).textContent = ${JSON.stringify(styles)};\n${script}`;
}

/** A Chromium, or under tests/platforms/webkit a WebKit, and a site for the tests of one file. */
export function useChromium(routes = {}, launchOptions = {}) {
  const shared = {
    routes,
    /** A new tab, closed when the test ends, showing `body` with the bridge loaded as `wu` but not connected. */
    async open(t, body = '') {
      const page = await shared.browser.newPage({ viewport: { width: 800, height: 600 } });
      t.after(() => page.close());
      await page.goto(shared.publish(html(body)));
      return page;
    },
    /** Serves a document at a new URL. */
    publish(content) {
      const path = `/page-${Object.keys(routes).length}`;
      routes[path] = content;
      return shared.site.url + path;
    },
  };
  before(async () => {
    shared.site = await serveSite(routes);
    shared.browser = await (isWebKit ? launchWebKit() : launchChromium(launchOptions));
  });
  after(async () => {
    shared.site?.close();
    await shared.browser?.close();
  });
  return shared;
}

/** A browser under puppeteer and a site. Returns what opens `content` in a tab that closes when the test ends. */
export function usePuppeteer(launch, routes) {
  let browser, site;
  before(async () => {
    site = await serveSite(routes);
    browser = await launch();
  });
  after(async () => {
    site?.close();
    await browser?.close();
  });
  return async (t, content) => {
    routes['/'] = content;
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(site.url);
    return page;
  };
}

/** A relay that is closed when the test ends. */
export async function relayFor(t, options) {
  const relay = await startRelay(options);
  t.after(() => relay.close());
  return relay;
}

/** A tab showing `body`, logged in to a relay of its own, with every permission unless told otherwise. */
export async function drive(t, chromium, body, { permissions, profile = 'agent', env, ...options } = {}) {
  const relay = await relayFor(t, { env: { WU_MCP_PROFILE: profile, ...env }, ...options });
  const page = await chromium.open(t, body);
  await connect(page, relay, permissions);
  return { ...relay, page, snapshot: async (args) => (await relay.json('wu_snapshot', args)).snapshot };
}

/** The same for a document that connects by itself on each load, and then runs `script`. */
export async function driveApp(t, chromium, body, script = '', { env, ...options } = {}) {
  const relay = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent', ...env }, ...options });
  const page = await chromium.open(t);
  await page.goto(chromium.publish(app(relay, script, body)));
  await untilConnected(page);
  return { ...relay, page, snapshot: async (args) => (await relay.json('wu_snapshot', args)).snapshot };
}

/** The same for one of the components in pages/libraries, once it has set `ready`. */
export async function driveLibrary(t, chromium, name, options) {
  const path = `/${name}.js`;
  chromium.routes[path] ??= await bundle(`libraries/${name}.jsx`);
  const session = await drive(
    t,
    chromium,
    `<div id="app"></div><script type="module" src="${path}"></script>`,
    options,
  );
  await session.page.waitForFunction(() => window.ready);
  return { ...session, state: () => session.page.evaluate(() => window.state()) };
}

/** A request handler that answers `body` after `ms`, as a slow server does. */
export const slowly =
  (ms, body, status = 200, type = 'text/html') =>
  (_request, response) =>
    setTimeout(() => response.writeHead(status, { 'content-type': type }).end(body), ms);

export const withoutRefs = (text) => text.replace(/ref=e\d+/g, 'ref');

/** `ref=e12`, from the first line of a snapshot that holds `text`. */
export function refIn(snapshot, text) {
  const ref = snapshot
    .split('\n')
    .find((line) => line.includes(text))
    ?.match(/ref=e\d+/);
  if (!ref) throw new Error(`no ref for ${text} in\n${snapshot}`);
  return ref[0];
}

export const toolNames = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

export const untilListed = (relay, name) =>
  until(async () => (await toolNames(relay)).includes(name), `${name} to be listed`);
