import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { bridgeDist, bridgeRoot } from '../support/paths.mjs';
import { packBridge } from '../support/tarball.mjs';
import { relayFor, useChromium } from './harness.mjs';
import { ALL_PERMISSIONS, connect } from './page.mjs';

const routes = {};
const chromium = useChromium(routes);

const CONSUMER = `import wu, { createBridge, createWu, type Status } from 'wu-mcp-bridge';

const ai = await wu.aiReady();
ai.init({ permissions: { readDOM: true } }).action('sum', {
  parameters: { a: 'number', b: 'number' },
  handler({ a, b }, { signal, progress }) {
    signal.throwIfAborted();
    progress(1, 1);
    return { sum: a + b };
  },
});
// @ts-expect-error: the types are real, so a misspelt flag is caught.
export const misspelt = () => ai.init({ permissions: { readDom: true } });
export const rest = [createBridge, createWu({ store: { getState: () => ({ n: 1 }) } }), (status: Status) => status.error?.code];
console.log(JSON.stringify(await ai.execute('sum', { a: 2, b: 3 })));
Object.assign(globalThis, { wu });
`;

test('the packed tarball, installed in an empty project, type-checks and runs in Node and in a bundled page', async (t) => {
  const root = await mkdtemp(join(tmpdir(), 'wu-mcp-bridge-'));
  t.after(() => rm(root, { recursive: true }));
  const run = async (command, ...args) => (await promisify(execFile)(command, args, { cwd: root })).stdout;
  await writeFile(join(root, 'package.json'), '{"type":"module"}');
  await writeFile(join(root, 'main.ts'), CONSUMER);
  await writeFile(join(root, 'index.html'), '<script type="module" src="main.ts"></script><h1>Bundled</h1>');
  await run('npm', 'install', '--offline', await packBridge(root));
  const files = await readdir(join(root, 'node_modules/wu-mcp-bridge'), { recursive: true });
  for (const file of ['README.md', 'LICENSE-MIT', 'LICENSE-APACHE', 'dist/THIRD-PARTY-LICENSES'])
    assert.ok(files.includes(file), file);

  await run(
    join(bridgeRoot, 'node_modules/.bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    'main.ts',
  );
  assert.equal(await run('node', 'main.js'), '{"success":true,"result":{"sum":5}}\n');

  const { output } = await build({ root, configFile: false, logLevel: 'error', build: { write: false } });
  for (const { fileName, code, source } of output) routes[`/${fileName}`] = code ?? source;
  const relay = await relayFor(t);
  const page = await chromium.open(t);
  await page.goto(`${chromium.site.url}/index.html`);
  await connect(page, relay, {});
  assert.match((await relay.json('wu_snapshot')).snapshot, /Bundled/);
  assert.equal((await relay.json('wu_screenshot')).format, 'png');
});

const LOADERS = {
  module: '<script type="module">import wu from "/bridge/index.js"; window.wu = wu</script>',
  'script tag': '<script src="/bridge/script.js"></script>',
};

for (const [name, loader] of Object.entries(LOADERS)) {
  test(`as a ${name}, under 20 kB gzipped loads before the first DOM command, and the screenshot code last`, async (t) => {
    const relay = await relayFor(t);
    const page = await chromium.open(t);
    const loaded = () =>
      chromium.site.requests
        .splice(0)
        .filter((path) => path.startsWith('/bridge/'))
        .map((path) => path.slice(8));
    loaded();
    await page.goto(chromium.publish(`${loader}<h1>Small</h1>`));
    // With that flag, the code that keeps the person's steps has to load at once.
    await connect(page, relay, { ...ALL_PERMISSIONS, watchPerson: false });
    for (const tool of ['wu_status', 'wu_list_actions', 'wu_get_state', 'wu_console']) await relay.json(tool);
    const sizes = await Promise.all(
      loaded().map(async (file) => gzipSync(await readFile(join(bridgeDist(), file))).length),
    );
    const size = sizes.reduce((sum, one) => sum + one);
    t.diagnostic(`${size} bytes`);
    assert.ok(size < 20_000, `${size} bytes`);

    assert.match((await relay.json('wu_snapshot')).snapshot, /Small/);
    assert.ok(!loaded().includes('dom-render.js'));
    await relay.json('wu_screenshot');
    assert.deepEqual(loaded(), ['dom-render.js']);
  });
}
