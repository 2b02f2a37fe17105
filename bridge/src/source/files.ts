// The files of the page's own origin, and what the developer calls them.

import type { Page } from '../page.js';

const PATIENCE = 3000;
const LARGEST = 32 << 20;

/** Gives nothing for another origin, a failure or a huge file. */
export async function fetchOwn(
  { network }: Page,
  address: string | URL,
): Promise<{ text: string; headers: Headers } | undefined> {
  try {
    const url = new URL(address, location.href);
    if (url.origin !== location.origin || url.protocol !== location.protocol) return undefined;
    // The cache has a script as it was when it ran, and the server as it has been saved since.
    const cache = url.searchParams.has('raw') ? 'no-cache' : 'force-cache';
    const response = await network.fetch(url, { mode: 'same-origin', cache, signal: AbortSignal.timeout(PATIENCE) });
    if (!response.ok || Number(response.headers.get('content-length')) > LARGEST)
      return void (await response.body?.cancel());
    return { text: await response.text(), headers: response.headers };
  } catch {
    return undefined;
  }
}

/** Under a base path, Vite's client is there too. */
function basePath(): string {
  const client = document.querySelector<HTMLScriptElement>('script[src$="/@vite/client"]');
  return client ? new URL('..', client.src).pathname : '/';
}

function decoded(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

/** `src/Cart.tsx`, from a URL or from a bundler's name for a source. */
export function pathOf(address: string): string {
  const bare = address.replace(/[?#].*/s, '');
  if (!bare.startsWith(`${location.origin}/`))
    return decoded(bare).replace(
      /^file:\/\/|^(webpack|turbopack)[\w-]*:\/\/[^/]*\/(\(.*?\)\/|\[project\]\/)?(\.\/)?/,
      '',
    );
  const [path, base] = [bare.slice(location.origin.length), basePath()];
  return decoded(path.slice(path.startsWith(base) ? base.length : 1)).replace(/^@fs/, '');
}

/** Where a dev server has served a file that a framework names by its path on disk. */
export function urlOfFile(file: string): string | undefined {
  const wanted = `/${file.replaceAll('\\', '/').replace(/\?.*/s, '')}`;
  const loaded = performance.getEntriesByType('resource').map(({ name }) => name);
  const own = loaded.filter(
    (url) =>
      url.startsWith(`${location.origin}/`) && pathOf(url) && wanted.endsWith(`/${pathOf(url).replace(/^\//, '')}`),
  );
  // The longest path is the right one of two that end alike. Of its versions, the newest; and no part of it.
  const [found] = own
    .reverse()
    .sort((a, b) => pathOf(b).length - pathOf(a).length || Number(a.includes('type=')) - Number(b.includes('type=')));
  // The browser lists only a page's first 250 files.
  return (
    found ??
    (wanted.includes('/src/')
      ? location.origin + basePath() + wanted.slice(wanted.lastIndexOf('/src/') + 1)
      : undefined)
  );
}

export function shortPathOf(file: string): string {
  const url = urlOfFile(file);
  return url ? pathOf(url) : file.replace(/\?.*/s, '');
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
