import { AnyMap, isIgnored, originalPositionFor, sourceContentFor, type TraceMap } from '@jridgewell/trace-mapping';
import { whileConnected } from '../connection-state.js';
import type { Page } from '../page.js';
import { fetchOwn, isLibrary, pathOf } from './files.js';

/** A page's own address is no script, and fetching it might do something. */
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte|astro)($|\?)|\?html-proxy/;
const MOST_KEPT = 30;
const KEPT = 60_000;

export interface Place {
  path: string;
  line: number;
  column: number;
  isLibrary: boolean;
}

export interface Compiled {
  code: string;
  map: TraceMap;
}

const cache = whileConnected(() => new Map<string, Promise<Compiled | undefined>>());

function textOfDataUrl(url: string): string {
  const data = url.slice(url.indexOf(',') + 1);
  if (!/^[^,]*;base64,/.test(url)) return decodeURIComponent(data);
  return new TextDecoder().decode(Uint8Array.from(atob(data), (character) => character.charCodeAt(0)));
}

/** The map that a script or a style sheet names. */
export async function mapIn(
  page: Page,
  code: string,
  url: string,
  header?: string | null,
): Promise<TraceMap | undefined> {
  const named = header ?? /^sourceMappingURL=([^\s*]+)/.exec(code.slice(code.lastIndexOf('sourceMappingURL=')))?.[1];
  if (!named) return undefined;
  try {
    if (named.startsWith('data:')) return new AnyMap(textOfDataUrl(named), url);
    const address = new URL(named, url).href;
    const served = await fetchOwn(page, address);
    return served && new AnyMap(served.text, address);
  } catch {
    return undefined;
  }
}

async function load(page: Page, url: string): Promise<Compiled | undefined> {
  const served = SCRIPT.test(url) ? await fetchOwn(page, url) : undefined;
  const map = served && (await mapIn(page, served.text, url, served.headers.get('sourcemap')));
  return map && { code: served.text, map };
}

export function compiledAt(page: Page, url: string): Promise<Compiled | undefined> {
  const known = cache();
  const compiled = known.get(url) ?? load(page, url);
  if (!known.has(url)) AbortSignal.timeout(KEPT).onabort = () => known.delete(url);
  known.set(url, compiled);
  if (known.size > MOST_KEPT) known.delete(known.keys().next().value as string);
  return compiled;
}

/** Lines and columns count from 1. Gives nothing where the map is broken, or has no place for this. */
export function originalOf(map: TraceMap, url: string, line: number, column: number): Place | undefined {
  try {
    const original = originalPositionFor(map, { line, column: Math.max(0, column - 1) });
    if (original.source === null) return undefined;
    const [own, mapped] = [pathOf(url), pathOf(original.source)];
    // A dev server may name the very file that it serves by its whole path on disk.
    const path = mapped.endsWith(`/${own}`) ? own : mapped;
    return {
      path,
      line: original.line,
      column: original.column + 1,
      isLibrary: isLibrary(path) || isLibrary(own) || isIgnored(map, original.source),
    };
  } catch {
    return undefined;
  }
}

export const firstSourceOf = (map: TraceMap): string | undefined =>
  sourceContentFor(map, map.sources[0] ?? '') ?? undefined;
