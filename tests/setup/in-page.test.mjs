// How the script gets into a page that a framework renders, and what is said when it does not.

import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { createLogger, createServer } from 'vite';
import { launchChromium } from '../support/browsers.mjs';
import { bridgeDist, bridgeRoot } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { serveSite } from '../support/site.mjs';
import { until } from '../support/wait.mjs';
import { ask, startServer } from './shell.mjs';
import { newUser, write } from './user.mjs';

const { wuMcp, tokenHandler } = await import(pathToFileURL(join(bridgeDist(), 'vite.js')));
const TAG = '<script src="/@wu-mcp/connect"></script>';
const HTML = { 'content-type': 'text/html' };

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

/** Vite under a framework whose `render` answers each request that Vite does not. */
async function serve(t, render, plugins = [wuMcp({ permissions: { readDOM: true, readStore: true } })]) {
  const user = newUser(t);
  process.env.HOME = user.home;
  const { root, token } = await user.newProject();
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(bridgeRoot, join(root, 'node_modules/wu-mcp-bridge'));
  const framework = { name: 'framework', configureServer: (server) => () => server.middlewares.use(render) };
  const said = [];
  const port = await freePort();
  const vite = await createServer({
    root,
    configFile: false,
    appType: 'custom',
    customLogger: { ...createLogger('silent'), warn: (line) => said.push(line) },
    plugins: [framework, ...plugins],
    server: { host: '127.0.0.1', port, strictPort: true, fs: { strict: false } },
  });
  user.defer(() => vite.close());
  await vite.listen();
  const page = await browser.newPage();
  user.defer(() => page.close());
  const says = (words) => until(() => said.some((line) => words.test(line)), String(words));
  return { user, root, token, port, page, said, says, url: `http://localhost:${port}` };
}

const asTab = { method: 'GET', path: '/', 'sec-fetch-dest': 'document' };

test('the script comes first in the head, however the page is written and cut into chunks', async (t) => {
  let answer;
  const { port } = await serve(t, (request, response) => answer(response));
  for (const marked of [
    '<!doctype html>\n<html lang="ñ">\n<head>\n|<title>🛒</title></head>',
    '\ufeff<!-- <head> --><!DOCTYPE html><HTML data-a="a>b"><HEAD id=h>|<meta>',
    '<!doctype html>|<header>No head</header>',
    '|Text alone',
    '<html><head>|',
  ]) {
    const bytes = Buffer.from(marked.replace('|', ''));
    for (const size of [1, 7, 1000]) {
      answer = (response) => {
        response.writeHead(200, { ...HTML, 'content-length': bytes.length });
        for (let at = 0; at < bytes.length; at += size) response.write(new Uint8Array(bytes.subarray(at, at + size)));
        response.end();
      };
      assert.equal((await ask(port, asTab)).body, marked.replace('|', TAG));
    }
  }
});

test('a UTF-16 page gets the script in its own encoding', async (t) => {
  let answer;
  const { user, root, port, page, url } = await serve(t, (request, response) => answer(response));
  const marked = '<!doctype html><!-- 🛒 --><html><head>|<title>店</title></head><button>Añadir</button>';
  const little = (text) => Buffer.from(text, 'utf16le');
  const big = (text) => little(text).swap16();
  for (const [type, mark, encode] of [
    ['text/html; charset=utf-16', '\ufeff', big],
    ['text/html; charset=UTF-16BE', '', big],
    ['text/html;charset="unicode"', '', little],
    ['text/html; charset=utf-16', '\ufeff', (text) => Buffer.from(text)],
    ['text/html; charset=utf-8', '\ufeff', little],
    ['text/html', '\ufeff', little],
  ]) {
    const bytes = encode(mark + marked.replace('|', ''));
    for (const size of [1, 7, 1000]) {
      answer = (response) => {
        response.writeHead(200, { 'content-type': type });
        for (let at = 0; at < bytes.length; at += size) response.write(bytes.subarray(at, at + size));
        response.end();
      };
      assert.deepEqual((await ask(port, asTab)).bytes, encode(mark + marked.replace('|', TAG)), type);
    }
  }
  const editor = await user.openEditor(root);
  await page.goto(url);
  await editor.waitForPage();
  assert.match((await editor.json('wu_snapshot')).snapshot, /^- button "Añadir" \S+$/);
});

