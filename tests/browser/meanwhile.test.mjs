// What an act did not wait for is late, and not lost.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { drive, refIn, relayFor, slowly, useChromium } from './harness.mjs';
import { ALL_PERMISSIONS, app, untilConnected } from './page.mjs';

const chromium = useChromium({ '/broken': slowly(0, '', 500), '/fine': '', '/favicon.ico': '' });

const BODY = '<button id="go">Go</button><p id="view">Home</p>';
const meanwhileOf = async ({ json }, tool = 'wu_status', args) => (await json(tool, args)).meanwhile;

async function afterAnAct(t, options) {
  const session = await drive(t, chromium, BODY, options);
  assert.deepEqual((await session.json('wu_click', { selector: '#go' })).changes, {});
  return session;
}

const breakThings = (page) =>
  page.evaluate(async () => {
    history.pushState(null, '', '/moved');
    console.error('Out of stock');
    window.view.innerHTML = 'Failed <button onclick="window.isRetried = true">Retry</button>';
    await Promise.all([fetch('/broken'), fetch('/fine')]);
  });

test('the next result has what came late, once, and its refs work', async (t) => {
  const session = await afterAnAct(t);
  await breakThings(session.page);
  const { url, errors, requests, dom } = await meanwhileOf(session);
  assert.deepEqual(
    [new URL(url).pathname, errors, requests],
    ['/moved', ['Out of stock'], [{ id: 1, method: 'GET', url: '/broken', status: 500 }]],
  );
  assert.match(dom, /^~ "Failed"\n\+ button "Retry" \[ref=e\d+\]$/);
  assert.equal(await meanwhileOf(session, 'wu_click', { selector: refIn(dom, 'Retry') }), undefined);
  assert.equal(await session.page.evaluate(() => window.isRetried), true);
});

test('the next act has it too, apart from its own changes, and so does a refusal', async (t) => {
  const session = await afterAnAct(t);
  await session.page.evaluate(() => (window.view.textContent = 'Late'));
  const { meanwhile, changes } = await session.json('wu_click', { selector: '#go' });
  assert.deepEqual([meanwhile, changes], [{ dom: '~ "Late"' }, {}]);
  await session.page.evaluate(() => console.error('Later'));
  assert.deepEqual(JSON.parse(await session.refusal('wu_hover', { selector: '::' })).meanwhile, { errors: ['Later'] });
});

test('each client is told for itself', async (t) => {
  const session = await afterAnAct(t);
  const other = await relayFor(t, { port: session.port, token: session.token, env: { WU_MCP_PROFILE: 'agent' } });
  await other.waitForPage();
  assert.equal(await meanwhileOf(other), undefined);
  await breakThings(session.page);
  assert.deepEqual(Object.keys(await meanwhileOf(other)).sort(), ['errors', 'requests', 'url']);
  assert.deepEqual(Object.keys(await meanwhileOf(session)).sort(), ['dom', 'errors', 'requests', 'url']);
});

test("the app's own results keep their text, and leave it for the next", async (t) => {
  const session = await afterAnAct(t);
  await session.page.evaluate(() => wu.ai.action('restock', { handler: () => void console.error('No supplier') }));
  assert.deepEqual(await session.json('wu_execute_action', { action: 'restock' }), {
    action: 'restock',
    success: true,
  });
  assert.equal(await meanwhileOf(session, 'wu_get_state'), undefined);
  assert.deepEqual(await session.json('wu_list_apps'), { meanwhile: { errors: ['No supplier'] }, items: [] });
});

test('what an act or a list has told is not told again', async (t) => {
  const session = await drive(t, chromium, `<button onclick="console.error('Refused'); fetch('/broken')">Go</button>`);
  const { changes, meanwhile } = await session.json('wu_click', { text: 'Go' });
  assert.deepEqual([changes.errors, changes.requests.length, meanwhile], [['Refused'], 1, undefined]);
  await session.page.evaluate(() => console.error('Again'));
  assert.equal(await meanwhileOf(session, 'wu_console'), undefined);
  await session.page.evaluate(() => fetch('/broken'));
  assert.equal(await meanwhileOf(session, 'wu_network'), undefined);
  assert.equal(await meanwhileOf(session), undefined);
});

test('a request that was pending at the answer is told when it fails', async (t) => {
  let fail;
  chromium.routes['/slow'] = (_request, response) => (fail = () => response.writeHead(503).end());
  const session = await drive(t, chromium, `<button onclick="window.done = fetch('/slow')">Go</button>`);
  assert.equal((await session.json('wu_click', { text: 'Go', settle: 300 })).changes.requests[0].pending, true);
  fail();
  await session.page.evaluate(() => window.done.then(() => {}));
  assert.equal((await meanwhileOf(session)).requests[0].status, 503);
});

