import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build, createServer, preview } from 'vite';
import { launchChromium } from '../support/browsers.mjs';
import { bridgeDist, bridgeRoot } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { serveSite } from '../support/site.mjs';
import { ask } from './shell.mjs';
import { newUser, write } from './user.mjs';

const { default: wuMcp, tokenHandler } = await import(pathToFileURL(join(bridgeDist(), 'vite.js')));
const TOKEN_PATH = '/__wu-mcp/token';

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

/** A user whose home folder the plugin, which runs in this process, takes for its own. */
function viteUser(t) {
  const user = newUser(t);
  const { HOME } = process.env;
  process.env.HOME = user.home;
  user.defer(() => Object.assign(process.env, { HOME }));
  mkdirSync(join(user.home, 'node_modules'));
  symlinkSync(bridgeRoot, join(user.home, 'node_modules/wu-mcp-bridge'));
  return user;
}

function viteConfig(root, options) {
  const name = JSON.stringify(root);
  write(join(root, 'index.html'), '<!doctype html><button>Buy</button><script type="module" src="/main.js"></script>');
  write(
    join(root, 'main.js'),
    `import wu from 'wu-mcp-bridge'; wu.ai.action('root', { description: 'd', handler: () => ${name} });`,
  );
  return { root, configFile: false, logLevel: 'silent', plugins: [wuMcp(options)] };
}

async function startVite(user, root, { options, base, server } = {}) {
  const port = await freePort();
  const config = {
    ...viteConfig(root, options),
    base,
    server: { host: '127.0.0.1', port, strictPort: true, ...server },
  };
  const vite = await createServer(config);
  user.defer(() => vite.close());
  await vite.listen();
  return { vite, port, url: `http://127.0.0.1:${port}${base ?? '/'}` };
}

async function open(user, url) {
  const page = await browser.newPage();
  user.defer(() => page.close());
  await page.goto(url);
  return page;
}

test('two projects open at once each reach their own page, one under a base path', async (t) => {
  const user = viteUser(t);
  const sides = [];
  for (const [name, settings] of [
    ['shop', { options: { permissions: { readDOM: true } } }],
    ['admin ñ', { base: '/admin/' }],
  ]) {
    const { root } = await user.newProject(name);
    await open(user, (await startVite(user, root, settings)).url);
    sides.push({ root, editor: await user.openEditor(root) });
  }
  for (const { root, editor } of sides) {
    await editor.waitForAction('app_root');
    assert.equal((await editor.json('app_root')).result, root);
    assert.equal((await editor.json('wu_pages')).pages.length, 1);
  }
  assert.match((await sides[0].editor.json('wu_snapshot')).snapshot, /Buy/);
  await assert.rejects(sides[1].editor.json('wu_snapshot'), /Permission denied: readDOM/);
});

test('only a same-origin POST from loopback gets the token, however open the server is', async (t) => {
  const user = viteUser(t);
  const project = await user.newProject();
  const server = { cors: true, allowedHosts: true, fs: { allow: ['..'] } };
  const { vite, port } = await startVite(user, project.root, { server });

  for (const changes of [{}, { host: `[::1]:${port}` }, { host: '127.0.0.1' }, { 'sec-fetch-site': null }]) {
    const { body, headers } = await ask(port, changes);
    assert.deepEqual(JSON.parse(body), { url: `ws://127.0.0.1:${project.port}`, token: project.token });
    assert.equal(headers['cache-control'], 'no-store');
    assert.equal(headers['access-control-allow-origin'], undefined);
  }

  async function assertRefused(changes, reason) {
    const { status, body } = await ask(port, changes);
    assert.equal(status, 403, JSON.stringify(changes));
    assert.match(JSON.parse(body).error, reason);
  }
  await assertRefused({ method: 'GET' }, /not a POST/);
  for (const origin of [null, 'null', 'http://localhost:1', `https://localhost:${port}`, 'http://other.example']) {
    await assertRefused({ origin, 'sec-fetch-site': null }, /another origin/);
  }
  await assertRefused({ 'sec-fetch-site': 'same-site' }, /another origin/);
  for (const host of [`rebound.example:${port}`, 'localhost.other.example', '192.0.2.7']) {
    await assertRefused({ host }, /not opened as localhost/);
  }
  for (const header of ['x-forwarded-for', 'x-forwarded-host', 'forwarded', 'via', 'cf-connecting-ip']) {
    await assertRefused({ [header]: '192.0.2.7' }, /proxy/);
  }
  for (const file of [
    project.tokenFile,
    project.tokenFile.replace('.wu', '%2Ewu'),
    `${project.tokenFile}?import&raw`,
  ]) {
    await assertRefused({ method: 'GET', path: `/@fs${file}` }, /not served/);
  }

  // What `vite --host` sees of another machine, with no traffic beyond loopback.
  let address;
  vite.httpServer.on('connection', (socket) => Object.defineProperty(socket, 'remoteAddress', { value: address }));
  for (address of ['192.0.2.7', '::ffff:192.0.2.7', 'fe80::1', undefined]) await assertRefused({}, /another machine/);
  for (address of ['::1', '::ffff:127.0.0.1']) assert.equal((await ask(port)).status, 200);
});

