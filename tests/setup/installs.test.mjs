// The tarball under each package manager, its launcher, and what earlier runs of `init` left behind.

import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { launchChromium } from '../support/browsers.mjs';
import { binaryPath, repoRoot } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { serveSite } from '../support/site.mjs';
import { fullTarball, packBridge } from '../support/tarball.mjs';
import { until } from '../support/wait.mjs';
import { ask, envOf, filesIn, npmInstall, startServer, succeed } from './shell.mjs';
import { entryIn, newUser, run, write } from './user.mjs';

const PNPM = join(repoRoot, 'tests/node_modules/.bin/pnpm');
const YARN = join(repoRoot, 'tests/node_modules/.bin/yarn');
const VITE = { vite: '8.4.6' };

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

function writeApp(folder, config = 'export default {}\n') {
  const manifest = { name: folder.split('/').at(-1), type: 'module', scripts: { dev: 'vite' }, devDependencies: VITE };
  write(join(folder, 'package.json'), JSON.stringify(manifest));
  write(join(folder, 'index.html'), '<!doctype html><button>Buy</button>');
  write(join(folder, 'vite.config.js'), config);
}

async function openApp(user, folder, host = 'localhost') {
  const port = await freePort();
  await startServer(
    user,
    folder,
    ['npm', 'run', 'dev', '--', '--host', '127.0.0.1', '--port', port],
    `http://localhost:${port}`,
  );
  const page = await browser.newPage();
  user.defer(() => page.close());
  await page.goto(`http://${host}:${port}`);
  return page;
}

async function assertSeesPage(editor) {
  await editor.waitForPage();
  assert.match((await editor.json('wu_snapshot')).snapshot, /Buy/);
}

const npx = (user, folder, ...args) => succeed(folder, ['npx', 'wu-mcp-server', ...args], envOf(user));

async function emptyProject(user, tarball = fullTarball()) {
  const root = join(user.home, 'app');
  write(join(root, 'package.json'), '{}');
  await npmInstall(root, '--offline', '--save-dev', tarball);
  return root;
}

test('the package has no install script and no dependency', async (t) => {
  const root = await emptyProject(newUser(t));
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  assert.deepEqual(Object.keys(packages), ['', 'node_modules/wu-mcp-bridge']);
  assert.equal(packages['node_modules/wu-mcp-bridge'].hasInstallScript, undefined);
});

test('with no native relay, `init` prints what to add, and the relay on Node serves an agent', async (t) => {
  const user = newUser(t);
  const root = join(user.home, 'app');
  writeApp(root);
  await npmInstall(root, '--save-dev', fullTarball());
  rmSync(join(root, 'node_modules/wu-mcp-bridge/native'), { recursive: true });
  const printed = await npx(user, root, 'init');
  assert.equal(await npx(user, root, 'init'), printed);
  const [, entry, config] = /\n(\{\n[^]*?\n\})\n\n2\. Make vite.config.js read:\n\n([^]*)/.exec(printed);
  write(join(root, '.mcp.json'), entry);
  write(join(root, 'vite.config.js'), config);
  const native = join(user.home, 'other');
  write(join(native, 'package.json'), '{}');
  await user.cli(native, ['init']);
  assert.deepEqual(Object.keys(entryIn(root).env).sort(), Object.keys(entryIn(native).env).sort());
  assert.equal(entryIn(root).env.WU_MCP_OMIT, entryIn(native).env.WU_MCP_OMIT);
  const page = await openApp(user, root);
  const editor = await user.openEditor(root);
  await assertSeesPage(editor);

  await page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<input type="file">'));
  const upload = (path) => editor.json('wu_upload', { selector: 'input', files: [{ path }] });
  await upload('index.html');
  assert.match(await page.$eval('input', ({ files }) => files[0].text()), /<button>Buy/);
  await assert.rejects(upload('.mcp.json'), /is hidden/);
  await assert.rejects(upload('..'), /is outside/);
  await assert.rejects(upload('node_modules'), /not a plain file/);

  // A shared entry has no variables, and the native relay reads what was stored.
  const shared = { command: process.execPath, args: entryIn(root).args, cwd: root, env: { HOME: user.home, PATH: '' } };
  await assertSeesPage(await user.openEditor(root, shared));
  assert.match((await user.cli(root, ['call', 'wu_snapshot'])).stdout, /Buy/);
});

test('with no binary, the launcher says how to build one for `doctor`, or uses the one that cargo installed', async (t) => {
  const user = newUser(t);
  const root = await emptyProject(user, await packBridge(user.home));
  const env = envOf(user);
  const { code, stderr } = await run('npx', ['wu-mcp-server', 'doctor'], { cwd: root, env });
  assert.equal(code, 1);
  assert.match(stderr, /no relay for linux-\w+.*bridge\/pack.*cargo install/);

  env.PATH += delimiter + dirname(binaryPath());
  await succeed(root, ['npx', 'wu-mcp-server', 'init'], env);
  assert.equal(entryIn(root).command, binaryPath());
  assert.equal((await run('npx', ['wu-mcp-server', 'nonsense'], { cwd: root, env })).code, 2);
});

