// The browser, the relays and the tabs.

import { launchChromium } from '../support/browsers.mjs';
import { startRelay } from '../support/relay.mjs';
import { injectedBridge } from './injected-bridge.mjs';
import { openWithOurBrowser } from './opened-page.mjs';
import { installWitness } from './witness.mjs';

const CONTEXT = { viewport: { width: 900, height: 640 }, bypassCSP: true, acceptDownloads: false };

/** `folder` holds another build of the bridge. With `isOpened`, our tools drive a page that `wu_open` opened. */
export async function openCourt(pages, folder, isOpened) {
  const bridge = await injectedBridge(folder);
  const urls = pages.map(({ url }) => new URL(url));
  const reached = new Set(['127.0.0.1', 'localhost', ...urls.map(({ hostname }) => hostname)]);
  // A random walk must not reach any site but those that it was given.
  const rules = ['MAP * ~NOTFOUND', ...[...reached].map((host) => `EXCLUDE ${host}`)].join();
  const args = [`--host-resolver-rules=${rules}`, '--disable-smooth-scrolling'];
  const browser = await launchChromium({ args });
  const closers = [];

  async function prepare(context, relay) {
    await context.addInitScript(installWitness);
    if (relay) await context.addInitScript(bridge.scriptFor(relay));
  }

  async function atRest(page) {
    page.context().on('page', (popup) => popup.close().catch(() => {}));
    await page.evaluate(() => window.witness.untilAtRest());
  }

  async function openTab(url, relay) {
    const context = await browser.newContext(CONTEXT);
    await prepare(context, relay);
    const page = await context.newPage();
    await page.goto(url, { timeout: 180_000 });
    await atRest(page);
    return page;
  }

  /** A tab that our tools drive, with a relay of its own. */
  async function openOurs(url) {
    if (isOpened) {
      const opened = await openWithOurBrowser(url, CONTEXT.viewport, args, prepare);
      closers.push(opened.close);
      await atRest(opened.page);
      return opened;
    }
    const env = { WU_MCP_PROFILE: 'agent', WU_MCP_ORIGINS: urls.map(({ origin }) => origin).join() };
    const relay = await startRelay({ env });
    closers.push(relay.close);
    const page = await openTab(url, relay);
    await relay.waitForPage();
    return { relay, page, close: () => Promise.all([page.context().close(), relay.close()]) };
  }

  return {
    openOurs,
    /** A tab without the bridge. */
    openPlain: (url) => openTab(url),
    async close() {
      bridge.close();
      await Promise.all([browser.close(), ...closers.map((close) => close())]);
    },
  };
}
