// What each kind of config needs.

import type * as T from '@babel/types';
import { FOR_DEVELOPMENT } from '../permissions.js';
import { Draft } from './draft.js';
import { Source, Unsafe } from './source.js';

/** `doubt` is why the plugin may have no effect. `mended` is the file without a fault that an earlier release wrote. */
export type Outcome =
  { text: string; doubt?: string } | { isPresent: true; doubt?: string; mended?: string } | { cause: string };

interface Kind {
  entryPoint: string;
  /** Returns the imports that it needs. `options` is the code of our options. */
  add(draft: Draft, options: string): string[];
  mend?(source: Source): string | undefined;
}

const mentionsOf = (source: Source, entryPoint: string): T.Node[] =>
  source.all('StringLiteral').filter(({ value }) => value === entryPoint);

/** The name of a plugin that is imported and then never used, as when its call is commented out. */
function idleImport(source: Source, entryPoint: string): string | undefined {
  const [mention, other] = mentionsOf(source, entryPoint);
  const [statement] = mention && !other ? source.around(mention) : [];
  const [only, more] = statement?.type === 'ImportDeclaration' ? statement.specifiers : [];
  if (!only || more || (only.type !== 'ImportDefaultSpecifier' && only.local.name !== 'wuMcp')) return undefined;
  const uses = source
    .all('Identifier')
    .filter(({ name, start }) => name === only.local.name && start !== only.local.start);
  return uses.length ? undefined : only.local.name;
}

const VITE = 'wu-mcp-bridge/vite';

const vitePluginAt = (...path: string[]): Kind => ({
  entryPoint: VITE,
  add(draft, options) {
    const { value, isCommonJs } = draft.source.exported();
    const idle = idleImport(draft.source, VITE);
    const name = idle ?? draft.freeName('wuMcp');
    draft.addToList(value, path, `${name}(${options})`, true);
    if (idle) return [];
    const required = `const { ${name === 'wuMcp' ? name : `wuMcp: ${name}`} } = require('${VITE}');`;
    return [isCommonJs ? required : `import ${name} from '${VITE}';`];
  },
});

const nuxt: Kind = {
  entryPoint: 'wu-mcp-bridge/nuxt',
  add(draft, options) {
    draft.addToList(
      draft.source.exported().value,
      ['$development', 'modules'],
      `['${this.entryPoint}', ${options}]`,
      false,
    );
    return [];
  },
};

/** `next build` checks the types of a JavaScript config too, where the project has `checkJs`. */
const TYPED_IN_COMMENT = '/** @type {unknown[]} */ ...args';
const UNTYPED = /(?<=: async \()\.\.\.args(?=\) => {\s+const { withWuMcp } = await import\()/;

/** `next start` reads the config too, often where development packages are not installed. So there is no import. */
const next: Kind = {
  entryPoint: 'wu-mcp-bridge/next',
  add(draft, options) {
    const { source, code } = draft;
    const { statement, value, isCommonJs } = source.exported();
    const [start, valueStart, end] = [statement.start, value.start, statement.end] as [number, number, number];
    const declared =
      (value as T.FunctionDeclaration).type === 'FunctionDeclaration' && (value as T.FunctionDeclaration).id;
    const name = value.type === 'Identifier' ? value.name : declared ? declared.name : draft.freeName('appConfig');
    const wrapped = draft.styled(`process.env.NODE_ENV === 'production'
\t? ${name}
\t: async (${source.isTypeScript ? '...args: unknown[]' : TYPED_IN_COMMENT}) => {
\t\t\tconst { withWuMcp } = await import('${this.entryPoint}');
\t\t\treturn withWuMcp(${name}, ${options})(...args);
\t\t}`);
    if (value.type === 'Identifier') {
      code.update(valueStart, value.end as number, wrapped);
      return [];
    }
    code.update(start, valueStart, declared ? '' : `const ${name} = `);
    code.appendLeft(
      end,
      draft.styled(`\n\n${isCommonJs ? 'module.exports =' : 'export default'} `) + wrapped + draft.styled(';'),
    );
    return [];
  },
  mend: ({ text, isTypeScript }) =>
    !isTypeScript && UNTYPED.test(text) ? text.replace(UNTYPED, TYPED_IN_COMMENT) : undefined,
};

const KINDS: Record<string, Kind> = {
  vite: vitePluginAt('plugins'),
  astro: vitePluginAt('vite', 'plugins'),
  nuxt,
  next,
};

/** Follows the way that an edit would take. A file that we could not edit may still be right. */
function doubtAbout(source: Source, kind: Kind): string | undefined {
  try {
    kind.add(new Draft(source), '');
  } catch (error) {
    if (!(error instanceof Unsafe)) throw error;
  }
  return source.doubt;
}

export function editConfig(kindName: string, fileName: string, text: string): Outcome {
  const kind = KINDS[kindName];
  if (!kind) return { cause: 'this version of wu-mcp-bridge does not know the framework' };
  try {
    const source = new Source(text, fileName);
    if (mentionsOf(source, kind.entryPoint).length && !(kind.entryPoint === VITE && idleImport(source, VITE)))
      return { isPresent: true, doubt: doubtAbout(source, kind), mended: kind.mend?.(source) };
    const draft = new Draft(source);
    const name = draft.freeName('agentPermissions');
    const imports = kind.add(draft, `{ permissions: ${name} }`);
    const flags = FOR_DEVELOPMENT.map((flag) => `\t${flag}: true,\n`).join('');
    draft.addAtTop(
      imports,
      `// What an AI agent may do in the page, under the dev server only.\nconst ${name} = {\n${flags}};`,
    );
    return { text: new Source(draft.code.toString(), fileName).text, doubt: source.doubt };
  } catch (error) {
    if (error instanceof Unsafe) return { cause: error.message };
    throw error;
  }
}
