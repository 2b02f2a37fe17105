// Source maps.

import { AnyMap, isIgnored, originalPositionFor, sourceContentFor, type TraceMap } from '@jridgewell/trace-mapping';
import type { Page } from '../page/page.js';
import { fetchOwn, isLibrary, pathOf } from './files.js';
import type { Place } from './project.js';

export interface Original extends Place {
  line: number;
  column: number;
  isLibrary: boolean;
}

const NAMED = 'sourceMappingURL=';
const IS_ABSOLUTE = /^([\w-]+:|\/)/;

function textOfDataUrl(url: string): string {
  const data = url.slice(url.indexOf(',') + 1);
  if (!/^[^,]*;base64,/.test(url)) return decodeURIComponent(data);
  return new TextDecoder().decode(Uint8Array.from(atob(data), (character) => character.charCodeAt(0)));
}

/** Where a script or a style sheet says that its map is. */
export const mapNamedIn = (code: string): string | undefined =>
  /^[^\s*]+/.exec(code.includes(NAMED) ? code.slice(code.lastIndexOf(NAMED) + NAMED.length) : '')?.[0];

export async function mapAt(page: Page, named: string | undefined, base: string): Promise<TraceMap | undefined> {
  if (!named) return undefined;
  try {
    const text = named.startsWith('data:') ? textOfDataUrl(named) : (await fetchOwn(page, new URL(named, base)))?.text;
    return text ? new AnyMap(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Lines and columns count from 1. Gives nothing where the map is broken, or has no place for this. */
export function originalOf(map: TraceMap, url: string, line: number, column: number): Original | undefined {
  try {
    const original = originalPositionFor(map, { line, column: Math.max(0, column - 1) });
    const { source } = original;
    if (source === null) return undefined;
    const own = pathOf(url);
    const mapped = pathOf(IS_ABSOLUTE.test(source) || !url.startsWith('http') ? source : new URL(source, url).href);
    // A dev server may name the very file that it serves by its whole path on disk.
    const path = mapped.endsWith(`/${own}`) ? own : mapped;
    return {
      path,
      text: sourceContentFor(map, source) ?? undefined,
      line: original.line,
      column: original.column + 1,
      isLibrary: isLibrary(path) || isLibrary(own) || isIgnored(map, source),
    };
  } catch {
    return undefined;
  }
}