test('in a pnpm workspace, the entry outlives the store, and only the app that asked is edited', async (t) => {
  const user = newUser(t);
  const root = join(user.home, 'repo');
  const [shop, admin] = ['shop', 'admin'].map((name) => join(root, 'apps', name));
  write(join(root, 'package.json'), '{}');
  write(join(root, 'pnpm-workspace.yaml'), 'packages:\n  - "apps/*"\n');
  [shop, admin].forEach((folder) => writeApp(folder));
  await succeed(shop, [PNPM, 'add', '--prefer-offline', '--save-dev', fullTarball()]);
  await succeed(root, [join(shop, 'node_modules/.bin/wu-mcp-server'), 'init'], envOf(user));

  assert.ok(entryIn(root).command.startsWith(join(shop, 'node_modules/wu-mcp-bridge/native/')));
  assert.equal(readFileSync(join(admin, 'vite.config.js'), 'utf8'), 'export default {}\n');
  await openApp(user, shop);
  await assertSeesPage(await user.openEditor(root));
});

test("under Yarn's Plug'n'Play, the package is found, and yarn is what starts it", async (t) => {
  const user = newUser(t);
  const root = join(user.home, 'app');
  write(join(root, 'package.json'), JSON.stringify({ devDependencies: { 'wu-mcp-bridge': `file:${fullTarball()}` } }));
  for (const name of ['index.html', 'yarn.lock']) write(join(root, name), '');
  write(join(root, 'vite.config.mjs'), 'export default {}');
  const env = { ...envOf(user), YARN_ENABLE_NETWORK: '0', YARN_ENABLE_TELEMETRY: '0' };
  env.PATH = dirname(YARN) + delimiter + env.PATH;
  await succeed(root, [YARN, 'install', '--no-immutable'], env);
  assert.ok(!existsSync(join(root, 'node_modules')));

  const printed = await succeed(root, [YARN, 'wu-mcp-server', 'init'], env);
  assert.match(printed, /\(edited\)[^]*`yarn wu-mcp-server doctor`/);
  // As an editor starts it, without Yarn's loader.
  const { stdout } = await run(entryIn(root).command, ['doctor', '--wait', '0'], { cwd: root, env });
  assert.match(stdout, /ok +client[^]*ok +app .*is set up/);

  await succeed(root, [YARN, 'wu-mcp-server', 'init', '--shared'], env);
  assert.deepEqual([entryIn(root).command, entryIn(root).args], ['yarn', ['wu-mcp-server']]);
  assert.equal((await (await user.openEditor(root, { cwd: root, env })).json('wu_conexion')).app_conectada, false);
});

test("in an npm workspace, a teammate's clone works with the shared entry, under its own name", async (t) => {
  const [first, second] = [newUser(t), newUser(t)];
  const [theirs, ours] = [first, second].map(({ home }) => join(home, 'repo'));
  write(join(theirs, 'package.json'), '{"workspaces":["apps/*","packages/**"]}');
  writeApp(join(theirs, 'apps/shop'));
  writeApp(join(theirs, 'examples/old'));
  write(join(theirs, 'packages/ui/package.json'), '{"name":"ui","scripts":{"dev":"vite build --watch"}}');
  write(join(theirs, 'packages/ui/vite.config.js'), 'export default {}');
  await npmInstall(theirs, '--save-dev', fullTarball());
  await npx(first, theirs, 'init', '--shared');
  const { env, ...start } = entryIn(theirs);
  assert.deepEqual(start, { type: 'stdio', command: 'npx', args: ['--no-install', 'wu-mcp-server'] });
  assert.deepEqual(Object.keys(env), ['WU_MCP_OMIT']);
  const committed = filesIn(theirs);
  assert.deepEqual(
    Object.keys(committed).filter((path) => committed[path].includes('wuMcp')),
    ['apps/shop/vite.config.js'],
  );

  cpSync(theirs, ours, { recursive: true, verbatimSymlinks: true });
  await npx(second, ours, 'init', '--allow-host', 'Shop.localhost');
  assert.deepEqual(filesIn(ours), committed);
  await openApp(second, join(ours, 'apps/shop'), 'shop.localhost');
  await assertSeesPage(await second.openEditor(ours, { cwd: join(ours, 'packages/ui'), env: envOf(second) }));
  assert.match(await npx(second, ours, 'doctor'), /ok +client[^]*ok +round trip/);
});

