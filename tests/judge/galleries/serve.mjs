import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { createServer } from 'vite';
import { bridgeDist } from '../../support/paths.mjs';
import { freePort } from '../../support/ports.mjs';
import { GALLERIES } from './list.js';

export { GALLERIES };

const HERE = fileURLToPath(new URL('.', import.meta.url));

async function serve(root, { plugins = [], server: options, ...config }) {
  const port = await freePort();
  const server = await createServer({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [react(), vue(), ...plugins],
    server: { host: '127.0.0.1', port, strictPort: true, ...options },
    ...config,
  });
  await server.listen();
  return {
    urlOf: (gallery, section = GALLERIES[gallery].sections[0]) =>
      `http://127.0.0.1:${port}/?gallery=${gallery}&section=${section}`,
    close: () => server.close(),
  };
}

/** The galleries under Vite's dev server, on loopback. They do not have the bridge. */
export const serveGalleries = () =>
  // All libraries at once, or Vite would reload a page when it meets a new one.
  serve(HERE, { optimizeDeps: { entries: ['{react,vue,elements}/**/*.{js,jsx,vue}'] }, server: { watch: null } });

/** The same for a copy in `project` that may be edited, with our plugin. `names` are those that will be opened. */
export async function serveCopyOfGalleries(names) {
  const project = mkdtempSync(join(tmpdir(), 'wu-mcp-galleries-'));
  cpSync(HERE, project, { recursive: true, filter: (path) => !path.endsWith('node_modules') });
  symlinkSync(join(HERE, 'node_modules'), join(project, 'node_modules'));
  const { wuMcp } = await import(pathToFileURL(join(bridgeDist(), 'vite.js')));
  const served = await serve(project, {
    plugins: [wuMcp({ connect: false })],
    cacheDir: join(project, '.vite'),
    optimizeDeps: { entries: ['react/mount.jsx', ...names.map((name) => GALLERIES[name].file)] },
    server: { fs: { strict: false } },
  });
  return { ...served, project, close: () => served.close().then(() => rmSync(project, { recursive: true })) };
}
