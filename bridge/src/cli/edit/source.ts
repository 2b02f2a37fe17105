// What a config file's code says, as far as that can be known without running it.

import { parse } from '@babel/parser';
import type * as T from '@babel/types';
import { helperOf } from './helpers.js';

/** The file cannot be edited safely. The message follows "because". */
export class Unsafe extends Error {}

const FUNCTION = /Function|Method/;
const DEEPEST = 40;

const isNode = (value: unknown): value is T.Node => typeof (value as T.Node | null)?.type === 'string';

export const keyOf = (member: T.ObjectExpression['properties'][number]): string | undefined => {
  if (member.type === 'SpreadElement') return undefined;
  const { key, computed } = member;
  return key.type === 'StringLiteral' ? key.value : key.type === 'Identifier' && !computed ? key.name : undefined;
};

/** An expression without the types and brackets around it. */
export function bare(node: T.Node): T.Node {
  if (/^(TS(As|Satisfies|NonNull)Expression|TSTypeAssertion|ParenthesizedExpression)$/.test(node.type))
    return bare((node as T.TSAsExpression).expression);
  return node.type === 'AwaitExpression' ? bare(node.argument) : node;
}

export class Source {
  readonly program: T.Program;
  /** Why the objects that were found may not be the config. It follows "because". */
  doubt?: string;
  private readonly parents = new Map<T.Node, T.Node>();

  constructor(
    readonly text: string,
    readonly name: string,
  ) {
    try {
      const plugins = this.isTypeScript ? (['typescript'] as const) : [];
      const options = { createParenthesizedExpressions: true, attachComment: false, allowReturnOutsideFunction: true };
      this.program = parse(text, { ...options, sourceType: 'unambiguous', plugins: [...plugins] }).program;
    } catch (error) {
      const line = (error as { loc?: { line: number } }).loc?.line;
      throw new Unsafe(`it does not parse${line ? ` at line ${line}` : ''}`);
    }
    this.link(this.program);
  }

  get isTypeScript(): boolean {
    return /\.[cm]?ts$/.test(this.name);
  }

  private link(node: T.Node): void {
    for (const child of Object.values(node).flat().filter(isNode)) {
      this.parents.set(child, node);
      this.link(child);
    }
  }

  all<Type extends T.Node['type']>(type: Type): Extract<T.Node, { type: Type }>[] {
    return [...this.parents.keys()].filter((node) => node.type === type) as Extract<T.Node, { type: Type }>[];
  }

  *around(node: T.Node): Generator<T.Node> {
    for (let outer = this.parents.get(node); outer; outer = this.parents.get(outer)) yield outer;
  }

  textOf(node: T.Node): string {
    return this.text.slice(node.start as number, node.end as number);
  }

  unsafe(node: T.Node, what: string): Unsafe {
    return new Unsafe(`${what} (line ${node.loc?.start.line})`);
  }

  /** What the file exports, and the statement that does. */
  exported(): { statement: T.Statement; value: T.Node; isCommonJs: boolean } {
    const assigned = this.all('AssignmentExpression').filter(({ left }) =>
      /^module\.exports\b/.test(this.textOf(left)),
    );
    for (const statement of assigned.length < 2 ? this.program.body : []) {
      if (statement.type === 'ExportDefaultDeclaration')
        return { statement, value: statement.declaration, isCommonJs: false };
      const [only] = assigned;
      if (
        only &&
        (statement as T.ExpressionStatement).expression === only &&
        this.textOf(only.left) === 'module.exports'
      )
        return { statement, value: only.right, isCommonJs: true };
    }
    throw new Unsafe('it has no single `export default` or `module.exports =` at its top level');
  }

  /** The one value that a name has, where the file gives it. */
  private valueOf(name: T.Identifier): T.Node | undefined {
    const isChanged = this.all('AssignmentExpression').some(({ left }) => this.textOf(left) === name.name);
    for (const outer of isChanged ? [] : this.around(name)) {
      const { params = [] } = outer as T.FunctionExpression;
      if (
        params.some((one) =>
          this.textOf(one)
            .split(/[^\w$]+/)
            .includes(name.name),
        )
      )
        return undefined;
      if (outer.type !== 'Program' && outer.type !== 'BlockStatement') continue;
      for (const statement of outer.body) {
        const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
        if (declaration?.type === 'FunctionDeclaration' && declaration.id?.name === name.name) return declaration;
        if (declaration?.type !== 'VariableDeclaration') continue;
        const found = declaration.declarations.find(({ id }) => id.type === 'Identifier' && id.name === name.name);
        if (found) return found.init ?? undefined;
      }
    }
    return undefined;
  }

  private resultsOf(owner: T.FunctionExpression | T.ArrowFunctionExpression): T.Node[] {
    if (owner.body.type !== 'BlockStatement') return [owner.body];
    return this.all('ReturnStatement')
      .filter((one) => [...this.around(one)].find(({ type }) => FUNCTION.test(type)) === owner)
      .map((one) => one.argument ?? one);
  }

  /** Every object literal that an expression may stand for, or may return. Nothing where it may be anything else. */
  objectsOf(expression: T.Node, key: string, depth = 0): T.ObjectExpression[] | undefined {
    const ofEach = (nodes: (T.Node | undefined)[]): T.ObjectExpression[] | undefined => {
      const found = nodes.map((one) => (one && depth < DEEPEST ? this.objectsOf(one, key, depth + 1) : undefined));
      return found.length && found.every((objects) => !!objects) ? [...new Set(found.flat())] : undefined;
    };
    const node = bare(expression);
    if (node.type === 'ObjectExpression') return [node];
    if (node.type === 'Identifier') return ofEach([this.valueOf(node)]);
    if (node.type === 'ConditionalExpression') return ofEach([node.consequent, node.alternate]);
    if (FUNCTION.test(node.type)) return ofEach(this.resultsOf(node as T.FunctionExpression));
    if (node.type !== 'CallExpression') return undefined;

    const ownResult = bare(node.callee).type === 'CallExpression' ? undefined : ofEach([node.callee]);
    if (ownResult) return ownResult;
    const { name, passesConfigOn } = helperOf(node, this.program);
    // Of merged configs the last one wins. Elsewhere, what follows the config is the wrapper's own options.
    const configs = /^merge/.test(name) ? node.arguments.filter(({ type }) => type !== 'BooleanLiteral') : undefined;
    const given = ofEach([configs?.at(-1) ?? node.arguments[0]]);
    if (passesConfigOn || !given) return given;
    const fault = this.unsafe(
      node,
      `\`${name}\` is not the framework's own, and may take \`${key}\` elsewhere or not at all`,
    );
    this.doubt = fault.message;
    // A helper that is given the key already is likely to use it.
    if (given.every(({ properties }) => properties.map(keyOf).includes(key))) return given;
    throw fault;
  }

  /** Whether a member of an object, other than a plain property, may set `key`. */
  maySet(member: T.ObjectExpression['properties'][number], key: string, depth = 0): boolean {
    if (member.type !== 'SpreadElement') return [key, undefined].includes(keyOf(member));
    const spread = bare(member.argument);
    const value = spread.type === 'LogicalExpression' && spread.operator === '&&' ? spread.right : spread;
    const objects = depth < DEEPEST && bare(value).type !== 'CallExpression' ? this.objectsOf(value, key) : undefined;
    return !objects || objects.some(({ properties }) => properties.some((one) => this.maySet(one, key, depth + 1)));
  }
}
