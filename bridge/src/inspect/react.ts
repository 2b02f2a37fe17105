// React 18 notes where each element was written, and React 19 the stack at which it was made.

import type { Page } from '../page.js';
import { REDACTED } from '../privacy/mask.js';
import { isSensitiveKey } from '../privacy/redact.js';
import { type Fiber as BareFiber, fiberOf, type ReactRoot } from '../read/react.js';
import { isLibrary, lineAt, shortPathOf, urlOfFile } from '../source/files.js';
import { compiledAt, firstSourceOf, originalOf } from '../source/maps.js';
import { frameOn, isLibraryFrame, placeOf } from '../source/stacks.js';
import { type Drawing, MOST_OWNERS } from './component.js';
import { field, nameOfType, preview } from './preview.js';

interface Hook {
  memoizedState: unknown;
  queue?: { dispatch?: unknown; getSnapshot?: unknown } | null;
  next?: Hook | null;
}

interface Written {
  fileName: string;
  lineNumber: number;
  columnNumber: number;
}

export interface Fiber extends BareFiber {
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  type: unknown;
  memoizedProps: unknown;
  _debugOwner?: Fiber | null;
  _debugSource?: Written | null;
  _debugStack?: Error | null;
  /** These are a server component's, which stands in an owner's place. */
  name?: string;
  owner?: Fiber | null;
}

interface Site {
  source: string;
  /** The app's line ran inside a library's component, as a render prop does. */
  isBorrowed?: boolean;
}

const MOST_STEPS = 200;
/** What a bundler adds to a library's function that has its variable's name. */
const RENAMED = /(?<=[a-z])2$|\$\d$/;
const DECLARED_STATE = /\[\s*([\w$]+)[^\]]*\]\s*=\s*[^=;]*?\buse(?:State|Reducer)\b/g;

const nameOf = (fiber: Fiber): string => nameOfType(fiber.type) ?? fiber.name ?? 'Anonymous';
const ownerOf = (fiber: Fiber): Fiber | undefined => fiber._debugOwner ?? fiber.owner ?? undefined;

function codeOf(type: unknown): string {
  const render = field(type, 'render') ?? field(type, 'type') ?? type;
  return typeof render === 'function' ? Function.prototype.toString.call(render) : '';
}

/** React keeps two fibers for each component, and a node may point to the one from the last render but one. */
function currentOf(fiber: Fiber): Fiber {
  const path: Fiber[] = [];
  for (let one: Fiber | null = fiber; one; one = one.return) path.push(one);
  let current = (path.pop()?.stateNode as ReactRoot | undefined)?.current as Fiber | null | undefined;
  for (const step of path.reverse()) {
    current = current?.child;
    while (current && current !== step && current !== step.alternate) current = current.sibling;
  }
  return current ?? fiber;
}

/** Some dev servers count lines after they have put code of their own at the top. Then the map knows better. */
async function checkedLine(page: Page, { fileName, lineNumber, columnNumber }: Written): Promise<number> {
  const url = urlOfFile(fileName);
  const compiled = url ? await compiledAt(page, url) : undefined;
  const source = compiled && firstSourceOf(compiled.map);
  if (!url || !compiled || !source || source.split('\n')[lineNumber - 1]?.[columnNumber - 1] === '<') return lineNumber;
  const at = compiled.code.search(new RegExp(`lineNumber: ${lineNumber},\\s*columnNumber: ${columnNumber}\\b`));
  return (
    (at < 0
      ? undefined
      : originalOf(compiled.map, url, lineAt(compiled.code, at), at - compiled.code.lastIndexOf('\n', at))?.line) ??
    lineNumber
  );
}

/** Where the app's own code has this element, if it does. */
async function siteOf(page: Page, { _debugSource: written, _debugStack: made }: Fiber): Promise<Site | undefined> {
  if (written)
    return isLibrary(written.fileName)
      ? undefined
      : { source: `${shortPathOf(written.fileName)}:${await checkedLine(page, written)}` };
  const lines = (made?.stack ?? '').split('\n');
  const bottom = lines.findIndex((line) => /react.stack.bottom.frame/.test(line));
  // The first frame is React's own.
  const frames = lines
    .slice(0, bottom < 0 ? undefined : bottom)
    .flatMap((line) => frameOn(line) ?? [])
    .slice(1);
  const places = await Promise.all(
    frames.map(async (frame) => (isLibraryFrame(frame) ? undefined : placeOf(page, frame))),
  );
  const own = places.find((place) => place && !place.isLibrary);
  return own && { source: `${own.path}:${own.line}`, isBorrowed: bottom >= 0 && places.at(-1)?.isLibrary !== false };
}