test('the tag has the nonce that the policy has for scripts', async (t) => {
  let headers;
  const { port } = await serve(t, (request, response) => response.writeHead(200, { ...HTML, ...headers }).end('<p>'));
  for (const [nonce, policy, name = 'content-security-policy'] of [
    ['js', "style-src 'nonce-css'; script-src 'self' 'nonce-js'"],
    ['all', "style-src 'nonce-css';default-src 'nonce-all'"],
    ['js', "default-src 'nonce-all'; script-src-attr 'nonce-attr'; SCRIPT-SRC\t'NONCE-js'"],
    ['elem', "script-src 'nonce-js'; script-src-elem 'nonce-elem'"],
    ['js', ["style-src 'nonce-css'", "script-src 'nonce-js'"]],
    ['js', "script-src 'self', default-src 'nonce-js'"],
    ['js', "script-src 'nonce-js'", 'content-security-policy-report-only'],
    [undefined, "default-src 'nonce-all'; style-src 'nonce-css'; script-src 'self'"],
  ]) {
    headers = { [name]: policy };
    assert.equal(/ nonce="(.*?)"/.exec((await ask(port, asTab)).body)?.[1], nonce, String(policy));
  }
});

test('a part of a page is left as it is, and a page with the script offers no parts', async (t) => {
  const own = { ...HTML, 'content-length': '3', etag: '"a"', 'accept-ranges': 'bytes' };
  const { port } = await serve(t, ({ headers }, response) =>
    response
      .writeHead(headers.range ? 206 : 200, { ...own, ...(headers.range && { 'content-range': 'bytes 0-2/9' }) })
      .end('<p>'),
  );
  const { status, headers, body } = await ask(port, { ...asTab, range: 'bytes=0-2' });
  assert.deepEqual([status, body, headers['content-length'], headers.etag], [206, '<p>', '3', '"a"']);
  const whole = await ask(port, asTab);
  assert.deepEqual([whole.body, whole.headers['accept-ranges']], [`${TAG}<p>`, undefined]);
});

test('frames, fetched fragments, downloads and other types are left as they are', async (t) => {
  let headers = HTML;
  const { port } = await serve(t, (request, response) => response.writeHead(200, headers).end('<p>a</p>'));
  for (const change of [{ 'sec-fetch-dest': 'iframe' }, { 'sec-fetch-dest': 'empty' }, { path: '/__devtools/' }])
    assert.equal((await ask(port, { ...asTab, ...change })).body, '<p>a</p>');
  for (headers of [{ 'content-type': 'text/plain' }, { ...HTML, 'content-disposition': 'attachment' }])
    assert.equal((await ask(port, asTab)).body, '<p>a</p>');
});

test('a plugin that is listed twice connects once, as the first says, and the page shows no trace', async (t) => {
  const html = '<!doctype html><html><head></head><body><button>Buy</button></body></html>';
  const plugins = [wuMcp({ permissions: { readDOM: true } }), wuMcp({ permissions: { modifyDOM: true } })];
  const { user, root, page, url, said } = await serve(
    t,
    (_, response) => response.writeHead(200, HTML).end(html),
    plugins,
  );
  const editor = await user.openEditor(root);
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket));
  await page.goto(url);
  await editor.waitForPage();
  await assert.rejects(editor.json('wu_click', { text: 'Buy' }), /Permission denied: modifyDOM/);
  assert.equal(sockets.length, 1);
  assert.equal((await page.content()).toLowerCase(), html.toLowerCase());
  assert.deepEqual([await page.evaluate(() => 'wu' in window), said], [false, []]);
});

test('an app hands over its store in one line, and is told when createWu() is not that line', async (t) => {
  const html = '<script type="module" src="/main.js"></script>';
  const { user, root, page, url } = await serve(t, (_, response) => response.writeHead(200, HTML).end(html));
  write(
    join(root, 'main.js'),
    `import wu, { createWu } from 'wu-mcp-bridge';
    import { createStore } from ${JSON.stringify(import.meta.resolve('zustand/vanilla').slice(7))};
    const store = createStore(() => ({ cart: 2 }));
    window.seen = [];
    wu.store.on('cart', (value) => seen.push(value));
    wu.attachStore(store);
    store.setState({ cart: 3 });
    window.createWu = () => void createWu({ store });`,
  );
  const editor = await user.openEditor(root);
  await page.goto(url);
  await editor.waitForPage();
  await page.waitForFunction(() => window.createWu);
  assert.equal((await editor.json('wu_get_state', { path: 'cart' })).value, 3);
  assert.deepEqual(await page.evaluate(() => window.seen), [2, 3]);
  const warned = page.waitForEvent('console', (line) => /wu\.attachStore/.test(line.text()));
  await Promise.all([warned, page.evaluate(() => window.createWu())]);
});

test('the terminal is told when the script cannot run, or cannot dial', async (t) => {
  let policy = "script-src 'none'";
  const render = (_, response) => response.writeHead(200, { ...HTML, 'content-security-policy': policy }).end('<p>');
  const { user, root, page, url, says } = await serve(t, render);
  await page.goto(url);
  await says(/bridge did not start in its page/);

  policy = "script-src 'nonce-YWJj' 'strict-dynamic'; connect-src 'self'";
  await page.goto(url);
  await says(/Add ws:\/\/127\.0\.0\.1:\* to connect-src/);
  policy += ' ws://127.0.0.1:*';
  await page.goto(url);
  const editor = await user.openEditor(root);
  await editor.waitForPage();
  await editor.json('wu_snapshot');
});

