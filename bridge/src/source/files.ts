// The files that the page has loaded, and what the developer calls them.

import type { Page } from '../page/page.js';

const PATIENCE = 3000;
const LARGEST = 32 << 20;
const LOCAL_HOST = /^(127\.[\d.]+|\[::1\])$|(^|\.)(localhost|test)$/;

/** In the order of their loading. The browser lists only a page's first 250 files. */
export const loadedUrls = (): string[] => [
  ...new Set([
    ...Array.from(document.scripts, ({ src }) => src).filter(Boolean),
    ...performance.getEntriesByType('resource').map(({ name }) => name),
  ]),
];

/** The page's own origin, or a dev server on this machine whose script the page has. */
function isOwn({ origin, protocol, hostname }: URL): boolean {
  if (origin === location.origin) return protocol === location.protocol;
  const isLocal = hostname === location.hostname || LOCAL_HOST.test(hostname);
  return isLocal && [...document.scripts].some(({ src }) => src.startsWith(`${origin}/`));
}

/**
 * Gives nothing for a foreign origin, a failure or a huge file. The server has a file as it is saved now. The cache has
 * it as it was when the page loaded it, so we write nothing there.
 */
export async function fetchOwn(
  { network }: Page,
  address: string | URL,
  cache: RequestCache = 'no-store',
): Promise<{ text: string; headers: Headers } | undefined> {
  try {
    const url = new URL(address, location.href);
    if (!isOwn(url)) return undefined;
    const mode = url.origin === location.origin ? 'same-origin' : 'cors';
    const response = await network.fetch(url, { mode, cache, signal: AbortSignal.timeout(PATIENCE) });
    if (!response.ok || Number(response.headers.get('content-length')) > LARGEST)
      return void (await response.body?.cancel());
    return { text: await response.text(), headers: response.headers };
  } catch {
    return undefined;
  }
}

/** Where the app's files begin. Vite's client is there too, under a base path or on another port. */
function baseUrl(): string {
  const client = loadedUrls().find((url) => url.endsWith('/@vite/client'));
  return client ? new URL('..', client).href : `${location.origin}/`;
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** `src/Cart.tsx`, from a URL or from a bundler's name for a source. */
export function pathOf(address: string, base = baseUrl()): string {
  const bare = address.replace(/[?#].*/s, '');
  return decoded(bare.startsWith(base) ? bare.slice(base.length) : bare.replace(/^https?:\/\/[^/]+\//, '')).replace(
    /^(@fs|file:\/\/)(\/(?=\w:))?|^(webpack|turbopack)[\w-]*:\/\/[^/]*\/(\([^/]*\)\/(?=\.)|\[project\]\/)?(\.\/)?/,
    '',
  );
}

/** Where a dev server has served a file that a framework names by its path on disk. */
export function urlOfFile(file: string): string | undefined {
  const [wanted, base] = [`/${file.replaceAll('\\', '/').replace(/\?.*/s, '')}`, baseUrl()];
  const [found] = loadedUrls()
    .filter((url) => url.startsWith(base))
    .map((url) => ({ url, path: pathOf(url, base).replace(/^\//, '') }))
    .filter(({ path }) => path && wanted.endsWith(`/${path}`))
    // The longest path is the right one of two that end alike. Of its versions, the newest; and no part of it.
    .reverse()
    .sort((a, b) => b.path.length - a.path.length || Number(a.url.includes('type=')) - Number(b.url.includes('type=')));
  return found?.url ?? (wanted.includes('/src/') ? base + wanted.slice(wanted.lastIndexOf('/src/') + 1) : undefined);
}

/** The file as it is saved, where the dev server hands that out. */
export async function sourceOf(page: Page, url: string): Promise<string | undefined> {
  const served = await fetchOwn(page, `${url.replace(/\?.*/s, '')}?import&raw`);
  const quoted = /^export default ("(?:\\.|[^"\\])*")/.exec(served?.text ?? '')?.[1];
  return quoted && (JSON.parse(quoted) as string);
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

export const isLibrary = (path: string): boolean =>
  /(^|\/)(node_modules|\.vite|@vite|\.yarn)[/_]|^@(react-refresh|wu-mcp|id)\b/.test(path);
