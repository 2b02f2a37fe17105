// What React's development build keeps of each element.

import type { Fiber as BareFiber, ReactRoot } from '../../read/react.js';
import { field } from '../preview.js';

export interface Written {
  fileName: string;
  lineNumber: number;
  columnNumber: number;
}

export interface Fiber extends BareFiber {
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  index: number;
  /** After a hot update this is the new function, and `elementType` still the first. */
  type: unknown;
  elementType: unknown;
  memoizedProps: unknown;
  _debugOwner?: Fiber | null;
  /** React 18's. Of a component's two fibers, one may keep that of an earlier render. */
  _debugSource?: Written | null;
  /** React 19's. It is that of the fiber's first element, and no later render replaces it. */
  _debugStack?: Error | null;
  /** These are a server component's, which stands in an owner's place. */
  name?: string;
  owner?: Fiber | null;
  debugStack?: Error | null;
}

/** An element, as a component's last render made it. */
export interface Made {
  type: unknown;
  props: unknown;
  _owner?: Fiber | null;
  _source?: Written | null;
  _debugStack?: Error | null;
}

export const MOST_HOLDERS = 40;
const MOST_SIBLINGS = 1000;

export const ownerOf = (fiber: Fiber): Fiber | undefined => fiber._debugOwner ?? fiber.owner ?? undefined;

/** The function inside `memo` and `forwardRef`. */
function renderOf(type: unknown): unknown {
  const inner = field(type, '$$typeof') && (field(type, 'render') ?? field(type, 'type'));
  return inner ? renderOf(inner) : type;
}

export function codeOf(type: unknown): string {
  const render = renderOf(type);
  return typeof render === 'function' ? Function.prototype.toString.call(render) : '';
}

/** Only the app's code is compiled with its lines. */
export const isAppsCode = (fiber: Fiber | undefined): boolean => codeOf(fiber?.type).includes('lineNumber');

/** A lazy component's first function is out of reach, so it counts as one that may have been. */
export const mayBeHotUpdated = ({ type, elementType }: Fiber): boolean =>
  typeof renderOf(type) === 'function' && renderOf(type) !== renderOf(elementType);

/**
 * The fiber and its ancestors, as they are now. React keeps two fibers for each component, and a node may point to the
 * one from the last render but one.
 */
export function currentLineOf(fiber: Fiber): [Fiber, ...Fiber[]] {
  const given: Fiber[] = [];
  for (let one: Fiber | null = fiber; one; one = one.return) given.push(one);
  let current = (given.at(-1)?.stateNode as ReactRoot | undefined)?.current as Fiber | null | undefined;
  const line: Fiber[] = [];
  for (const step of given.toReversed()) {
    while (current && current !== step && current !== step.alternate) current = current.sibling;
    line.push(current ?? step);
    current = current?.child;
  }
  return line.reverse() as [Fiber, ...Fiber[]];
}

export const childrenOf = (props: unknown): unknown[] => [field(props, 'children')].flat();

/** Those among a fiber's props, or in lists there. */
function elementsIn(value: unknown, depth = 0): Made[] {
  try {
    if (field(value, '$$typeof')) return [value as Made];
    if (depth > 2 || !value || !(depth === 0 || Array.isArray(value))) return [];
    const keys = Array.isArray(value) ? [...value.slice(0, MOST_SIBLINGS).keys()] : Object.keys(value);
    return keys.flatMap((key) => elementsIn(field(value, key), depth + 1));
  } catch {
    return [];
  }
}

/** The fiber's element where an ancestor's props still hold it, which is before any library has cloned it. */
export function heldElementOf([fiber, ...above]: [Fiber, ...Fiber[]]): Made | undefined {
  const { memoizedProps: props, elementType } = fiber;
  let [found, isOnlyChild] = [undefined as Made | undefined, true];
  for (const holder of above.slice(0, MOST_HOLDERS)) {
    isOnlyChild &&= typeof holder.type !== 'string';
    const given = holder.memoizedProps;
    for (const one of elementsIn(given).filter(({ type }) => type === elementType)) {
      const isOriginal = found
        ? !!one._debugStack && one._debugStack === found._debugStack && !isUntracked(one._debugStack)
        : isOnlyChild && field(given, 'children') === one && field(one.props, 'children') === field(props, 'children');
      if (one.props === props || isOriginal) found = one;
    }
  }
  return found;
}

/** The component whose render made the element, as it is now. A library that clones an element may become its owner. */
export function authorOf(line: [Fiber, ...Fiber[]]): Fiber | undefined {
  const author = heldElementOf(line)?._owner ?? ownerOf(line[0]);
  return author && currentLineOf(author)[0];
}

/** React 19 notes stacks for only 10,000 elements at a time. */
export const isUntracked = (made: Error | null | undefined): boolean => /\bUnknownOwner\b/.test(made?.stack ?? '');
