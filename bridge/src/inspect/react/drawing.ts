// The React component that draws an element, and those above it.

import { REDACTED } from '../../base/mask.js';
import type { Page } from '../../page/page.js';
import { namesSecret } from '../../privacy/names.js';
import { fiberOf } from '../../read/react.js';
import { describePlace } from '../../source/project.js';
import { type Script, Scripts } from '../../source/scripts.js';
import { type Drawing, MOST_OWNERS } from '../component.js';
import { field, nameOfType, preview } from '../preview.js';
import { codeOf, currentLineOf, type Fiber, isAppsCode, ownerOf } from './fibers.js';
import { type Site, siteOf } from './site.js';

interface Hook {
  memoizedState: unknown;
  queue?: { dispatch?: unknown; getSnapshot?: unknown } | null;
  next?: Hook | null;
}

const MOST_STEPS = 200;
/** What a bundler adds to a library's function that has its variable's name. */
const RENAMED = /(?<=[a-z])2$|\$\d$/;
const DECLARED_STATE = /\[\s*([\w$]+)[^\]]*\]\s*=\s*[^=;]*?\buse(?:State|Reducer)\b/g;
const NO_SOURCE = "The source is unknown. It takes React's development build, and source maps";
const NO_LINE =
  'The line is unknown: after a hot update, or among over 10,000 elements, several fit alike. A reload helps with the first';

const currentOf = (fiber: Fiber): Fiber => ('tag' in fiber ? currentLineOf(fiber)[0] : fiber);

/** A function that `memo` or `forwardRef` wraps may have no name but that of its variable, in `script`. */
export function nameOf(fiber: Fiber, script?: Script): string {
  const name = nameOfType(fiber.elementType) ?? nameOfType(fiber.type) ?? fiber.name;
  const at = name || !script ? -1 : script.code.indexOf(codeOf(currentOf(fiber).type));
  const before = at > 0 ? script?.code.slice(Math.max(0, at - 500), at) : '';
  return name ?? /\b(?:const|let|var) ([A-Z][\w$]*) = [^;{]*$/.exec(before ?? '')?.[1] ?? 'Anonymous';
}

function hooksOf({ memoizedState }: Fiber): Hook[] {
  const hooks: Hook[] = [];
  for (let hook = memoizedState as Hook | null | undefined; hook && hooks.length < MOST_STEPS; hook = hook.next)
    hooks.push(hook);
  return hooks;
}

/** What a function component has in state of its own, or has selected from stores. */
export const hookValuesOf = (fiber: Fiber, kind: 'dispatch' | 'getSnapshot'): unknown[] =>
  hooksOf(fiber)
    .filter(({ queue }) => queue?.[kind])
    .map((hook) => hook.memoizedState);

export const stateNamesIn = (type: unknown): string[] =>
  Array.from(codeOf(type).matchAll(DECLARED_STATE), ([, name = '']) => name);

/** By the names in its code, where all of its state is declared there. */
function stateOf(fiber: Fiber): unknown {
  if (fiber.stateNode) return field(fiber.stateNode, 'state') ?? undefined;
  const [values, selected] = [hookValuesOf(fiber, 'dispatch'), hookValuesOf(fiber, 'getSnapshot')];
  const names = stateNamesIn(fiber.type);
  const unnamed = (value: unknown): unknown =>
    typeof value === 'string' && names.some(namesSecret) ? REDACTED : value;
  const own =
    names.length === values.length
      ? names.map((name, index) => [name, values[index]])
      : values.map((value, index) => [`hook ${index + 1}`, unnamed(value)]);
  const all = [...own, ...selected.map((value, index) => [`from a store ${index + 1}`, value])];
  return all.length ? Object.fromEntries(all) : undefined;
}

function detailsOf(fiber: Fiber, script?: Script): { name: string; props?: unknown; state?: unknown } {
  const name = nameOf(fiber, script);
  if (!('tag' in fiber)) return { name };
  const current = currentOf(fiber);
  return { name, props: preview(current.memoizedProps), state: preview(stateOf(current)) };
}

export async function drawnByReact(page: Page, element: Element): Promise<Drawing | undefined> {
  const host = fiberOf(element) as Fiber | undefined;
  if (!host) return undefined;
  const scripts = new Scripts(page);
  const sourceOf = async (site?: Site): Promise<string | undefined> => site?.place && describePlace(page, site.place);
  const chain: [made: Fiber, site: Site][] = [];
  let fiber: Fiber | undefined = currentOf(host);
  for (let steps = 0; fiber && steps < MOST_STEPS && chain.length <= MOST_OWNERS; steps++) {
    const site = await siteOf(scripts, fiber);
    if (site) chain.push([fiber, site]);
    // A library may draw an element with no owner, as a portal's root.
    fiber = ownerOf(fiber) ?? (chain.length ? undefined : (fiber.return ?? undefined));
  }
  const [first] = chain;
  const source = await sourceOf(first?.[1]);
  const missing = !source ? NO_SOURCE : /:\d+( |$)/.test(source) ? undefined : NO_LINE;
  // A library may also take the app's element over by cloning it.
  const isApps = ([made, site]: [Fiber, Site]): boolean => !site.isBorrowed && isAppsCode(ownerOf(made));
  const isOnServer = ([made]: [Fiber, Site]): boolean => !('tag' in (ownerOf(made) ?? made));
  const own = chain.some(isApps)
    ? chain.filter((one) => isApps(one) || isOnServer(one))
    : chain.filter(([, site]) => !site.isBorrowed);
  const [drawn = first, ...above] = own;
  const owner = drawn && ownerOf(drawn[0]);
  if (first && owner) {
    const made = currentOf(first[0]);
    const { name, props, state } = detailsOf(owner, drawn[1].script);
    const owners = above.flatMap(([one, site]) => {
      const next = ownerOf(one);
      return next ? [sourceOf(site).then((at) => ({ name: nameOf(next, site.script), source: at }))] : [];
    });
    const via =
      typeof made.type === 'string'
        ? undefined
        : { name: nameOf(made).replace(RENAMED, ''), props: preview(made.memoizedProps, 1000) };
    return { component: { name, source, props, state }, via, owners: await Promise.all(owners), missing };
  }

  const parents: Fiber[] = [];
  for (let one = host.return; one; one = one.return)
    if (typeof (field(one.type, 'render') ?? one.type) === 'function') parents.push(one);
  const [nearest, ...others] = parents;
  return {
    component: { ...(nearest ? detailsOf(nearest) : { name: '(root)' }), source },
    owners: others.slice(0, MOST_OWNERS).map((one) => ({ name: nameOf(one) })),
    missing,
  };
}
