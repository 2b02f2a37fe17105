// React's renders. After each commit, the fibers that took part are compared with those that they replace.

import { patch } from '../base/patch.js';
import { field, nameOfType } from '../inspect/preview.js';
import { hookValuesOf, nameOf, stateNamesIn } from '../inspect/react/drawing.js';
import { codeOf, type Fiber as KnownFiber, isAppsCode, ownerOf } from '../inspect/react/fibers.js';
import { siteOf } from '../inspect/react/site.js';
import type { Page } from '../page/page.js';
import { type ReactRoot, reactRoots } from '../read/react.js';
import { nearElements } from '../read/tree.js';
import { lineOfCode } from '../source/functions.js';
import { describePlace } from '../source/project.js';
import type { Scripts } from '../source/scripts.js';
import { changeOf, changesIn } from './changes.js';
import { type Lines, MOUNTED, type Subject, type Tallied, type Tally } from './tally.js';

interface Dependency {
  context: { displayName?: string };
  memoizedValue: unknown;
  next: Dependency | null;
}

interface Fiber extends KnownFiber {
  flags: number;
  selfBaseDuration?: number;
  dependencies?: { firstContext: Dependency | null } | null;
}

const [FUNCTION, CLASS, FORWARD_REF, MEMO, SIMPLE_MEMO] = [0, 1, 11, 14, 15];
const COMPONENTS = [FUNCTION, CLASS, FORWARD_REF, SIMPLE_MEMO];
const PERFORMED_WORK = 1;

function contextsOf({ dependencies }: Fiber): Map<Dependency['context'], unknown> {
  const values = new Map<Dependency['context'], unknown>();
  for (let one = dependencies?.firstContext; one; one = one.next) values.set(one.context, one.memoizedValue);
  return values;
}

/** Most contexts have no name, so one goes by the component that provides it. */
function nameOfContext(context: Dependency['context'], fiber: Fiber): string {
  let provider = fiber.return;
  while (provider && provider.type !== context && field(provider.type, '_context') !== context)
    provider = provider.return;
  const owner = provider && ownerOf(provider);
  return `context ${context.displayName ?? (owner ? `from ${nameOf(owner)}` : 'with no name')}`;
}

function stateChangesOf(before: Fiber, now: Fiber): string[] {
  if (now.tag === CLASS) return changesIn('state', before.memoizedState, now.memoizedState);
  return (['dispatch', 'getSnapshot'] as const).flatMap((kind) => {
    const [old, values] = [hookValuesOf(before, kind), hookValuesOf(now, kind)];
    return values.flatMap((value, index) => {
      if (Object.is(value, old[index])) return [];
      const names = stateNamesIn(now.type);
      const own = `state ${names.length === values.length ? names[index] : `in hook ${index + 1}`}`;
      return changeOf(kind === 'dispatch' ? own : `store, in subscription ${index + 1}`, old[index], value);
    });
  });
}

function causesOf(now: Fiber, before: Fiber): string[] {
  const earlier = contextsOf(before);
  const ofContexts = [...contextsOf(now)].flatMap(([context, value]) =>
    !earlier.has(context) || Object.is(earlier.get(context), value)
      ? []
      : changeOf(nameOfContext(context, now), earlier.get(context), value),
  );
  const causes = [
    ...stateChangesOf(before, now),
    ...ofContexts,
    ...changesIn('prop', before.memoizedProps, now.memoizedProps),
  ];
  if (causes.length) return causes;
  return [
    now.memoizedProps === before.memoizedProps
      ? 'an update that changed no state'
      : 'its parent rendered, with the same props',
  ];
}

async function linesOf(scripts: Scripts, used: Fiber, code: string, name: string): Promise<Lines> {
  const [site, inner] = await Promise.all(
    [used, used.child].map(async (one) => one && siteOf(scripts, one).catch(() => undefined)),
  );
  const usedAt = site?.place && (await describePlace(scripts.page, site.place));
  return { source: (await lineOfCode(scripts, code, name, inner?.script)) ?? usedAt, usedAt };
}

function subjectOf(fiber: Fiber, scripts: Scripts): Subject {
  const wrapper = fiber.return?.tag === MEMO ? (fiber.return as Fiber) : undefined;
  const used = wrapper ?? fiber;
  const name = nameOfType(used.elementType) ?? nameOf(fiber);
  const code = isAppsCode(fiber) || isAppsCode(ownerOf(used)) ? codeOf(fiber.type) : '';
  // An unmounted fiber loses its links.
  const kept = { ...used };
  return {
    name,
    isMemoised: !!wrapper || fiber.tag === SIMPLE_MEMO || !!field(fiber.stateNode, 'isPureReactComponent') || undefined,
    isInner: !code,
    locate: () => linesOf(scripts, used.return ? used : kept, code, name),
  };
}

const kinds = new WeakMap<object, string>();

function countCommit({ current }: ReactRoot, tally: Tally, scripts: Scripts): void {
  const waiting = [current as Fiber];
  const shares = new Map<Tallied, number>();
  for (let fiber; (fiber = waiting.pop());) {
    const [now, before] = [fiber, fiber.alternate as Fiber | null];
    if (COMPONENTS.includes(now.tag) && (!before || now.flags & PERFORMED_WORK)) {
      // One that is defined inside a render is a new function each time.
      const kind = kinds.get(now.type as object) ?? `${nameOfType(now.elementType)} ${codeOf(now.type)}`;
      kinds.set(now.type as object, kind);
      const tallied = tally.count(kind, () => subjectOf(now, scripts), before ? causesOf(now, before) : [MOUNTED]);
      if (tallied) shares.set(tallied, (shares.get(tallied) ?? 0) + (now.selfBaseDuration ?? 0));
    }
    if (now.child !== before?.child)
      for (let child = now.child; child; child = child.sibling) waiting.push(child as Fiber);
  }
  for (const [component, ms] of shares) tally.time(component, ms);
}

/** With no hook for developer tools, a commit shows as a root's new `current`. */
function followRoot(root: ReactRoot, onCommit: (root: ReactRoot) => void, stop: AbortSignal): void {
  let { current } = root;
  if (!Object.getOwnPropertyDescriptor(root, 'current')?.writable) return;
  const set = (next: typeof current): void => {
    current = next;
    onCommit(root);
  };
  Object.defineProperty(root, 'current', { get: () => current, set });
  stop.addEventListener('abort', () => Object.defineProperty(root, 'current', { value: current, writable: true }));
}

export function followReact(page: Page, tally: Tally, scripts: Scripts, stop: AbortSignal): void {
  const onCommit = (root: unknown): void =>
    void page.errors.quietly(() => countCommit(root as ReactRoot, tally, scripts));
  const hook = Reflect.get(window, '__REACT_DEVTOOLS_GLOBAL_HOOK__') as { onCommitFiberRoot?: unknown } | undefined;
  if (!hook) return new Set(reactRoots(nearElements())).forEach((root) => followRoot(root, onCommit, stop));
  patch(hook, 'onCommitFiberRoot', stop, (proceed, [, root]) => (onCommit(root), proceed()));
}
