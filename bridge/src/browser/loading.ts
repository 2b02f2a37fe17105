// Loads the app in an opened page, and waits for its bridge.

import type { Browser } from './browser.js';
import type { Tab } from './tab.js';

/** A framework builds a page at its first request. */
const LONGEST_LOAD = 120_000;
/** After the document has loaded. A login provider may also send it straight back. */
const TIME_TO_START = 2000;
/** For a bridge that is dialing. */
const TIME_TO_LINK = 6000;
const LOOK_EVERY = 200;

/** A query may hold a secret. */
function shown(url: string): string {
  const { origin, pathname } = new URL(url);
  return (origin + pathname).slice(0, 200);
}

/** Where the page is, and how to go on, if that is outside the app. */
export function strayingOf(browser: Browser): string | undefined {
  const { page, isVisible } = browser;
  if (!page || page.isInApp() || !page.url.startsWith('http')) return undefined;
  const remedy = isVisible
    ? 'If that is a login, ask the person to finish it in the window, and then call wu_open again'
    : 'If that is a login, call wu_open with visible:true so that the person can log in, or with login:true to copy the login of their tab';
  return `The app led the opened page to ${shown(page.url)}, which is outside the dev server's origin. ${remedy}. A url leads back.`;
}

async function whyUnlinked(page: Tab): Promise<string> {
  if (page.hasBridge)
    return 'its bridge could not log in. The relay may have no place for another page, or WU_MCP_ORIGINS may exclude it';
  const status = await page.evaluate("performance.getEntriesByType('navigation')[0].responseStatus");
  return typeof status === 'number' && status >= 400
    ? `it has status ${status} and no bridge. Check the url, and the dev server's terminal`
    : "the bridge did not start in it. It must be an HTML page with our script, and the dev server's terminal may say more";
}

/** Says whether the bridge is logged in. */
export async function awaitLink(browser: Browser, page: Tab, signal: AbortSignal): Promise<boolean> {
  const start = performance.now();
  while (!page.isLinked) {
    signal.throwIfAborted();
    const patience = page.hasBridge ? TIME_TO_LINK : TIME_TO_START;
    const deadline = page.loadedAt === undefined ? start + LONGEST_LOAD : Math.max(start, page.loadedAt) + patience;
    if (performance.now() > deadline) return false;
    await browser.nextChange(LOOK_EVERY);
  }
  return true;
}

/** Resolves once the new document's bridge is logged in. Throws the cause and the remedy. */
export async function load(browser: Browser, page: Tab, url: string, signal: AbortSignal): Promise<void> {
  const { session, documents } = page;
  const stop = (): void => void session.send('Page.stopLoading').catch(() => {});
  signal.addEventListener('abort', stop);
  const { errorText, loaderId, isDownload } = await session
    .send('Page.navigate', { url }, { timeout: LONGEST_LOAD })
    .catch(async () => {
      await browser.nextChange(LOOK_EVERY);
      throw new Error(`${shown(url)} gave no answer within ${LONGEST_LOAD / 1000} s. See the dev server's terminal`);
    })
    .finally(() => signal.removeEventListener('abort', stop));
  signal.throwIfAborted();
  if (isDownload) throw new Error(`${shown(url)} is a download, and no page. Give another url`);
  // The answer may come before the news of the document.
  if (page.documents === documents) page.forgetDocument();
  // Only the fragment differed.
  if (!loaderId && !errorText) await session.send('Page.reload');
  if (errorText) await browser.nextChange(TIME_TO_START);
  else if (await awaitLink(browser, page, signal)) return;
  const fault = errorText
    ? `could not be loaded (${errorText}). Check the url, and that the app's server is running`
    : `has loaded, but ${await whyUnlinked(page)}`;
  throw new Error(strayingOf(browser) ?? `${shown(errorText ? url : page.url)} ${fault}.`);
}
