// What `wu_open` shows: sizes, devices, preferences and pictures.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { page, screenshot, startApp } from './app.mjs';

const HOME = page(`<style>
  body { margin: 0; background: rgb(255, 255, 255) }
  #menu { display: none }
  @media (max-width: 600px) { #menu { display: block } nav { display: none } }
  @media (prefers-color-scheme: dark) { body { background: rgb(0, 0, 40); color: white } }
</style><h1>Shop</h1><nav><a href="/about.html">About</a></nav><button id="menu">Menu</button>
<script>window.loadedAt = Math.random(); wu = undefined;</script>`);
const FEATURES = `['hover: hover', 'pointer: coarse', 'prefers-color-scheme: dark', 'prefers-reduced-motion: reduce']
  .filter((query) => matchMedia('(' + query + ')').matches).concat(devicePixelRatio, navigator.maxTouchPoints).join()`;

test('with no tab, the app is opened, changed and closed', async (t) => {
  const app = await startApp(t, { 'index.html': HOME, 'about.html': '<h1>About us</h1>' });
  const { json, refusal, evaluate, url } = app;
  assert.match(await refusal('wu_snapshot'), new RegExp(`The dev server is running at ${url}/, so wu_open can open`));
  assert.deepEqual(app.profiles(), []);

  const { page: id, changes, ...first } = await json('wu_open');
  assert.deepEqual(first, { url: `${url}/`, width: 1280, height: 800 });
  assert.match(changes.dom, /heading "Shop"[^]*link "About"/);
  assert.deepEqual((await json('wu_pages')).pages, [{ id, url: `${url}/`, title: '', selected: true, opened: true }]);
  assert.equal(await evaluate(FEATURES), 'hover: hover,1,0');
  assert.ok(app.processes().some(({ line }) => /--remote-debugging-pipe/.test(line)));
  assert.ok(app.processes().every(({ line }) => !/debugging-port/.test(line)));
  assert.equal((await json('wu_goto', { history: 'reload' })).settled, undefined);
  assert.match((await json('wu_open', { height: 700 })).changes.visual, /^the window is now 1280 by 700\./);
  assert.deepEqual((await json('wu_open')).changes, {});
  assert.equal(await evaluate(FEATURES), 'hover: hover,1,0');
  const loadedAt = await evaluate('loadedAt');

  const phone = await json('wu_open', { device: 'phone', colorScheme: 'dark', reducedMotion: true });
  assert.deepEqual([phone.page, phone.width, phone.height], [id, 390, 844]);
  assert.match(phone.changes.dom, /\+ button "Menu"/);
  assert.equal(
    await evaluate(FEATURES),
    'pointer: coarse,prefers-color-scheme: dark,prefers-reduced-motion: reduce,3,5',
  );
  const shot = await screenshot(app);
  assert.deepEqual([shot.width, shot.height, shot.colourAt(380, 800)], [390, 844, '0,0,40']);
  assert.equal((await json('wu_open', { width: 700 })).height, 844);
  assert.equal(await evaluate('loadedAt'), loadedAt);

  const untagged = await json('wu_open', { url: 'about.html', device: 'phone' });
  assert.deepEqual([untagged.page, untagged.url, untagged.width], [id, `${url}/about.html`, 980]);
  assert.match(untagged.note, /390 wide.*no viewport tag/);
  assert.match(untagged.changes.dom, /About us/);
  assert.equal((await screenshot(app)).width, 390);
  const desktop = await json('wu_open', { device: 'desktop', colorScheme: 'light', reducedMotion: false });
  assert.deepEqual([desktop.width, desktop.note, await evaluate(FEATURES)], [1280, undefined, 'hover: hover,1,0']);

  assert.deepEqual(await json('wu_open', { close: true }), { closed: true, page: id });
  assert.deepEqual([app.processes(), app.profiles()], [[], []]);
  assert.equal((await json('wu_open', { close: true })).closed, false);
  assert.match(await refusal('wu_snapshot'), /so wu_open can open/);
  assert.doesNotMatch(app.server.output(), /wu-mcp/);
});

test('the list that `init` gives leaves out the tools for WU, which a client and a shell can still call', async (t) => {
  const app = await startApp(t, { 'index.html': HOME });
  const editor = await app.user.openEditor(app.root);
  const { tools } = await editor.client.listTools();
  assert.deepEqual([tools.length, tools.some(({ name }) => name === 'wu_list_apps')], [31, false]);
  assert.ok(JSON.stringify(tools).length < 20_000);
  await editor.json('wu_open');
  assert.deepEqual(await editor.json('wu_list_apps'), { items: [] });
  assert.equal((await app.user.cli(app.root, ['call', 'wu_list_apps'])).stdout, '{"items":[]}\n');
});

test('a screenshot is the browser’s own, within the limits, and shows no password', async (t) => {
  const body = `<style>body { margin: 0 } input, p { font: 20px monospace; width: 300px; margin: 0; display: block }</style>
    <input id="password" type="password"><p id="echo">.</p>
    <iframe style="padding: 40px; height: 60px" srcdoc="<body style='font: 20px monospace'>."></iframe>
    <div id="blurred" style="width: 100px; height: 50px; background: rgb(255, 0, 0); position: relative">
      <div style="position: absolute; inset: 0; backdrop-filter: invert(1)"></div></div>
    <div style="height: 40px; overflow: auto"><div id="clipped" style="height: 99px">Inside</div></div>
    <div id="far" style="margin-top: 2000px; height: 3000px; width: 300px; background: rgb(0, 128, 0)"></div>
    <script>password.oninput = () => { password.type = 'text'; echo.textContent = frames[0].document.body.textContent = 'Got ' + password.value + '!' }</script>`;
  const app = await startApp(t, { 'index.html': page(body) });
  await app.json('wu_open');
  const pictureWith = async (text) => {
    await app.json('wu_type', { selector: '#password', text, clear: true });
    return (await screenshot(app)).data;
  };
  assert.ok((await pictureWith('hunter2-abc')).equals(await pictureWith('WWWWWW-9xyz')));

  for (const device of ['desktop', 'phone']) {
    await app.json('wu_open', { device });
    const blurred = await screenshot(app, { selector: '#blurred' });
    assert.deepEqual([blurred.width, blurred.height, blurred.note], [100, 50, undefined]);
    assert.deepEqual([blurred.colourAt(2, 2), blurred.colourAt(97, 47)], ['0,255,255', '0,255,255']);
    const features = await app.evaluate(FEATURES);
    const far = await screenshot(app, { selector: '#far' });
    assert.deepEqual(
      [far.width, far.height, far.colourAt(2, 2), far.colourAt(197, 1997)],
      [200, 2000, '0,128,0', '0,128,0'],
    );
    assert.deepEqual([!!far.note, await app.evaluate(FEATURES)], [device === 'phone', features]);
  }
  assert.match((await screenshot(app, { selector: '#clipped' })).note, /Drawn from the DOM/);
  await app.json('wu_open', { device: 'desktop', width: 4000, height: 1000 });
  const wide = await screenshot(app);
  assert.deepEqual([wide.width, wide.height], [2000, 500]);
});
