// The bridge works beside what an app has done to the browser's own functions, and leaves that as it is.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { bundle, drive, relayFor, useChromium } from './harness.mjs';
import { connect, html } from './page.mjs';

const chromium = useChromium();

test("an app's own confirm and open are left alone", async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<button onclick="window.open('Panel'); confirm('Sure?')">Go</button><p id="view"></p><script>
      function open(name) { view.append(name, ' ') }
      function confirm(question) { view.append(question) }</script>`,
  );
  assert.deepEqual((await json('wu_click', { text: 'Go' })).changes, { dom: '+ "Panel Sure?"' });
});

test('a global that is no function fails no act, and leaves no patch', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    '<button>Go</button><script>var print = false, open = 3; window.own = [alert, setTimeout]</script>',
  );
  await json('wu_click', { text: 'Go' });
  assert.deepEqual(await page.evaluate(() => [window.own[0] === alert, window.own[1] === setTimeout, print, open]), [
    true,
    true,
    false,
    3,
  ]);
});

test('an app that fakes the clock does not stop ours', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, `<button onclick="textContent = 'Done'">Go</button>`);
  await page.evaluate(() => {
    window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 1;
    performance.now = Date.now = () => 0;
  });
  assert.match((await json('wu_click', { text: 'Go' }, { timeout: 20_000 })).changes.dom, /"Done"/);
  assert.match(await refusal('wu_wait_for', { text: 'Never', timeout: 50 }), /Timed out/);
});

test('disconnect() drops what was copied, and takes off the patches of the first load', async (t) => {
  const session = await drive(t, chromium, '<input id="from" value="secret plan"><input id="to">');
  const { page, json, refusal } = session;
  for (const key of ['Control+a', 'Control+c']) await json('wu_press_key', { selector: '#from', key });
  await page.evaluate(() => wu.mcp.disconnect());
  const names = await page.evaluate(() =>
    [
      EventTarget.prototype.addEventListener,
      HTMLElement.prototype.attachInternals,
      navigator.sendBeacon,
      URL.createObjectURL,
    ].map((method) => /function (\w*)/.exec(Function.prototype.toString.call(method))[1]),
  );
  assert.deepEqual(names, ['addEventListener', 'attachInternals', 'sendBeacon', 'createObjectURL']);
  await connect(page, session);
  await session.waitForPage();
  assert.match(await refusal('wu_press_key', { selector: '#to', key: 'Control+v' }), /Nothing has been copied/);
});

test("the person's own confirm is theirs to answer, even during an act that accepts", async (t) => {
  chromium.routes['/slow'] = (_request, response) => (chromium.finish = () => response.end());
  const { page, json } = await drive(
    t,
    chromium,
    `<button onclick="fetch('/slow')">Save</button>
    <button id="all" onclick="setTimeout(() => (window.isDeleted = confirm('Delete all?')))">Delete</button>`,
  );
  const act = json('wu_click', { text: 'Save', dialog: 'accept', settle: 20_000 });
  await until(() => chromium.finish);
  page.on('dialog', (dialog) => dialog.dismiss());
  await page.click('#all');
  await page.waitForFunction(() => 'isDeleted' in window);
  chromium.finish();
  assert.equal(await page.evaluate(() => window.isDeleted), false);
  assert.deepEqual((await act).changes.dialogs, [
    { type: 'confirm', message: 'Delete all?', answer: 'left to the person' },
  ]);
});

test('headers that can be read only once still go out, and are kept', async (t) => {
  chromium.routes['/headers'] = (request, response) => response.end(request.headers['x-trace'] ?? 'none');
  const { page, json } = await drive(t, chromium);
  const received = await page.evaluate(async () => {
    const given = [
      new Headers({ 'x-trace': '1' }).entries(),
      (function* () {
        yield ['x-trace', '2'].values();
      })(),
    ];
    return Promise.all(given.map(async (headers) => (await fetch('/headers', { headers })).text()));
  });
  assert.deepEqual(received, ['1', '2']);
  assert.deepEqual((await json('wu_network', { id: 1 })).requestHeaders, { 'x-trace': '1' });
});

test('logging state subscribes no effect to it, in Vue, in Svelte or behind a getter', async (t) => {
  chromium.routes['/effects.js'] = await bundle('logging-effects.js');
  const { page, json } = await drive(t, chromium, '<script type="module" src="/effects.js"></script>');
  await page.waitForFunction(() => window.runEffects);
  assert.deepEqual(await page.evaluate(() => window.runEffects()), { vue: 1, svelte: 1, getter: 0 });
  assert.deepEqual(
    (await json('wu_console')).messages.map(({ message }) => message),
    [
      'vue {"count":0,"items":[{"name":"Assam"}]} {"tea":"Assam"}',
      'svelte {"count":0} (read a moment later)',
      'getter {"count":7} (read a moment later)',
    ],
  );
  assert.deepEqual((await json('wu_list_events')).items.at(-1).data, { count: 0, items: [{ name: 'Assam' }] });
});

test('a proxy is known as one, whether it is logged first or after plain objects', async (t) => {
  const { page, json } = await drive(t, chromium);
  await page.evaluate(() => {
    const live = () => new Proxy({ a: 1 }, { get: (target, key) => target[key] });
    for (const value of [live(), { a: 1 }, { a: 1 }, live(), { a: 1 }]) console.log(value);
  });
  const isLater = (await json('wu_console')).messages.map(({ message }) => message.endsWith('later)'));
  assert.deepEqual(isLater, [true, false, false, true, false]);
});

for (const when of ['before the bridge loads', 'after it has connected']) {
  test(`fake timers that are installed ${when} hang neither an act nor the link`, async (t) => {
    const relay = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
    const page = await chromium.open(t);
    const freeze = () => page.clock.install({ time: 0 }).then(() => page.clock.pauseAt(9e6));
    if (when.startsWith('before')) await freeze();
    await page.goto(chromium.publish(html(`<button onclick="textContent = 'Done'">Go</button>`)));
    await connect(page, relay);
    if (when.startsWith('after')) await freeze();
    assert.match((await relay.json('wu_click', { text: 'Go' }, { timeout: 20_000 })).changes.dom, /"Done"/);
    assert.match(await relay.refusal('wu_wait_for', { text: 'Never', timeout: 50 }), /Timed out/);
    await page.evaluate(() => void (document.title = 'Renamed'));
    await until(async () => (await relay.json('wu_pages')).pages[0].title === 'Renamed');
  });
}

test('what is kept of a long text does not hold on to all of it', async (t) => {
  const relay = await relayFor(t);
  const page = await chromium.open(t);
  // The browser's own console would keep them too.
  await page.evaluate(() => void (console.log = () => {}));
  await connect(page, relay);
  const devtools = await page.context().newCDPSession(page);
  async function heapSize() {
    await devtools.send('HeapProfiler.collectGarbage');
    return (await devtools.send('Runtime.getHeapUsage')).usedSize;
  }
  const before = await heapSize();
  await page.evaluate(() => {
    for (let n = 0; n < 50; n++) {
      const text = JSON.stringify(`${n} ${'tea '.repeat(250_000)}`);
      console.log(text);
      console.log(text.slice(0, 100));
      wu.emit('long', { text });
    }
  });
  assert.ok((await heapSize()) - before < 10 << 20);
});
