// Finds the app's stores where its framework hands them down: in React's providers and in Vue's app.

import { ours, theirs } from '../base/authorship.js';
import type { Fields } from '../base/util.js';
import { rootIn } from '../read/react.js';
import { allRoots } from '../read/tree.js';
import { field, preview, unref } from './preview.js';
import type { Fiber } from './react/fibers.js';

const MOST_FIBERS = 50_000;
const MOST_STORES = 30;
const MOST_QUERIES = 50;
const ROOM = 24_000;

interface Query {
  queryKey: unknown;
  state: Fields;
}

interface QueryClient {
  getQueryCache(): { getAll(): Query[] };
}

/** A method may be a class's, but must not be a getter. */
function hasMethods(value: unknown, ...names: string[]): boolean {
  const has = (owner: unknown, name: string): boolean =>
    !!owner && (typeof field(owner, name) === 'function' || has(Object.getPrototypeOf(owner), name));
  return typeof value === 'object' && names.every((name) => has(value, name));
}

function* handedDown(): Generator<unknown> {
  for (const node of allRoots().flatMap((root) => [root, ...root.querySelectorAll('*')])) {
    const provides = field<object>(field(field(node, '__vue_app__'), '_context'), 'provides') ?? {};
    for (const key of Reflect.ownKeys(provides)) yield field(provides, key);
    const fibers = [rootIn(node)?.current as Fiber | null | undefined];
    for (let seen = 0; fibers.length && seen < MOST_FIBERS; seen++) {
      const fiber = fibers.pop();
      if (!fiber) continue;
      if (typeof fiber.type !== 'string')
        for (const prop of ['store', 'client', 'value']) yield field(fiber.memoizedProps, prop);
      fibers.push(fiber.sibling, fiber.child);
    }
  }
}

/** Each store as what to show of it, given how much room there is. */
function viewsOf(value: unknown): ((room: number) => Fields)[] {
  if (hasMethods(value, 'getState', 'dispatch', 'subscribe')) {
    return [(room) => ({ kind: 'Redux', state: preview((value as { getState(): unknown }).getState(), room) })];
  }
  if (hasMethods(value, 'getQueryCache')) {
    const all = (value as QueryClient).getQueryCache().getAll();
    const queries = all.slice(-MOST_QUERIES);
    const summaryOf = ({ queryKey: key, state: { status, fetchStatus, error, data } }: Query): Fields => ({
      key,
      status,
      fetchStatus,
      error: error ?? undefined,
      data,
    });
    const omitted = all.length - queries.length || undefined;
    return [
      (room) => ({
        kind: 'TanStack Query',
        state: queries.map((query) => preview(summaryOf(query), room / queries.length)),
        omitted,
      }),
    ];
  }
  const states = field(value, '_s') instanceof Map ? (unref(field(value, 'state')) as object) : {};
  return Object.keys(states).map((name) => (room) => ({
    kind: 'Pinia',
    name,
    state: preview(field(states, name), room),
  }));
}

export function findStores(): Fields {
  const failures: string[] = [];
  function softly<Value>(read: () => Value[]): Value[] {
    try {
      return read();
    } catch {
      failures.push('A store could not be read');
      return [];
    }
  }
  const views = softly(() => [...new Set(handedDown())])
    .flatMap((value) => softly(() => viewsOf(value)))
    .slice(0, MOST_STORES);
  const stores = views
    .flatMap((view) => softly(() => [view(ROOM / views.length)]))
    .map((store) => ({ ...store, kind: ours(store.kind), state: theirs(store.state) }));
  const none =
    'No Redux, Pinia or TanStack Query store was found. What a component takes from another store is in its state';
  return { stores, note: ours(failures[0] ?? (stores.length ? undefined : none)) };
}
