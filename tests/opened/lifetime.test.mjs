// How an opened browser starts, fails and ends, and whose it is.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { envOf } from '../setup/shell.mjs';
import { run, write } from '../setup/user.mjs';
import { launchChromium } from '../support/browsers.mjs';
import { until } from '../support/wait.mjs';
import { newProject, page, startApp, startVite } from './app.mjs';

const FILES = { 'index.html': page('<h1>Shop</h1>') };

test('a browser that is missing or exits at once gives the cause and the remedy', async (t) => {
  for (const [options, words] of [
    [
      { env: { WU_MCP_BROWSER_PATH: ' "/no/chrome" ' } },
      /WU_MCP_BROWSER_PATH is ."\/no\/chrome.", and there is no such file/,
    ],
    [{ env: { WU_MCP_BROWSER_PATH: '', PATH: '' } }, /No Chrome, Edge or Chromium was found\. Install one/],
    [
      { browser: 'echo "libnss3.so: cannot open" >&2; exit 127' },
      /exited at once \(status 127\).*libnss3\.so.*Check that it starts/,
    ],
    [{ browser: 'echo "FATAL: No usable sandbox!" >&2; exit 1' }, /Its sandbox cannot run here/],
    [{ env: { WU_MCP_BROWSER_PATH: 'index.html' } }, /could not be started \(.*E[A-Z]+\)/],
  ]) {
    const app = await startApp(t, FILES, options);
    assert.match(await app.refusal('wu_open'), words);
    assert.deepEqual(app.profiles(), []);
  }
});

test('the sandbox is off only for root', async (t) => {
  for (const uid of [0, 1000]) {
    const project = await newProject(t, FILES, { browser: 'echo "$@" > "$HOME/arguments"' });
    write(join(project.root, 'uid.cjs'), `process.getuid = () => ${uid};`);
    await startVite(project, { NODE_OPTIONS: '--require ./uid.cjs' });
    await (await project.openClient()).refusal('wu_open');
    assert.equal(/--no-sandbox/.test(readFileSync(join(project.user.home, 'arguments'), 'utf8')), uid === 0);
  }
});

test('the dev server’s own certificate is taken', async (t) => {
  const pem = execFileSync('openssl', 'req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=shop'.split(' '), {
    stdio: 'pipe',
    encoding: 'utf8',
  });
  const project = await newProject(t, FILES, { server: { https: { key: pem, cert: pem } } });
  const { url } = await startVite(project, {}, 'https');
  const opened = await (await project.openClient()).json('wu_open');
  assert.deepEqual([opened.url, /Shop/.test(opened.changes.dom)], [`${url}/`, true]);
});

test('a crash fails the calls, and the next wu_open starts another browser', async (t) => {
  // With so long a grace, a call that waited for the page's return would outlast the client's patience.
  const project = await newProject(t, FILES);
  await startVite(project);
  const app = await project.openClient({
    env: { WU_MCP_PROFILE: 'agent', WU_MCP_RELOAD_GRACE: '60000', WU_MCP_TIMEOUT: '99000' },
  });
  for (const part of [/--type=renderer/, /^(?!.*--type=)/]) {
    const { page: id } = await app.json('wu_open');
    const waiting = app.refusal('wu_wait_for', { text: 'Never', timeout: 99_000 });
    await app.snapshot();
    for (const { pid, line } of project.processes()) if (part.test(line)) process.kill(pid, 'SIGKILL');
    assert.match(await waiting, new RegExp(`The browser of ${id} crashed|disconnected`));
    assert.match(
      await app.refusal('wu_snapshot'),
      new RegExp(`The browser of ${id} (was closed, or )?crashed.*wu_open`),
    );
    await until(() => !project.processes().length && !project.profiles().length, 'the rest to go');
  }
  assert.match((await app.json('wu_open')).changes.dom, /Shop/);
});

test('four clients get a page each, and one that has not chosen gets the person’s tab', async (t) => {
  const app = await startApp(t, FILES);
  const clients = [app, ...(await Promise.all([1, 2, 3].map(() => app.openClient())))];
  const opened = await Promise.all(clients.map((client, index) => client.json('wu_open', { width: 500 + index })));
  assert.deepEqual(await Promise.all(clients.map((client) => client.evaluate('innerWidth'))), [500, 501, 502, 503]);
  const fifth = await app.openClient();
  assert.match(await fifth.refusal('wu_open'), new RegExp(`4 clients have a browser.*${opened[1].page}`));

  const browser = await launchChromium();
  t.after(() => browser.close());
  await (await browser.newPage({ viewport: { width: 777, height: 600 } })).goto(app.url);
  await until(async () => (await fifth.json('wu_pages')).pages.length === 5);
  assert.equal(await fifth.evaluate('innerWidth'), 777);
  await fifth.json('wu_pages', { select: opened[1].page });
  assert.deepEqual(await fifth.json('wu_open', { close: true }), { closed: true, page: opened[1].page });
  assert.equal((await fifth.json('wu_open')).width, 1280);

  await app.close();
  assert.equal(await until(() => clients[2].evaluate('innerWidth').catch(() => 0), 'a takeover'), 502);
});