test('a load that no act asked for is told, with its errors', async (t) => {
  const relay = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
  const page = await chromium.open(t);
  await page.goto(chromium.publish(app(relay, '', BODY)));
  await untilConnected(page);
  await relay.json('wu_snapshot');
  await page.goto(chromium.publish(app(relay, "console.error('No such route')")));
  await untilConnected(page);
  assert.deepEqual(await meanwhileOf(relay), { url: page.url(), errors: ['No such route'] });
});

test('a flood stays within 1,500 characters, and is counted', async (t) => {
  const session = await afterAnAct(t);
  await session.page.evaluate(() => {
    for (let n = 0; n < 2000; n++) console.error(`Fault ${n} ${'x'.repeat(900)}`);
    window.view.innerHTML = Array.from({ length: 400 }, (_, n) => `<p>Row ${n}`).join('');
    return Promise.all(Array.from({ length: 30 }, (_, n) => fetch(`/broken?${'y'.repeat(200)}${n}`)));
  });
  const meanwhile = await meanwhileOf(session);
  const { errors, requests, dom, omitted } = meanwhile;
  assert.ok(JSON.stringify(meanwhile).length <= 1500);
  assert.deepEqual([errors.length + omitted.errors, requests.length + omitted.requests], [2000, 30]);
  assert.ok(dom.split('\n').length + omitted.dom >= 400);
});

test('it keeps to the flags, and the classic profile has none', async (t) => {
  const session = await afterAnAct(t, { permissions: { ...ALL_PERMISSIONS, readDOM: false, readDiagnostics: false } });
  await breakThings(session.page);
  assert.deepEqual(Object.keys(await meanwhileOf(session)), ['url']);
  const classic = await drive(t, chromium, BODY, { profile: 'classic' });
  await classic.json('wu_click', { selector: '#go' });
  await breakThings(classic.page);
  assert.equal(await meanwhileOf(classic), undefined);
});

test('the watch ends by itself, and what it saw waits for the next result', async (t) => {
  const session = await drive(
    t,
    chromium,
    `${BODY}<script>
      window.observers = new Set();
      const { observe, disconnect } = MutationObserver.prototype;
      MutationObserver.prototype.observe = function (...args) { observers.add(this); observe.apply(this, args) };
      MutationObserver.prototype.disconnect = function () { observers.delete(this); disconnect.call(this) };</script>`,
  );
  await session.json('wu_click', { selector: '#go' });
  await session.page.evaluate(() => (window.view.textContent = 'In time'));
  assert.ok(await session.page.evaluate(() => window.observers.size));
  await until(() => session.page.evaluate(() => !window.observers.size));
  await session.page.evaluate(() => (window.view.textContent = 'Too late'));
  assert.deepEqual(await meanwhileOf(session), { dom: '~ "In time"' });
});

test('a clock is not told, and a number that changed only once is', async (t) => {
  const ticks = '<p id="clock">0</p><script>setInterval(() => clock.textContent++, 10)</script>';
  const session = await drive(t, chromium, `<button id="go">Go</button><p id="cart">Cart: 0</p>${ticks}`);
  assert.deepEqual((await session.json('wu_click', { selector: '#go' })).changes, {});
  await session.page.evaluate(() => (window.cart.textContent = 'Cart: 1'));
  assert.equal((await meanwhileOf(session)).dom, '~ "Cart: 1"');
});

test('a number that no known cause changes during an act is late, and not lost', async (t) => {
  const script = `const { requestAnimationFrame: early } = window;
    go.onclick = () => early(() => (cart.textContent = 'Cart: 1'))`;
  const { json } = await drive(
    t,
    chromium,
    `<button id="go">Go</button><p id="cart">Cart: 0</p><script>${script}</script>`,
  );
  const { changes, meanwhile } = await json('wu_click', { selector: '#go' });
  assert.equal(changes.dom ?? meanwhile?.dom ?? (await meanwhileOf({ json })).dom, '~ "Cart: 1"');
});

test('a page that never rests stays within the limits, and says how much is left out', async (t) => {
  const churn = `setInterval(() => (view.innerHTML = Array.from({ length: 300 }, () => '<p>' + Math.random().toString(36)).join('')), 10)`;
  const { json } = await drive(
    t,
    chromium,
    `<button id="go">Go</button><div id="view"></div><script>${churn}</script>`,
  );
  const { changes } = await json('wu_click', { selector: '#go' });
  assert.ok(JSON.stringify(changes).length < 4000 && changes.omitted.dom > 100, JSON.stringify(changes));
  const meanwhile = await until(() => meanwhileOf({ json }));
  assert.ok(JSON.stringify(meanwhile).length <= 1500 && meanwhile.omitted.dom > 100, JSON.stringify(meanwhile));
});
