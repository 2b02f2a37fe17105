// Svelte 5's development build notes where each element and each component above it is written.

import type { Page } from '../page.js';
import { scrub } from '../privacy/redact.js';
import { squeeze } from '../read/tree.js';
import { isLibrary, shortPathOf, sourceOf, urlOfFile } from '../source/files.js';
import { type Drawing, MOST_OWNERS, nameOfFile } from './component.js';
import { field } from './preview.js';

interface Location {
  file: string;
  line: number;
  column: number;
  type?: string;
  componentTag?: string;
  parent?: Location | null;
}

const TAG = /^<(?:"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*\}|[^>])*>/;

/** The component's tag as its owner has it, which is the nearest thing to its props that can be had. */
async function usageAt(page: Page, { file, line, column }: Location): Promise<string | undefined> {
  const url = urlOfFile(file);
  const source = url && (await sourceOf(page, url));
  const tag = TAG.exec(
    source
      ?.split('\n')
      .slice(line - 1)
      .join('\n')
      .slice(column, column + 2000) ?? '',
  )?.[0];
  return tag && scrub(squeeze(tag), 500);
}

export async function drawnBySvelte(page: Page, element: Element): Promise<Drawing | undefined> {
  const meta = field<{ loc: Location; parent?: Location | null }>(element, '__svelte_meta');
  if (!meta) return undefined;
  const uses: Location[] = [];
  for (let one = meta.parent; one; one = one.parent) if (one.type === 'component') uses.push(one);
  const [own = meta.loc, ...above] = [meta.loc, ...uses].filter(({ file }) => !isLibrary(file));
  // Content that a file passes to another component has that one's use above it.
  const owners = above.filter(({ file }, index) => file !== (above[index - 1] ?? own).file).slice(0, MOST_OWNERS);
  const describe = ({ file, line }: Location): { name: string; source: string } => ({
    name: nameOfFile(file),
    source: `${shortPathOf(file)}:${line}`,
  });
  return {
    component: { ...describe(own), usage: owners[0] && (await usageAt(page, owners[0])) },
    via: own.componentTag ? { name: own.componentTag } : undefined,
    owners: owners.map(describe),
    missing: 'Svelte keeps the values of props and state out of reach. `usage` has the props as they are written',
  };
}