test('after the dev server is killed no process is left, and the next start removes the profile', async (t) => {
  const app = await startApp(t, FILES);
  await app.json('wu_open');
  process.kill(app.server.pid, 'SIGKILL');
  await until(() => !app.processes().length, 'the browser to end');
  assert.equal(app.profiles().length, 1);
  await until(async () => /No dev server is logged in/.test(await app.refusal('wu_snapshot')));
  assert.match(await app.refusal('wu_open'), /No dev server has logged in/);
  const { stdout } = await app.user.cli(app.root, ['doctor', '--wait', '0']);
  assert.match(stdout, /FAIL +page .*No dev server is logged in/);

  const { url } = await startVite(app);
  await until(() => !app.profiles().length, 'the profile to go');
  await until(async () =>
    (await app.user.cli(app.root, ['doctor', '--wait', '0'])).stdout.includes(`running at ${url}/`),
  );
  assert.equal((await app.json('wu_open')).url, `${url}/`);
});

test('neither the link nor a browser keeps a dev server from exiting, and an idle browser closes', async (t) => {
  const project = await newProject(t, {
    ...FILES,
    'serve.mjs': `import { createServer } from 'node:http';
      import { existsSync } from 'node:fs';
      import { createServer as createVite } from 'vite';
      import { wuMcp } from 'wu-mcp-bridge/vite';
      const start = setTimeout;
      let idle;
      globalThis.setTimeout = (callback, ms) => start(ms === 600_000 ? (idle = callback) : callback, ms);
      const server = createServer((...args) => vite.middlewares(...args)).listen(0, '127.0.0.1');
      await new Promise((resolve) => server.on('listening', resolve));
      const plugins = [wuMcp({ url: 'http://127.0.0.1:' + server.address().port, permissions: { navigate: true } })];
      const vite = await createVite({ configFile: false, plugins, server: { middlewareMode: true, ws: false } });
      const looking = setInterval(() => {
        if (existsSync('idle') && !existsSync('busy')) idle();
        if (!existsSync('end')) return;
        clearInterval(looking);
        vite.close().then(() => server.close().closeAllConnections());
      }, 20);`,
  });
  const app = await project.openClient();
  const serving = run('node', ['serve.mjs'], { cwd: project.root, env: { ...envOf(project.user), ...project.env } });
  await until(async () => /dev server is running/.test(await app.refusal('wu_status')));
  await app.json('wu_open');
  write(join(project.root, 'idle'), '');
  await until(async () => /closed after 10 idle minutes/.test((await app.call('wu_status')).content[0].text));
  write(join(project.root, 'busy'), '');
  await app.json('wu_open');
  write(join(project.root, 'end'), '');
  assert.deepEqual(await serving, { code: 0, stdout: '', stderr: '' });
  await until(() => !project.processes().length, 'the browser to end');
  assert.deepEqual(project.profiles(), []);
});

test('a page whose policy blocks the link is named as that', async (t) => {
  const routes = `response.setHeader('content-security-policy', "connect-src 'self'"); next()`;
  const app = await startApp(t, FILES, { routes });
  assert.match(await app.refusal('wu_open'), /Content-Security-Policy forbids the link/);
  assert.match(await app.refusal('wu_snapshot'), /Content-Security-Policy forbids the link/);
  assert.match((await app.user.cli(app.root, ['doctor', '--wait', '0'])).stdout, /Policy forbids the link/);
});

for (const release of ['released', 'released-2']) {
  test(`the ${release} relay refuses a dev server quietly, and as a peer reaches an opened page`, async (t) => {
    const project = await newProject(t, FILES);
    const old = await project.openClient({ binary: release });
    const [current] = [await project.openClient(), await startVite(project)];
    assert.match(await current.refusal('wu_open'), /An older wu-mcp-server holds the port/);
    assert.match(await old.refusal('wu_snapshot'), /No page has tried to connect/);
    assert.doesNotMatch(old.log(), /refused/i);
    await old.close();
    await until(async () => /dev server is running/.test(await current.refusal('wu_snapshot')));
    const peer = await project.openClient({ binary: release });
    await current.json('wu_open');
    assert.match(await peer.snapshot(), /Shop/);
  });
}