test('a page on another localhost port can read the loader, but not the token', async (t) => {
  const user = viteUser(t);
  const { root, token } = await user.newProject();
  const { port } = await startVite(user, root);
  const site = await serveSite({ '/': '<!doctype html>' });
  user.defer(site.close);
  const page = await open(user, site.url);
  const read = (path, options) =>
    page.evaluate(
      ([url, options]) => fetch(url, options).then((response) => response.text(), String),
      [`http://127.0.0.1:${port}${path}`, options],
    );

  const loader = await read('/@wu-mcp/connect');
  assert.ok(loader.includes('auth_hello') && !loader.includes(token), loader);
  for (const mode of ['cors', 'no-cors']) {
    for (const method of ['GET', 'POST']) assert.match(await read(TOKEN_PATH, { mode, method }), /Failed to fetch/);
  }
});

test('the project is found from a subfolder or a link, but not from a worktree inside it', async (t) => {
  const user = viteUser(t);
  const { root, token } = await user.newProject();
  mkdirSync(join(root, 'web'));
  symlinkSync(join(root, 'web'), join(user.home, 'link'));
  const linked = await startVite(user, join(user.home, 'link'));
  assert.equal(JSON.parse((await ask(linked.port)).body).token, token);

  const worktree = join(root, 'worktree');
  write(join(worktree, '.git'), 'gitdir: ../.git/worktrees/worktree');
  const named = await startVite(user, worktree, { options: { project: '..', connect: false } });
  assert.equal(JSON.parse((await ask(named.port)).body).token, token);
  assert.doesNotMatch((await ask(named.port, { method: 'GET', path: '/', accept: 'text/html' })).body, /@wu-mcp/);

  const { port, url } = await startVite(user, worktree);
  const page = await open(user, 'about:blank');
  const warned = page.waitForEvent('console', (message) => /wu-mcp-server init/.test(message.text()));
  await Promise.all([warned, page.goto(url)]);
  const own = await user.init(worktree);
  assert.equal(JSON.parse((await ask(port)).body).token, own.token);
});

test('vite preview hands out nothing', async (t) => {
  const user = viteUser(t);
  const config = viteConfig((await user.newProject()).root);
  await build(config);
  const port = await freePort();
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port, strictPort: true } });
  user.defer(() => server.close());
  assert.equal((await ask(port)).status, 404);
  const { body } = await ask(port, { method: 'GET', path: '/' });
  assert.ok(body.includes('Buy') && !body.includes('wu-mcp'));
});

test('the documented lines do the same without Vite', async (t) => {
  const user = viteUser(t);
  const { root } = await user.newProject();
  const handler = tokenHandler({ project: root });
  const site = await serveSite({
    [TOKEN_PATH]: (request, response) => handler(request, response, assert.fail),
    '/': `<!doctype html><script type="module">
      import wu from '/bridge/index.js';
      wu.ai.action('hello', { description: 'Greet', handler: () => 'hi' });
      const { url, token } = await (await fetch('/__wu-mcp/token', { method: 'POST' })).json();
      await wu.mcp.connect(url, { token });
    </script>`,
  });
  user.defer(site.close);
  await open(user, site.url);
  const editor = await user.openEditor(root);
  await editor.waitForAction('app_hello');
  assert.equal((await editor.json('app_hello')).result, 'hi');
});
