// The browser, the relays and the tabs. Any page gets the bridge from here, ahead of its own scripts.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { ALL_PERMISSIONS } from '../browser/page.mjs';
import { launchChromium } from '../support/browsers.mjs';
import { bridgeDist } from '../support/paths.mjs';
import { startRelay } from '../support/relay.mjs';
import { installWitness } from './witness.mjs';

const CONTEXT = { viewport: { width: 900, height: 640 }, bypassCSP: true, acceptDownloads: false };

/** For the parts that the bridge loads on first use. */
async function serveBridge(folder) {
  const server = createServer((request, response) =>
    readFile(join(folder, basename(request.url))).then(
      (text) => response.writeHead(200, { 'content-type': 'text/javascript', 'access-control-allow-origin': '*' }).end(text),
      () => response.writeHead(404).end(),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

export async function openCourt(pages, bridge = bridgeDist()) {
  const files = await serveBridge(bridge);
  const later = `http://127.0.0.1:${files.address().port}/dom.js`;
  const script = (await readFile(join(bridge, 'script.js'), 'utf8')).replace('./dom.js', later);
  const urls = pages.map(({ url }) => new URL(url));
  const reached = new Set(['127.0.0.1', 'localhost', ...urls.map(({ hostname }) => hostname)]);
  // A random walk must not reach any site but those that it was given.
  const rules = ['MAP * ~NOTFOUND', ...[...reached].map((host) => `EXCLUDE ${host}`)].join();
  const browser = await launchChromium({ args: [`--host-resolver-rules=${rules}`, '--disable-smooth-scrolling'] });
  const relays = [];

  async function openTab(url, relay) {
    const context = await browser.newContext(CONTEXT);
    await context.addInitScript(installWitness);
    if (relay) {
      const connect = `WuMcpBridge.wu.ai.init({ permissions: ${JSON.stringify(ALL_PERMISSIONS)} });
        WuMcpBridge.wu.mcp.connect(${JSON.stringify(relay.url)}, { token: ${JSON.stringify(relay.token)} });`;
      await context.addInitScript(`if (window === top && location.protocol.startsWith('http')) {${script}\n${connect}}`);
    }
    const page = await context.newPage();
    context.on('page', (popup) => popup.close().catch(() => {}));
    await page.goto(url, { timeout: 180_000 });
    await page.evaluate(() => window.witness.untilAtRest());
    return page;
  }

  /** A tab that our tools drive, with a relay of its own. */
  async function openOurs(url) {
    const env = { WU_MCP_PROFILE: 'agent', WU_MCP_ORIGINS: urls.map(({ origin }) => origin).join() };
    const relay = await startRelay({ env });
    relays.push(relay);
    const page = await openTab(url, relay);
    await relay.waitForPage();
    return { relay, page, close: () => Promise.all([page.context().close(), relay.close()]) };
  }

  return {
    openOurs,
    /** A tab without the bridge. */
    openPlain: (url) => openTab(url),
    async close() {
      files.close();
      await Promise.all([browser.close(), ...relays.map((relay) => relay.close())]);
    },
  };
}
