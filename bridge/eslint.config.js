import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import typescript from 'typescript-eslint';

/** The parts of `src`, from the bottom up. Each imports only from those before it. */
// prettier-ignore
const ORDER = [
  'types.ts', 'base', 'host', 'privacy', 'capture', 'page', 'wire',
  'read', 'source', 'watch', 'input', 'form', 'inspect', 'picture', 'storage', 'mock', 'profile',
  'changes', 'edit', 'check', 'history', 'act', 'tools',
  'link', 'bridge.ts', 'wu.ts', 'framework.ts', 'index.ts', 'script.ts',
  'server', 'browser', 'dev', 'cli',
];

const zones = ORDER.map((part, place) => ({
  target: `src/${part}`,
  from: 'src',
  except: ORDER.slice(0, place + 1),
  message: 'A part imports only from those before it in ORDER, in eslint.config.js.',
}));

export default defineConfig({ ignores: ['dist'] }, js.configs.recommended, {
  files: ['**/*.ts'],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  plugins: { 'import-x': importX },
  settings: {
    'import-x/extensions': ['.ts'],
    'import-x/resolver-next': [createNodeResolver({ extensionAlias: { '.js': ['.ts', '.js'] } })],
  },
  rules: {
    'import-x/no-cycle': ['error', { ignoreExternal: true }],
    'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones }],
  },
});