/** By the names in its code, where all of its state is declared there. */
function stateOf({ stateNode, memoizedState, type }: Fiber): unknown {
  if (stateNode) return field(stateNode, 'state') ?? undefined;
  const hooks: Hook[] = [];
  for (let hook = memoizedState as Hook | null | undefined; hook && hooks.length < MOST_STEPS; hook = hook.next)
    hooks.push(hook);
  const valuesOf = (kind: 'dispatch' | 'getSnapshot'): unknown[] =>
    hooks.filter(({ queue }) => queue?.[kind]).map((hook) => hook.memoizedState);
  const [values, selected] = [valuesOf('dispatch'), valuesOf('getSnapshot')];
  const names = Array.from(codeOf(type).matchAll(DECLARED_STATE), ([, name = '']) => name);
  const unnamed = (value: unknown): unknown =>
    typeof value === 'string' && names.some(isSensitiveKey) ? REDACTED : value;
  const own =
    names.length === values.length
      ? names.map((name, index) => [name, values[index]])
      : values.map((value, index) => [`hook ${index + 1}`, unnamed(value)]);
  const all = [...own, ...selected.map((value, index) => [`from a store ${index + 1}`, value])];
  return all.length ? Object.fromEntries(all) : undefined;
}

function detailsOf(fiber: Fiber): { name: string; props?: unknown; state?: unknown } {
  if (!('tag' in fiber)) return { name: nameOf(fiber) };
  const current = currentOf(fiber);
  return { name: nameOf(current), props: preview(current.memoizedProps), state: preview(stateOf(current)) };
}

export async function drawnByReact(page: Page, element: Element): Promise<Drawing | undefined> {
  const host = fiberOf(element) as Fiber | undefined;
  if (!host) return undefined;
  const chain: [made: Fiber, site: Site][] = [];
  let fiber: Fiber | undefined = currentOf(host);
  for (let steps = 0; fiber && steps < MOST_STEPS && chain.length <= MOST_OWNERS; steps++) {
    const site = await siteOf(page, fiber);
    if (site) chain.push([fiber, site]);
    // A library may draw an element with no owner, as a portal's root.
    fiber = ownerOf(fiber) ?? (chain.length ? undefined : (fiber.return ?? undefined));
  }
  const [first] = chain;
  // A library may also take the app's element over by cloning it. Only the app's code is compiled with its lines.
  const isApps = ([made, site]: [Fiber, Site]): boolean =>
    !site.isBorrowed && codeOf(ownerOf(made)?.type).includes('lineNumber');
  const own = chain.some(isApps) ? chain.filter(isApps) : chain.filter(([, site]) => !site.isBorrowed);
  const [drawn = first, ...above] = own;
  const owner = drawn && ownerOf(drawn[0]);
  if (first && owner) {
    const [made, { source }] = first;
    const { name, props, state } = detailsOf(owner);
    const owners = above.flatMap(([one, site]) => {
      const next = ownerOf(one);
      return next ? [{ name: nameOf(next), source: site.source }] : [];
    });
    const via =
      typeof made.type === 'string'
        ? undefined
        : { name: nameOf(made).replace(RENAMED, ''), props: preview(currentOf(made).memoizedProps, 1000) };
    return { component: { name, source, props, state }, via, owners };
  }

  const parents: Fiber[] = [];
  for (let one = host.return; one; one = one.return)
    if (typeof (field(one.type, 'render') ?? one.type) === 'function') parents.push(one);
  const [nearest, ...others] = parents;
  return {
    component: { ...(nearest ? detailsOf(nearest) : { name: '(root)' }), source: first?.[1].source },
    owners: others.slice(0, MOST_OWNERS).map((one) => ({ name: nameOf(one) })),
    missing: first
      ? undefined
      : "The source is unknown. It takes React's development build, and source maps from the page's own origin",
  };
}
