import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { createServer } from 'vite';
import { freePort } from '../../support/ports.mjs';
import { GALLERIES } from './list.js';

export { GALLERIES };

/** The galleries under Vite's dev server, on loopback. They do not have the bridge. */
export async function serveGalleries() {
  const port = await freePort();
  const server = await createServer({
    root: fileURLToPath(new URL('.', import.meta.url)),
    configFile: false,
    logLevel: 'error',
    plugins: [react(), vue()],
    // All at once, or Vite would reload a page when it meets a new library.
    optimizeDeps: { entries: ['{react,vue,elements}/**/*.{js,jsx,vue}'] },
    server: { host: '127.0.0.1', port, strictPort: true, watch: null },
  });
  await server.listen();
  return {
    urlOf: (gallery, section = GALLERIES[gallery].sections[0]) =>
      `http://127.0.0.1:${port}/?gallery=${gallery}&section=${section}`,
    close: () => server.close(),
  };
}