test('the terminal is told when another server makes the HTML', async (t) => {
  const { user, page, url, says } = await serve(t, (_request, _response, next) => next());
  const site = await serveSite({ '/': `<script type="module" src="${url}/@vite/client"></script>` });
  user.defer(site.close);
  await page.goto(site.url);
  await says(/wu-mcp-server script ORIGIN/);
});

test('`script` prints a policy that is enough, and says when its token request is blocked', async (t) => {
  const user = newUser(t);
  const { root } = await user.newProject();
  const port = await freePort();
  const own = `http://127.0.0.1:${port}`;
  let policy;
  const html = `<script src="${own}/@wu-mcp/connect" crossorigin></script><button>Buy</button>`;
  const site = await serveSite({
    '/': (_, response) => response.writeHead(200, { ...HTML, 'content-security-policy': policy }).end(html),
  });
  user.defer(site.close);
  const command = ['node', join(bridgeDist(), 'launcher.js'), 'script', site.url, '--port', port];
  const server = await startServer(user, root, command, `${own}/@wu-mcp/connect`);
  const page = await browser.newPage();
  user.defer(() => page.close());

  await until(() => server.output().includes('Leave this running'));
  const [printed] = /script-src .*/.exec(server.output()) ?? assert.fail(server.output());
  policy = `default-src 'none'; ${printed}`;
  await page.goto(site.url);
  const editor = await user.openEditor(root);
  await editor.waitForPage();
  assert.match((await editor.json('wu_snapshot')).snapshot, /Buy/);

  policy = `script-src ${own}; connect-src 'self' ws://127.0.0.1:*`;
  const warned = page.waitForEvent('console', (line) => line.text().includes(`Add ${own} to connect-src`));
  await Promise.all([warned, page.goto(site.url)]);
  await until(() => new RegExp(`did not ask for the token.*add ${own} `).test(server.output()));
});

test('Mock Service Worker answers the app, and is not troubled by our requests', async (t) => {
  const html = '<script type="module" src="/main.js"></script>';
  const plugins = [wuMcp({ permissions: { readDOM: true, modifyDOM: true, readDiagnostics: true } })];
  const { user, root, page, url } = await serve(t, (_, response) => response.writeHead(200, HTML).end(html), plugins);
  const contents = `import { http, HttpResponse } from 'msw';
    import { setupWorker } from 'msw/browser';
    const mocks = setupWorker(http.get('/user', () => HttpResponse.text('Ada')));
    await mocks.start();
    const button = document.body.appendChild(document.createElement('button'));
    button.textContent = 'Load';
    button.onclick = async () => document.body.append(await (await fetch('/user')).text());`;
  await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    format: 'esm',
    outfile: join(root, 'main.js'),
  });
  copyFileSync(new URL(import.meta.resolve('msw/mockServiceWorker.js')), join(root, 'mockServiceWorker.js'));
  const warnings = [];
  page.on('console', (line) => line.type() === 'warning' && warnings.push(line.text()));
  const editor = await user.openEditor(root);
  await page.goto(url);
  await page.waitForSelector('button');
  await editor.waitForPage();
  const { changes } = await editor.json('wu_click', { text: 'Load' });
  assert.deepEqual([changes.dom, changes.requests.map(({ url }) => url), warnings], ['+ "Ada"', ['/user'], []]);
});

test('a name is refused until init allows it, in the plugin and the relay at once', async (t) => {
  const { user, root, port, page, says } = await serve(t, (_, response) => response.writeHead(200, HTML).end('<p>'));
  await page.goto(`http://shop.localhost:${port}`);
  await says(/init --allow-host NAME/);
  assert.match((await user.cli(root, ['init', '--allow-host', '*.localhost'])).stderr, /no wildcard/);
  assert.equal((await user.cli(root, ['init', '--allow-host', `http://shop.localhost:${port}/`])).code, 0);
  await user.init(root);
  await page.reload();
  await (await user.openEditor(root)).waitForPage();
  assert.equal((await ask(port, { host: `a.shop.localhost:${port}` })).status, 403);
});

test("the token handler goes by the headers that arrived, not by a framework's additions", async (t) => {
  const { user, root, token } = await serve(t, assert.fail);
  const site = await serveSite({
    '/__wu-mcp/token'(request, response) {
      request.headers['x-forwarded-for'] ??= request.socket.remoteAddress;
      tokenHandler({ project: root })(request, response, assert.fail);
    },
  });
  user.defer(site.close);
  const { port } = new URL(site.url);
  assert.equal(JSON.parse((await ask(port)).body).token, token);
  assert.equal((await ask(port, { 'X-Forwarded-For': '127.0.0.1' })).status, 403);
});
