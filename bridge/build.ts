import { readFile, rm, writeFile } from 'node:fs/promises';
import { build, type BuildOptions, type OutputOptions } from 'rolldown';

/** Bundled, so that a dev server does not discover them on first use and reload the page under a running command. */
const BUNDLED = {
  'dom-accessibility-api': 'LICENSE.md',
  'modern-screenshot': 'LICENSE',
  'error-stack-parser-es': 'LICENSE',
  '@jridgewell/trace-mapping': 'LICENSE',
  '@jridgewell/sourcemap-codec': 'LICENSE',
  '@jridgewell/resolve-uri': 'LICENSE',
};

const forPages: OutputOptions = {
  dir: 'dist',
  minify: true,
  sourcemap: true,
  chunkFileNames: 'dom-[name].js',
};

// The DOM code is a file of its own, which both the module and the script load on first use.
const withoutDom: BuildOptions = {
  plugins: [
    {
      name: 'lazy-dom',
      resolveId: (source) => (source.endsWith('/on-first-use.js') ? { id: './dom.js', external: 'absolute' } : null),
    },
  ],
};

await rm('dist', { recursive: true, force: true });
await build([
  { ...withoutDom, input: 'src/index.ts', output: forPages },
  { ...withoutDom, input: 'src/script.ts', output: { ...forPages, format: 'iife', strict: true, comments: false } },
  { input: { dom: 'src/tools/on-first-use.ts' }, output: forPages },
  { input: { vite: 'src/dev/index.ts' }, platform: 'node', external: ['vite'], output: { dir: 'dist' } },
]);

const notices = Object.entries(BUNDLED).map(
  async ([name, file]) => `${name}\n\n${await readFile(`node_modules/${name}/${file}`, 'utf8')}`,
);
await writeFile('dist/THIRD-PARTY-LICENSES', (await Promise.all(notices)).join('\n\n'));
