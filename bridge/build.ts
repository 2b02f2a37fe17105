import { copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import { build, type BuildOptions, type OutputOptions } from 'rolldown';

/**
 * Bundled, so that the package has no dependencies, and a dev server does not discover them on first use and reload
 * the page under a running command.
 */
const BUNDLED = {
  'dom-accessibility-api': 'LICENSE.md',
  'modern-screenshot': 'LICENSE',
  'postcss-selector-parser': 'LICENSE-MIT',
  'util-deprecate': 'LICENSE',
  acorn: 'LICENSE',
  'acorn-walk': 'LICENSE',
  '@jridgewell/trace-mapping': 'LICENSE',
  '@jridgewell/sourcemap-codec': 'LICENSE',
  '@jridgewell/resolve-uri': 'LICENSE',
  '@babel/parser': 'LICENSE',
  'magic-string': 'LICENSE',
  'on-headers': 'LICENSE',
  'html-encoding-sniffer': 'LICENSE.txt',
  '@exodus/bytes': 'LICENSE',
  ws: 'LICENSE',
};

const forPages: OutputOptions = {
  dir: 'dist',
  minify: true,
  sourcemap: true,
  comments: false,
  chunkFileNames: 'dom-[name].js',
};
const asScript: OutputOptions = { ...forPages, format: 'iife', strict: true };

/** Leaves the module whose path ends in `ending` to the built file `id`. */
const keeping = (ending: string, id: string): BuildOptions => ({
  plugins: [{ name: 'keep', resolveId: (source) => (source.endsWith(ending) ? { id, external: 'absolute' } : null) }],
});
// The DOM code is a file of its own, which the module and the scripts load on first use.
const withoutDom = keeping('/on-first-use.js', './dom.js');

const forNode: BuildOptions = { platform: 'node', external: ['vite', 'bufferutil', 'utf-8-validate'] };
/** With DEBUG set, Puppeteer would log each message, and so the cookies that are copied. */
const withoutDebugLog: BuildOptions = {
  plugins: [
    {
      name: 'no-log',
      resolveId: (source) => (source === 'debug' ? '\0debug' : null),
      load: (id) => (id === '\0debug' ? 'export default () => () => {};' : null),
    },
  ],
};
const plugins = { vite: 'src/dev/vite.ts', next: 'src/dev/next.ts', nuxt: 'src/dev/nuxt.ts' };
const commands = { launcher: 'src/cli/launcher.ts', 'edit-config': 'src/cli/edit/main.ts' };
const server = { 'mcp-server': 'src/server/index.ts' };

await rm('dist', { recursive: true, force: true });
await build([
  { ...withoutDom, input: 'src/index.ts', output: forPages },
  { ...withoutDom, input: 'src/script.ts', output: asScript },
  { ...withoutDom, input: { 'dev-script': 'src/dev/page/script.ts' }, output: { ...asScript, sourcemap: false } },
  {
    ...keeping('/index.js', './index.js'),
    input: { 'next-page': 'src/dev/page/next.ts' },
    output: { ...forPages, sourcemap: false },
  },
  { input: { 'browser-script': 'src/browser/page-script.ts' }, output: { ...asScript, sourcemap: false } },
  {
    ...forNode,
    ...withoutDebugLog,
    input: { 'dev-party': 'src/dev/party.ts' },
    output: { dir: 'dist', chunkFileNames: 'dev-party-[name].js' },
  },
  { ...keeping('/axe.js', './dom-axe.js'), input: { dom: 'src/tools/on-first-use.ts' }, output: forPages },
  {
    ...forNode,
    input: { ...plugins, ...commands, ...server },
    output: { dir: 'dist', chunkFileNames: 'node-[name].js' },
  },
  // For configs that are CommonJS, or are compiled to it.
  {
    ...forNode,
    input: { vite: plugins.vite, next: plugins.next },
    output: {
      dir: 'dist',
      format: 'cjs',
      exports: 'named',
      entryFileNames: '[name].cjs',
      chunkFileNames: 'node-[name].cjs',
    },
  },
]);

// Its licence, the MPL, is simplest to keep for a file that is left as it is.
await copyFile('node_modules/axe-core/axe.min.js', 'dist/dom-axe.js');

const notices = Object.entries(BUNDLED).map(
  async ([name, file]) => `${name}\n\n${await readFile(`node_modules/${name}/${file}`, 'utf8')}`,
);
// Puppeteer's package has no file for its licence, and has the one of the library inside it as a comment.
const mitt = await readFile('node_modules/puppeteer-core/lib/esm/third_party/mitt/mitt.js', 'utf8');
const puppeteer = [
  'puppeteer-core\n\nCopyright Google Inc. Under the Apache License, Version 2.0, whose text is in LICENSE-APACHE.',
  `mitt\n${mitt.slice('/**'.length, mitt.indexOf('*/'))}`,
];
const axe = [
  "axe-core\n\ndom-axe.js is its axe.min.js, unchanged. Its source is in the npm package axe-core, at the version that the file's first line names.",
  ...(await Promise.all(
    ['LICENSE', 'LICENSE-3RD-PARTY.txt'].map((file) => readFile(`node_modules/axe-core/${file}`, 'utf8')),
  )),
];
await writeFile('dist/THIRD-PARTY-LICENSES', [...(await Promise.all(notices)), ...puppeteer, ...axe].join('\n\n'));
