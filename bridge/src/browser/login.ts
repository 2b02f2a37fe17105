// Puts a login into a browser, and takes one out of it.

import type { Protocol } from 'puppeteer-core';
import type { LoginPart } from '../base/dev-paths.js';
import type { Tab } from './tab.js';

/** As the person's tab has lent it. */
export interface Login extends Required<Pick<LoginPart, 'storage'>> {
  origin: string;
  /** By name and value. */
  cookies: Map<string, { name: string; value: string; path: string }>;
  /** The names of those that are not HttpOnly. */
  scriptCookies: string[];
}

export interface Carried extends Pick<Login, 'origin' | 'storage'> {
  cookies: Protocol.Network.CookieParam[];
}

/** A request tells a cookie's name and value, and none of its attributes. */
export const fromTab = ({ origin, storage, cookies, scriptCookies }: Login): Carried => ({
  origin,
  storage,
  cookies: [...cookies.values()].map(({ name, value, path }) => {
    const needsSecure = /^__(Secure|Host|Http)-/i.test(name);
    const url = needsSecure ? origin.replace(/^http:/, 'https:') : origin;
    return { name, value, path, url, secure: needsSecure, httpOnly: !scriptCookies.includes(name) };
  }),
});

/** For a change between headless and a window, which takes another browser. */
export async function fromPage(page: Tab): Promise<Carried> {
  const entries = '({ local: Object.entries(localStorage), session: Object.entries(sessionStorage) })';
  const storage = page.isInApp() ? ((await page.evaluate(entries)) as Login['storage'] | undefined) : undefined;
  const { cookies } = await page.session.send('Storage.getCookies');
  return {
    origin: storage ? new URL(page.url).origin : '',
    storage: storage ?? { local: [], session: [] },
    cookies: cookies.map(({ expires, ...cookie }) => ({ ...cookie, ...(expires > 0 && { expires }) })),
  };
}

/** The storage is filled as the next document starts. Call what this gives once that has loaded. */
export async function putLogin({ session }: Tab, { origin, storage, cookies }: Carried): Promise<() => void> {
  // One by one, since the browser refuses all for one that it finds odd. Its error could quote the value.
  await Promise.all(cookies.map((cookie) => session.send('Network.setCookie', cookie).catch(() => {})));
  const source = `((origin, { local, session }) => {
    if (window !== top || location.origin !== origin) return;
    for (const [key, value] of local) localStorage.setItem(key, value);
    for (const [key, value] of session) sessionStorage.setItem(key, value);
  })(${JSON.stringify(origin)}, ${JSON.stringify(storage)})`;
  const { identifier } = await session.send('Page.addScriptToEvaluateOnNewDocument', { source });
  return () => void session.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }).catch(() => {});
}
