// Finds the call in a compiled script that makes a given element, by the tag, the props and the place among siblings.

import { type AnyNode, type CallExpression, parse } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { field } from '../preview.js';
import { childrenOf, type Fiber, heldElementOf, type Made, MOST_HOLDERS } from './fibers.js';

const MAKER = /jsx(DEV|s)?\W*$/;
const DEEPEST = 3;

export interface JsxCall {
  node: CallExpression;
  /** The first argument as it is written, such as `"li"` or `Row`. */
  tag: string;
  /** The call among whose children it is written. */
  outer?: { call: JsxCall; index: number };
}

function propertyOf(node: AnyNode | undefined, name: string): AnyNode | undefined {
  const all = node?.type === 'ObjectExpression' ? node.properties : [];
  const found = all.findLast((one) => keyOf(one) === name);
  return found?.type === 'Property' ? found.value : undefined;
}

/** Nothing for a spread. */
function keyOf(node: AnyNode): string | undefined {
  if (node.type !== 'Property' || node.computed) return undefined;
  return node.key.type === 'Identifier' ? node.key.name : String((node.key as { value?: unknown }).value);
}

export class JsxCalls {
  readonly all: JsxCall[] = [];
  readonly #byNode = new Map<AnyNode, JsxCall>();

  constructor(code: string) {
    const lenient = { allowImportExportEverywhere: true, allowAwaitOutsideFunction: true };
    const paths = new Map<JsxCall, AnyNode[]>();
    fullAncestor(parse(code, { ecmaVersion: 'latest', ...lenient }), (node, _state, path) => {
      const [tag, props] = node.type === 'CallExpression' ? node.arguments : [];
      if (node.type !== 'CallExpression' || !tag || !props || node.callee.end - node.callee.start > 1000) return;
      if (!MAKER.test(code.slice(node.callee.start, node.callee.end))) return;
      const call = { node, tag: code.slice(tag.start, tag.end) };
      this.all.push(call);
      this.#byNode.set(node, call);
      paths.set(call, path.filter(({ type }) => !/^(Conditional|Logical)Expression$/.test(type)).slice(-5));
    });
    for (const [call, path] of paths) call.outer = this.#outerOf(call, path);
  }

  #outerOf({ node }: JsxCall, path: AnyNode[]): JsxCall['outer'] {
    const list = path.at(-2)?.type === 'ArrayExpression' ? path.at(-2) : undefined;
    const call = this.#byNode.get(path.at(list ? -5 : -4) as AnyNode);
    const children = propertyOf(call?.node.arguments[1], 'children');
    const slots = children?.type === 'ArrayExpression' ? children.elements : [children];
    const index = slots.findIndex((slot) => slot && slot.start <= node.start && node.end <= slot.end);
    return call && index >= 0 ? { call, index } : undefined;
  }

  /** Whether the compiler has noted this as the place of the call's tag. */
  isWrittenAt({ node }: JsxCall, lineNumber: number, columnNumber: number): boolean {
    return Object.entries({ lineNumber, columnNumber }).every(
      ([name, value]) => field(propertyOf(node.arguments[4], name), 'value') === value,
    );
  }

  #holds(node: AnyNode | null, value: unknown, depth: number): boolean {
    if (node?.type === 'Literal') return 'regex' in node || node.value === value;
    if (!node || depth >= DEEPEST) return true;
    if (node.type === 'ArrayExpression' && !node.elements.some((one) => one?.type === 'SpreadElement')) {
      const isAsLong = Array.isArray(value) && value.length === node.elements.length;
      return isAsLong && node.elements.every((one, index) => this.#holds(one, field(value, index), depth));
    }
    const call = this.#byNode.get(node);
    return !call || (!!field(value, '$$typeof') && this.makes(call, value as Made, depth + 1));
  }

  /** Whether the element has the call's tag, just its props, and each value that is written out. */
  makes({ node }: JsxCall, { type, props }: Made, depth = 0): boolean {
    const [tag, given] = node.arguments;
    if (tag?.type === 'Literal' && tag.value !== type) return false;
    if (given?.type !== 'ObjectExpression') return true;
    const lastSpread = given.properties.findLastIndex((one) => keyOf(one) === undefined);
    const written = given.properties.filter((one) => keyOf(one) !== undefined);
    const keys = Object.keys(props ?? {});
    if (!written.every((one) => keys.includes(keyOf(one) as string))) return false;
    // React 18 adds these to an element's props.
    const defaults = typeof type === 'string' ? {} : ((type as { defaultProps?: object } | null)?.defaultProps ?? {});
    const isExpected = (key: string): boolean => key in defaults || written.some((one) => keyOf(one) === key);
    if (lastSpread < 0 && !keys.every(isExpected)) return false;
    return given.properties
      .slice(lastSpread + 1)
      .every((one) => one.type !== 'Property' || this.#holds(one.value, field(props, keyOf(one) as string), depth));
  }

  /** Whether the element is the same child of the same parents as the call is. `line` is its fiber and those above. */
  isPlaced({ outer }: JsxCall, made: Made, line: [Fiber, ...Fiber[]]): boolean {
    if (!outer) return true;
    // A fragment may have no fiber.
    if (/Fragment/.test(outer.call.tag)) return line[0].index === outer.index;
    return line.slice(1, MOST_HOLDERS).some((holder, at) => {
      if (field(childrenOf(holder.memoizedProps)[outer.index], 'props') !== made.props) return false;
      const above = line.slice(at + 1) as typeof line;
      const parent = heldElementOf(above) ?? { type: holder.elementType, props: holder.memoizedProps };
      return this.makes(outer.call, parent, DEEPEST - 1) && this.isPlaced(outer.call, parent, above);
    });
  }
}
