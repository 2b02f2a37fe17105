// Which calls give back the config that they are given. A name proves nothing: many presets have a `defineConfig`.

import type * as T from '@babel/types';

const KNOWN_MODULE = /^(vite|rolldown-vite|vite-plus|(vitest|astro|nuxt)\/config|defu)$/;
const PASSES_ON = /^(defineConfig|defineNuxtConfig|mergeConfig|defu)$/;
const NUXT_GLOBAL = 'defineNuxtConfig';

interface Origin {
  /** As its module exports it, where that is known. */
  name: string;
  module?: string;
}

const nameOf = (node: T.Node): string =>
  node.type === 'Identifier' ? node.name : node.type === 'StringLiteral' ? node.value : '';

/** What a top-level statement makes of the name `local`, if it declares it. */
function declaredIn(statement: T.Statement, local: string): Origin | undefined {
  if (statement.type === 'FunctionDeclaration') return statement.id?.name === local ? { name: local } : undefined;
  if (statement.type === 'ImportDeclaration') {
    const found = statement.specifiers.find((one) => one.local.name === local);
    const name = found?.type === 'ImportSpecifier' ? nameOf(found.imported) : local;
    return found && { name, module: statement.source.value };
  }
  for (const { id, init } of statement.type === 'VariableDeclaration' ? statement.declarations : []) {
    if (nameOf(id) === local) return { name: local, module: loadedBy(init) };
    for (const member of id.type === 'ObjectPattern' ? id.properties : [])
      if (member.type === 'ObjectProperty' && nameOf(member.value) === local)
        return { name: nameOf(member.key), module: loadedBy(init) };
  }
  return undefined;
}

/** The module of a `require()` or an `await import()`. */
function loadedBy(node?: T.Node | null): string | undefined {
  if (node?.type === 'AwaitExpression') return loadedBy(node.argument);
  if (node?.type !== 'CallExpression') return undefined;
  const [path] = node.arguments;
  const isLoad = node.callee.type === 'Import' || nameOf(node.callee) === 'require';
  return isLoad && path?.type === 'StringLiteral' ? path.value : undefined;
}

function originOf(node: T.Node, program: T.Program): Origin {
  if (node.type === 'MemberExpression')
    return { name: nameOf(node.property), module: loadedBy(node.object) ?? originOf(node.object, program).module };
  // What a helper's result does is not known.
  if (node.type === 'CallExpression') return { name: originOf(node.callee, program).name };
  const name = nameOf(node);
  const declared = program.body.map((statement) => declaredIn(statement, name)).find(Boolean);
  return declared ?? { name, module: name === NUXT_GLOBAL ? 'nuxt/config' : undefined };
}

export function helperOf({ callee }: T.CallExpression, program: T.Program): { name: string; passesConfigOn: boolean } {
  const { name, module = '' } = originOf(callee, program);
  return { name: name || 'the function', passesConfigOn: KNOWN_MODULE.test(module) && PASSES_ON.test(name) };
}
