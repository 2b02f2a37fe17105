// What React's private fields tell of work that leaves no other trace. Where they are not as expected, they tell nothing.

import { wholePage } from './tree.js';

export interface Fiber {
  tag: number;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  memoizedState: { isDehydrated?: boolean } | null;
  stateNode: unknown;
  type: unknown;
}

export interface ReactRoot {
  current: Fiber;
  pendingLanes: number;
}

const CLASS = 1;
const SUSPENSE = 13;
const TRANSITION_LANES = 0x3fffc0;
const MOST_FIBERS = 50_000;

function privateField<Value>(node: Node, prefix: string): Value | undefined {
  const key = Object.keys(node).find((name) => name.startsWith(prefix));
  return key === undefined ? undefined : (node as unknown as Record<string, Value>)[key];
}

export const fiberOf = (node: Node): Fiber | undefined => privateField(node, '__reactFiber$');

export const propsOf = (node: Node): object | undefined => privateField(node, '__reactProps$');

/** The root that renders into this node. */
export const rootIn = (node: Node): ReactRoot | undefined =>
  privateField<Fiber | null>(node, '__reactContainer$')?.stateNode as ReactRoot | undefined;

/** The roots at the top of the page, and those that hold `line`, an element's ancestors. */
export function reactRoots(line: Element[]): ReactRoot[] {
  const places = new Set([document, wholePage(), ...wholePage().children, ...line]);
  return [...places].map(rootIn).filter((root) => !!root?.current) as ReactRoot[];
}

export const transitionsOf = (root: ReactRoot): number => root.pendingLanes & TRANSITION_LANES;

function countFibers(root: ReactRoot, isCounted: (fiber: Fiber) => unknown): number {
  const fibers = [root.current];
  let count = 0;
  for (let fiber, seen = 0; (fiber = fibers.pop()) && seen < MOST_FIBERS; seen++) {
    if (isCounted(fiber)) count++;
    if (fiber.sibling) fibers.push(fiber.sibling);
    if (fiber.child) fibers.push(fiber.child);
  }
  return count;
}

/** How many Suspense boundaries show their fallback. */
export const fallbacksOf = (root: ReactRoot): number =>
  countFibers(root, ({ tag, memoizedState }) => tag === SUSPENSE && memoizedState);

function showsError({ tag, type, stateNode, memoizedState }: Fiber): boolean {
  if (
    tag !== CLASS ||
    !('getDerivedStateFromError' in (type as object) || 'componentDidCatch' in (stateNode as object))
  )
    return false;
  return Object.entries<unknown>(memoizedState ?? {}).some(
    ([key, value]) => value instanceof Error || (value && /err|fail|crash|catch|caught/i.test(key)),
  );
}

/** Whether an error boundary has caught something. */
export const hasCaught = (root: ReactRoot): boolean => countFibers(root, showsError) > 0;
