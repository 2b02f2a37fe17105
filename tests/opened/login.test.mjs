// Getting into an app that needs a login, and staying inside the app.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { ALL_PERMISSIONS } from '../browser/page.mjs';
import { ask, startServer } from '../setup/shell.mjs';
import { launchChromium } from '../support/browsers.mjs';
import { bridgeDist, findProgram } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { serveSite } from '../support/site.mjs';
import { until } from '../support/wait.mjs';
import { newProject, page, screenshot, startApp } from './app.mjs';
import { ACCOUNT, REFRESH, SESSION, withLogin } from './routes.mjs';

const LOGGED_IN = /Hello Ada pro 2 theme=dark/;
const FILES = { 'index.html': page(ACCOUNT) };

async function personLogsIn(t, url, client) {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const tab = await browser.newPage();
  await tab.goto(url);
  await tab.click('text=Log in');
  await tab.waitForSelector('text=Hello Ada');
  await client.waitForPage();
  return tab;
}

test('`login` copies the cookies and the storage of the person’s tab, and shows none of them', async (t) => {
  const app = await startApp(t, FILES, { routes: withLogin, permissions: { ...ALL_PERMISSIONS, copyLogin: true } });
  assert.match(await app.refusal('wu_open', { login: true }), /none is connected/);
  assert.match((await app.json('wu_open')).changes.dom, /Hello nobody/);
  const url = app.url.replace('127.0.0.1', 'localhost');
  const tab = await personLogsIn(t, url, app);
  await until(async () => (await app.json('wu_pages')).pages.length === 2);
  const answers = [await app.json('wu_open', { login: true }), await app.json('wu_network')];
  assert.match(answers[0].changes.dom, LOGGED_IN);
  assert.equal(answers[0].url, `${url}/`);
  for (const secret of [SESSION, REFRESH, app.token])
    assert.ok(![JSON.stringify(answers), app.log(), app.server.output()].join().includes(secret));
  await app.evaluate('localStorage.plan = "free"');
  assert.match((await app.json('wu_goto', { history: 'reload' })).changes.dom, /Hello Ada free/);
  assert.equal(await tab.evaluate('localStorage.plan'), 'pro');

  const port = Number(new URL(url).port);
  for (const stranger of [{ origin: 'http://localhost:1', 'sec-fetch-site': null }, { method: 'GET' }])
    assert.equal((await ask(port, { path: '/@wu-mcp/login.json', ...stranger })).status, 403);
});

test('`login` needs copyLogin, and wu_open needs navigate', async (t) => {
  const app = await startApp(t, FILES, { routes: withLogin, permissions: { readDOM: true } });
  await personLogsIn(t, app.url, app);
  assert.match(await app.refusal('wu_open', { login: true }), /Permission denied: copyLogin/);
  assert.match(await app.refusal('wu_open'), /Permission denied: navigate\. Set permissions/);
  assert.deepEqual(app.profiles(), []);
});

