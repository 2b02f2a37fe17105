// What a mock needs to know of a request.

import { isRecord } from '../base/util.js';

/** The bridge's own paths, and those by which dev servers bring their updates and overlays. */
const OF_TOOLS =
  /\/(__wu-mcp|@wu-mcp|@vite|@fs|@id|_next\/static|_nuxt)\/|\/__(vite|nextjs|nuxt|webpack|open-in-editor)|\.hot-update\.|[/_-]hmr\b|lazy-compilation/;
const NAMED_OPERATION = /\b(?:query|mutation|subscription)\s+(\w+)/;

export interface Asked {
  method: string;
  url: string;
}

/** These go to the page's own URL. An iterator is not read, since the request could not read it again. */
function asksForUpdate(headers: HeadersInit | undefined): boolean {
  const pairs = headers instanceof Headers ? [...headers] : Object.entries(headers ?? {});
  return /next-hmr-refresh|text\/x-vite-ping/i.test(pairs.join());
}

/** Nothing for a request that is never mocked, or that the browser is about to refuse. */
export function askedOf(method: unknown, address: unknown, headers?: HeadersInit): Asked | undefined {
  if (!URL.canParse(String(address), document.baseURI)) return undefined;
  const url = new URL(String(address), document.baseURI);
  url.hash = '';
  if (!/^https?:$/.test(url.protocol) || OF_TOOLS.test(url.pathname) || asksForUpdate(headers)) return undefined;
  return { method: String(method).toUpperCase(), url: url.href };
}

/** The name of a GraphQL request's operation. A batch has none, since one answer could not serve it. */
export function operationOf({ url }: Asked, body: unknown): string | undefined {
  try {
    const given: unknown =
      typeof body === 'string' && body ? JSON.parse(body) : Object.fromEntries(new URL(url).searchParams);
    if (!isRecord(given)) return undefined;
    return (given.operationName as string | undefined) ?? NAMED_OPERATION.exec(String(given.query))?.[1];
  } catch {
    return undefined;
  }
}