test('a project that the released init set up works untouched, and keeps its token and port', async (t) => {
  const user = newUser(t);
  const root = join(user.home, 'app');
  const config =
    "import wuMcp from 'wu-mcp-bridge/vite'\nexport default { plugins: [wuMcp({ permissions: { readDOM: true } })] }\n";
  writeApp(root, config);
  await npmInstall(root, '--save-dev', fullTarball());
  await succeed(root, [binaryPath('released'), 'init', '--client', 'claude', '--client', 'vscode'], envOf(user));
  const [{ env }, stored] = [entryIn(root), filesIn(join(user.home, '.wu-mcp'))];

  await openApp(user, root);
  await assertSeesPage(await user.openEditor(root));
  // The same entry, once `cargo install` has replaced its program.
  await assertSeesPage(await user.openEditor(root, { command: binaryPath() }));
  await npx(user, root, 'doctor');

  await npx(user, root, 'init');
  assert.deepEqual(filesIn(join(user.home, '.wu-mcp')), stored);
  assert.deepEqual(entryIn(root).env, { ...env, WU_MCP_FILES: root });
  assert.deepEqual(JSON.parse(readFileSync(join(root, '.vscode/mcp.json'), 'utf8')).servers.wu, entryIn(root));
  assert.equal(readFileSync(join(root, 'vite.config.js'), 'utf8'), config);
  await assertSeesPage(await user.openEditor(root));
});

test('any other dev server needs one tag and one command, and no other origin gets the token', async (t) => {
  const user = newUser(t);
  const root = await emptyProject(user);
  const port = await freePort();
  const script = (...args) => run('npx', ['wu-mcp-server', 'script', ...args], { cwd: root, env: envOf(user) });
  assert.match((await script('4200')).stderr, /not set up.*init/);
  const [tag] = /<script.*/.exec((await npx(user, root, 'init')).replace('19180', port));
  assert.match((await script('shop.example')).stderr, /init --allow-host shop.example/);
  assert.match((await script('4200', '--permissions', 'readDom')).stderr, /"readDom" is no permission/);

  const routes = {
    '/': `<!doctype html>${tag}<script>throw new Error('first line')</script><button>Buy</button>`,
    '/plain': tag.replace(' crossorigin', ''),
  };
  const [site, stranger] = [await serveSite(routes), await serveSite(routes)];
  [site, stranger].forEach(({ close }) => user.defer(close));
  const command = ['npx', 'wu-mcp-server', 'script', `${site.url}/`, '--port', port];
  const server = await startServer(user, root, command, `http://127.0.0.1:${port}/@wu-mcp/connect`);
  await until(() => server.output().includes(tag));
  assert.match((await script('4200', '--port', port)).stderr, /cannot listen.*--port/);

  const page = await browser.newPage();
  user.defer(() => page.close());
  for (const [url, warning] of [
    [stranger.url, /Not connected/],
    [`${site.url}/plain`, /crossorigin/],
  ])
    await Promise.all([page.waitForEvent('console', (line) => warning.test(line.text())), page.goto(url)]);
  await until(() => /another origin/.test(server.output()));
  const own = { origin: site.url, 'sec-fetch-site': 'same-site' };
  assert.equal((await ask(port, own)).status, 200);
  for (const change of [{ origin: null }, { method: 'GET' }, { host: 'rebound.example' }, { via: 'tunnel' }])
    assert.equal((await ask(port, { ...own, ...change })).status, 403);

  await page.goto(site.url);
  const editor = await user.openEditor(root);
  await assertSeesPage(editor);
  assert.match(JSON.stringify(await editor.json('wu_console')), /first line/);
});

test('a bare relay takes its project from the folder, and variables still win', async (t) => {
  const user = newUser(t);
  const { root, port, tokenFile } = await user.newProject();
  async function relayWith(env, cwd = root) {
    const editor = await user.openEditor(root, { cwd, env: { HOME: user.home, ...env } });
    const isAgent = (await editor.client.listTools()).tools.some(({ name }) => name === 'wu_pages');
    const status = JSON.stringify(await editor.json('wu_conexion'));
    await editor.client.close();
    return { isAgent, port: Number(/:(\d{5})\b/.exec(status)[1]) };
  }
  assert.deepEqual(await relayWith({}), { isAgent: true, port });
  assert.deepEqual(await relayWith({ WU_MCP_PROJECT: root }, '/'), { isAgent: true, port });
  const other = await freePort();
  const WU_MCP_PORT = String(other);
  assert.deepEqual(await relayWith({ WU_MCP_PORT, WU_MCP_PROFILE: 'classic' }), { isAgent: false, port: other });
  assert.deepEqual(await relayWith({ WU_MCP_PORT, WU_MCP_TOKEN: 'x'.repeat(16) }), { isAgent: false, port: other });

  const outside = await user.cli(user.home, []);
  assert.deepEqual([outside.code, /WU_MCP_TOKEN is required/.test(outside.stderr)], [2, true]);
  rmSync(tokenFile);
  assert.match((await user.cli(root, [])).stderr, /token is gone.*init/);
  assert.ok(!existsSync(tokenFile));
});
