// Svelte 5's development build notes where each element and each component above it is written.

import type { Fields } from '../base/util.js';
import type { Page } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import { squeeze } from '../read/tree.js';
import { isLibrary, sourceOf, urlOfFile } from '../source/files.js';
import { describePlace, pathOfFile } from '../source/project.js';
import { type Drawing, MOST_OWNERS, nameOfFile } from './component.js';
import { field, preview } from './preview.js';

interface Location {
  file: string;
  line: number;
  column: number;
  type?: string;
  componentTag?: string;
  parent?: Location | null;
}

/** A component that is running. */
interface Context {
  /** Its props. */
  s?: Fields;
  /** The one that draws it. */
  p?: Context | null;
  function?: object;
}

const TAG = /^<(?:"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*\}|[^>])*>/;

/** The file as it is saved, and what it has from that place on. */
async function readAt(page: Page, { file, line, column }: Location): Promise<{ text?: string; rest?: string }> {
  const url = urlOfFile(file);
  const text = url && (await sourceOf(page, url));
  return {
    text,
    rest: text
      ?.split('\n')
      .slice(line - 1)
      .join('\n')
      .slice(column, column + 2000),
  };
}

/** A preprocessor may have moved the lines, and the file may have been saved since it was compiled. */
async function describe(page: Page, location: Location, tag = ''): Promise<{ name: string; source: string }> {
  const { file, line } = location;
  const { text, rest } = await readAt(page, location);
  const isThere = rest === undefined || [`<${tag}`, '<svelte:'].some((start) => rest.startsWith(start));
  const place = { path: pathOfFile(file), line: isThere ? line : undefined, text };
  return { name: nameOfFile(file), source: await describePlace(page, place) };
}

async function usageAt(page: Page, location: Location): Promise<string | undefined> {
  const tag = TAG.exec((await readAt(page, location)).rest ?? '')?.[0];
  return tag && scrub(squeeze(tag), 500);
}

/** The compiler writes a prop that may change as a getter, which Svelte itself calls at every use. */
function propsOf(innermost: Context | null | undefined, file: string): unknown {
  for (let context = innermost; context; context = context.p) {
    const { function: component = {}, s: props = {} } = context;
    if (!Object.getOwnPropertySymbols(component).some((key) => field(component, key) === file)) continue;
    const names = Object.keys(props).filter((name) => !name.startsWith('$$'));
    return names.length ? preview(Object.fromEntries(names.map((name) => [name, props[name]]))) : undefined;
  }
  return undefined;
}

export async function drawnBySvelte(page: Page, element: Element): Promise<Drawing | undefined> {
  const meta = field<{ loc: Location; parent?: Location | null; component?: Context }>(element, '__svelte_meta');
  if (!meta) return undefined;
  const uses: Location[] = [];
  for (let one = meta.parent; one; one = one.parent) if (one.type === 'component') uses.push(one);
  const [own = meta.loc, ...above] = [meta.loc, ...uses].filter(({ file }) => !isLibrary(file));
  // Content that a file passes to another component has that one's use above it.
  const owners = above.filter(({ file }, index) => file !== (above[index - 1] ?? own).file).slice(0, MOST_OWNERS);
  const props = propsOf(meta.component, own.file);
  const usage = owners[0] && (await usageAt(page, owners[0]));
  return {
    component: { ...(await describe(page, own, own.componentTag ?? element.localName)), props, usage },
    via: own.componentTag ? { name: own.componentTag } : undefined,
    owners: await Promise.all(owners.map((one) => describe(page, one, one.componentTag))),
    missing: `Svelte keeps the values of ${meta.component ? 'state' : 'props and state'} out of reach`,
  };
}