test('a `script` app is opened, logged in to and seen as a phone, by a client and from a shell', async (t) => {
  const project = await newProject(t);
  const port = await freePort();
  const html = page(`<script src="http://127.0.0.1:${port}/@wu-mcp/connect" crossorigin></script>${ACCOUNT}`);
  const routes = new Function('request', 'response', 'next', withLogin);
  const site = createServer((request, response) =>
    routes(request, response, () => response.writeHead(200, { 'content-type': 'text/html' }).end(html)),
  );
  const url = `http://localhost:${await freePort()}`;
  const flags = 'readDOM,modifyDOM,navigate,copyLogin';
  const command = ['node', join(bridgeDist(), 'launcher.js'), 'script', url, '--port', port, '--permissions', flags];
  await startServer(project.user, project.root, command, `http://127.0.0.1:${port}/@wu-mcp/connect`, project.env);

  const shell = (tool, args, ...more) => project.user.cli(project.root, ['call', tool, JSON.stringify(args), ...more]);
  assert.match((await shell('wu_open', {})).stdout, /could not be loaded \(net::ERR_CONNECTION_REFUSED\)/);
  await once(site.listen(new URL(url).port, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  assert.match((await shell('wu_open', {})).stdout, /Hello nobody/);
  assert.match((await shell('wu_click', { text: 'Log in' })).stdout, LOGGED_IN);
  assert.match((await shell('wu_open', { device: 'phone', colorScheme: 'dark' })).stdout, /"width":390/);
  assert.equal((await shell('wu_screenshot', {}, '--image', 'phone.png')).code, 0);
  assert.equal(readFileSync(join(project.root, 'phone.png')).readUInt32BE(16), 390);

  const client = await project.openClient();
  await personLogsIn(t, url, client);
  await until(async () => (await client.json('wu_pages')).pages.length === 2);
  assert.match(
    (await client.json('wu_open', { login: true, device: 'phone', colorScheme: 'dark' })).changes.dom,
    LOGGED_IN,
  );
  assert.equal((await screenshot(client)).width, 390);
  assert.match((await shell('wu_open', { width: 500 })).stdout, /"page":"opened-shell-.*"width":500/);
  assert.match((await shell('wu_screenshot', {})).stdout, /"width":500/);
});

test('only the app is opened, and where it leads elsewhere the answer says so', async (t) => {
  const provider = await serveSite({ '/authorize': '<h1>Sign in</h1>' });
  t.after(() => provider.close());
  const elsewhere = `${provider.url}/authorize?code=abc123`;
  const routes = `request.url === '/private' ? response.writeHead(302, { location: '${elsewhere}' }).end() : next()`;
  const app = await startApp(t, { 'index.html': page('<a href="/private">Account</a>') }, { routes });
  for (const url of [provider.url, 'file:///etc/hosts', 'chrome://version'])
    assert.match(await app.refusal('wu_open', { url }), /only the dev server's own origin/);
  assert.deepEqual(app.profiles(), []);

  const led = new RegExp(
    `led the opened page to ${provider.url}/authorize, which is outside.*visible:true.*login:true`,
  );
  assert.match(await app.refusal('wu_open', { url: '/private' }), led);
  assert.match(await app.refusal('wu_snapshot'), led);
  assert.match(await app.refusal('wu_open', { url: '/missing.html' }), /missing\.html .*(404|HTTP_RESPONSE_CODE)/);
  assert.match((await app.json('wu_open', { url: '/' })).changes.dom, /Account/);
  assert.match(
    (await app.json('wu_click', { text: 'Account' })).pending[0],
    /outside the app\. wu_open with a url leads back/,
  );
  assert.match(await app.refusal('wu_snapshot'), led);
  assert.match((await app.json('wu_open')).changes.dom, /Account/);
});

test('a window keeps the login and the view, and with no display the headless page stays', async (t) => {
  const xvfb = spawn(findProgram('WU_MCP_XVFB', ['Xvfb'], 'xvfb'), ['-displayfd', '1', '-nolisten', 'tcp']);
  t.after(() => xvfb.kill());
  const display = `:${String((await once(xvfb.stdout, 'data'))[0]).trim()}`;
  for (const DISPLAY of ['', display]) {
    const app = await startApp(t, FILES, { routes: withLogin, env: { DISPLAY } });
    await app.json('wu_open', { width: 600 });
    await app.json('wu_click', { text: 'Log in' });
    if (!DISPLAY) {
      assert.match(await app.refusal('wu_open', { visible: true }), /no display for a window\. Leave out `visible`/);
      assert.match(await app.snapshot(), LOGGED_IN);
    }
    for (const visible of DISPLAY ? [true, false] : []) {
      const { width, changes } = await app.json('wu_open', { visible });
      assert.deepEqual([width, LOGGED_IN.test(changes.dom)], [600, true]);
      assert.equal(
        app.processes().some(({ line }) => /--headless/.test(line)),
        !visible,
      );
      assert.equal((await app.json('wu_click', { text: 'Log in' })).clicked, 'a');
      assert.equal((await screenshot(app)).width, 600);
    }
    assert.equal(app.profiles().length, 1);
  }
});
