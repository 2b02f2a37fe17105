import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createServer } from 'vite';
import { bridgeRoot, repoRoot } from './paths.mjs';
import { freePort } from './ports.mjs';

/** A folder of `files`, with the tests' packages and the bridge installed. It goes with the test. */
export function newProject(t, files) {
  const root = mkdtempSync(join(tmpdir(), 'wu-mcp-app-'));
  function save(path, text) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  for (const [path, text] of Object.entries(files)) save(path, text);
  const packages = join(repoRoot, 'tests/node_modules');
  mkdirSync(join(root, 'node_modules'));
  for (const name of readdirSync(packages).filter((name) => !name.startsWith('.')))
    symlinkSync(join(packages, name), join(root, 'node_modules', name));
  for (const name of ['dist', 'package.json'])
    cpSync(join(bridgeRoot, name), join(root, 'node_modules/wu-mcp-bridge', name), { recursive: true });
  // As the test's last step, since a server that still runs would write there again.
  t.signal.addEventListener('abort', () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  return { root, save };
}

/** Vite over a new project. It ends with the test. */
export async function startDevServer(t, files, config = {}) {
  const { root, save } = newProject(t, files);
  const port = await freePort();
  const server = { host: '127.0.0.1', port, strictPort: true, fs: { strict: false } };
  const vite = await createServer({
    root,
    configFile: false,
    logLevel: 'silent',
    server,
    ...(typeof config === 'function' ? await config(root) : config),
  });
  t.after(() => vite.close());
  await vite.listen();
  return { root, save, url: `http://127.0.0.1:${port}` };
}
