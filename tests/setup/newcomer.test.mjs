import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../support/browsers.mjs';
import { repoRoot } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { fullTarball } from '../support/tarball.mjs';
import { until } from '../support/wait.mjs';
import { envOf, filesIn, npmInstall, startServer, succeed } from './shell.mjs';
import { edit, entryIn, newUser } from './user.mjs';

const npm = (cwd, ...args) => succeed(cwd, ['npm', ...args]);
const textsIn = (folder) => Object.values(filesIn(folder));

async function startVite(user, cwd) {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  await startServer(user, cwd, ['npm', 'run', 'dev', '--', '--host', '127.0.0.1', '--port', port], url);
  return url;
}

test('a new Vite and React app, from nothing to its own action', async (t) => {
  const user = newUser(t);
  const app = join(user.home, 'app');
  await npm(user.home, 'create', '--yes', 'vite@9.4.1', 'app', '--', '--template', 'react-ts', '--no-interactive');
  await npmInstall(app, '--save-dev', fullTarball());
  await succeed(app, ['npx', 'wu-mcp-server', 'init'], envOf(user));
  const token = readFileSync(entryIn(app).env.WU_MCP_TOKEN_FILE, 'utf8').trim();

  assert.match(readFileSync(join(app, 'node_modules/wu-mcp-bridge/skills/wu-mcp/SKILL.md'), 'utf8'), /^name: wu-mcp$/m);

  // The action is the README's own example.
  const [, example] = /```js\n([^]*?)```/.exec(readFileSync(join(repoRoot, 'README.md'), 'utf8'));
  const appFile = join(app, 'src/App.tsx');
  edit(appFile, (text) => `${text}\n${example}`);

  const editor = await user.openEditor(app);
  const browser = await launchChromium();
  user.defer(() => browser.close());
  const page = await browser.newPage();
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  page.on('websocket', (socket) => urls.push(socket.url()));
  await page.goto(await startVite(user, app));

  await t.test('the client calls the action and reads the page', async () => {
    await editor.waitForAction('app_get_title');
    assert.deepEqual(await editor.json('app_get_title'), { action: 'get_title', success: true, result: 'app' });
    await editor.json('wu_wait_for', { text: 'Get started' });
  });

  await t.test('hot reload replaces the action and opens no second link', async () => {
    await page.evaluate(() => (window.sameDocument = true));
    for (const version of [1, 2]) {
      edit(appFile, (text) => text.replace(/handler: \(\) => \S+/, `handler: () => ${version}`));
      await until(async () => (await editor.json('app_get_title')).result === version, 'the new handler');
    }
    assert.equal(await page.evaluate(() => window.sameDocument), true);
    assert.deepEqual(await editor.actions(), ['app_get_title']);
    assert.equal((await editor.json('wu_list_actions')).count, 1);
    assert.equal((await editor.json('wu_pages')).pages.length, 1);
  });

  await t.test('the production build type-checks and holds no bridge', async () => {
    await npm(app, 'run', 'build');
    const built = textsIn(join(app, 'dist')).join('\n');
    assert.match(built, /Get started/);
    assert.equal(built.match(/wu-mcp|auth_hello|WebSocket|get_title/), null);
  });

  await t.test('the token is in no URL and no file of the project, built or not', () => {
    assert.ok(urls.some((url) => url.endsWith('/__wu-mcp/token')));
    assert.ok(![...urls, ...textsIn(app)].some((text) => text.includes(token)));
  });
});
