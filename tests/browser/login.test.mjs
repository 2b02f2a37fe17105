import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { drive, relayFor, useChromium } from './harness.mjs';
import { app, connect, html, untilConnected } from './page.mjs';
import { logIn, RELAY_NONCE, scriptedRelay } from './scripted-relay.mjs';

const chromium = useChromium({ '/': html('') }, { args: ['--host-resolver-rules=MAP shop.test 127.0.0.1'] });

/** Connects, and resolves to the first status that has an error or, wrongly, is `connected`. */
function firstError(page, url, options) {
  return page.evaluate(
    ([url, options]) =>
      new Promise((resolve) => {
        const onStatus = ({ state, error }) =>
          (error || state === 'connected') && resolve({ state, code: error?.code, message: error?.message });
        wu.mcp.connect(url, { ...options, onStatus });
      }),
    [url, options],
  );
}

const rejectionOf = (page, ...args) => page.evaluate((args) => wu.mcp.connect(...args).catch(({ code }) => code), args);

const COMMAND = { id: '1', command: 'execute_action', params: { action: 'count' } };
const IMPOSTORS = {
  'claims success at once': (frame, socket) => socket.send({ type: 'auth_result', success: true }),
  "reflects the page's proof": (frame, socket) =>
    socket.send(
      frame.proof
        ? { type: 'auth_result', success: true, proof: frame.proof }
        : { type: 'auth_challenge', nonce: frame.nonce },
    ),
  'proves another token': (frame, socket) => logIn(frame, { ...socket, token: 'some-other-token-0123456789' }),
  'sends a challenge that is no nonce': (frame, socket) => socket.send({ type: 'auth_challenge', nonce: 'x\ny' }),
  'asks for proof after proof': (frame, socket) => socket.send({ type: 'auth_challenge', nonce: RELAY_NONCE }),
};

for (const [name, pretend] of Object.entries(IMPOSTORS)) {
  test(`a fake relay that ${name} learns no token and gets no command run`, async (t) => {
    const fake = await scriptedRelay(t, (frame, socket) => {
      socket.send(COMMAND);
      socket.send({ type: 'ping' });
      pretend(frame, socket);
      socket.send(COMMAND);
    });
    const page = await chromium.open(t);
    await page.evaluate(() => void wu.ai.action('count', { handler: () => (window.ran = true) }));
    const { state, code } = await firstError(page, fake.url, { token: fake.token });
    assert.deepEqual([state, code], ['failed', 'WU_MCP_RELAY_UNTRUSTED']);
    const [{ closed, frames, request }] = fake.sockets;
    assert.equal(await closed, 4401);
    assert.match(frames.map(({ type }) => type).join(), /^auth_hello(,auth_proof)?$/);
    assert.ok(!(request + JSON.stringify(frames)).includes(fake.token));
    assert.deepEqual(await page.evaluate(() => [window.ran, wu.mcp.isConnected()]), [undefined, false]);
  });
}

test('the proofs match the published vectors', async (t) => {
  const relay = await scriptedRelay(t, (frame, socket) => {
    const proof = '80921d02aca9269cda5ff0f4ffc3073b9746a8eaa9016d762f0abc790c3a0d3c';
    if (frame.type === 'auth_hello') socket.send({ type: 'auth_challenge', nonce: RELAY_NONCE });
    if (frame.type === 'auth_proof') socket.send({ type: 'auth_result', success: true, proof });
  });
  const page = await chromium.open(t);
  await page.evaluate(() => void (crypto.getRandomValues = (bytes) => bytes.fill(0x11)));
  await connect(page, { url: relay.url, token: 'example-token-0123456789' });
  const { proof, features } = relay.sockets[0].frames[1];
  assert.equal(proof, 'cb827d83fbe2a173720f8bd3149dec6275428611ee0da1119198ce23e1c0c159');
  assert.deepEqual(features, ['cancel', 'progress', 'ping', 'actions', 'agent', 'ask']);
});

test('a wrong token is reported with its cause, and the right one then works', async (t) => {
  const relay = await relayFor(t, { token: 'contraseña-🔑-0123456789' });
  const page = await chromium.open(t);
  await page.evaluate(
    () => void wu.on('wu:mcp:status', ({ data }) => (window.states = [...(window.states ?? []), data.state])),
  );
  const { state, code, message } = await firstError(page, relay.url, { token: 'some-other-token-0123456789' });
  assert.deepEqual([state, code], ['failed', 'WU_MCP_LOGIN_REFUSED']);
  assert.match(message, /token/);
  assert.doesNotMatch(message, /0123456789/);
  await connect(page, relay);
  assert.deepEqual(await page.evaluate(() => window.states), ['connecting', 'failed', 'connecting', 'connected']);
  const kept = await page.evaluate(() =>
    JSON.stringify([sessionStorage, localStorage, wu.store.get(), document.cookie]),
  );
  assert.doesNotMatch(kept, /0123456789/);
});

test('insecure mode works only where neither side has a token', async (t) => {
  const open = await relayFor(t, { token: '', env: { WU_MCP_INSECURE: '1' } });
  const guarded = await relayFor(t);
  const page = await chromium.open(t);
  assert.equal((await firstError(page, open.url, { token: guarded.token })).code, 'WU_MCP_LOGIN_REFUSED');
  assert.equal((await firstError(page, guarded.url, { insecure: true })).code, 'WU_MCP_LOGIN_REFUSED');
  await page.evaluate((url) => wu.mcp.connect(url, { insecure: true }), open.url);
  await untilConnected(page);
  assert.equal((await open.json('wu_status')).connected, true);
});

test('connect refuses what could not be safe, before it opens a socket', async (t) => {
  const page = await chromium.open(t);
  await page.evaluate(() => void (window.WebSocket = undefined));
  const token = 'example-token-0123456789';
  assert.equal(await rejectionOf(page), 'WU_MCP_TOKEN_REQUIRED');
  assert.equal(await rejectionOf(page, 'ws://localhost:1', { token: '' }), 'WU_MCP_TOKEN_REQUIRED');
  assert.equal(await rejectionOf(page, 'wss://shop.test', { insecure: true }), 'WU_MCP_TOKEN_REQUIRED');
  assert.equal(await rejectionOf(page, 'ws://localhost.shop.test', { token }), 'WU_MCP_INSECURE_URL');
  assert.equal(await rejectionOf(page, 'localhost:1', { token }), 'WU_MCP_INVALID_URL');

  await page.goto(chromium.site.url.replace('127.0.0.1', 'shop.test'));
  await page.evaluate(() => void (window.WebSocket = undefined));
  assert.equal(await rejectionOf(page, 'ws://localhost:1', { token }), 'WU_MCP_UNSUPPORTED');
});

test('a second page is told that there is no place, and displaces nobody', async (t) => {
  const first = await drive(t, chromium, '<h1>First</h1>', { profile: 'classic' });
  const { state, code } = await firstError(await chromium.open(t, '<h1>Second</h1>'), first.url, {
    token: first.token,
  });
  assert.deepEqual([state, code], ['connecting', 'WU_MCP_RELAY_FULL']);
  assert.match(await first.snapshot(), /First/);
});

test('reconnecting backs off from 100 ms to 2 s, starts over after a login, and ends with disconnect()', async (t) => {
  let isUp = false;
  const relay = await scriptedRelay(t, (frame, socket) => (isUp ? logIn(frame, socket) : socket.close(1001)));
  const page = await chromium.open(t);
  // The delays are recorded and skipped. The longer timer is the login's limit, 500 the poll of the page's address, and
  // an odd one the actions' rest. A proxy passes for the browser's own function, which the bridge takes as it loads.
  const recorder = `<script>window.delays = [];
    setTimeout = new Proxy(setTimeout, { apply: (real, _self, [run, delay]) =>
      real(run, delay < 10000 && delay % 100 === 0 && delay !== 500 && delays.push(delay) ? 0 : delay) })</script>`;
  await page.goto(chromium.publish(html('').replace('<script', `${recorder}$&`)));
  await page.evaluate(
    ([url, token]) => {
      wu.mcp.connect(url, { token });
      wu.mcp.connect('ws://127.0.0.1:1', { token });
    },
    [relay.url, relay.token],
  );
  await until(() => relay.sockets.length > 7);
  isUp = true;
  await untilConnected(page);
  assert.deepEqual(
    (await page.evaluate(() => window.delays.splice(0))).slice(0, 7),
    [100, 200, 400, 800, 1600, 2000, 2000],
  );

  const paths = relay.sockets.slice(0, 7).map(({ request }) => request.split(' ')[0]);
  assert.deepEqual([paths[4], new Set(paths).size], ['/', 3], 'a URL that keeps failing is varied');

  const count = relay.sockets.length;
  relay.sockets.at(-1).close(1009);
  await until(() => relay.sockets.length > count);
  await untilConnected(page);
  await page.evaluate(() => wu.mcp.disconnect());
  assert.equal(await relay.sockets.at(-1).closed, 1000);
  assert.deepEqual(await page.evaluate(() => window.delays), [100]);
});

test('a reload closes with 1001 and keeps the page id', async (t) => {
  const relay = await scriptedRelay(t);
  const page = await chromium.open(t);
  await page.goto(chromium.publish(app(relay)));
  await untilConnected(page);
  await page.reload();
  await untilConnected(page);
  const [first, second] = relay.sockets;
  assert.equal(await first.closed, 1001);
  assert.match(first.pageId, /^\w{1,8}$/);
  assert.equal(second.pageId, first.pageId);
});

test('the page checks for itself what the relay should have refused, and ignores junk', async (t) => {
  const relay = await scriptedRelay(t);
  const page = await chromium.open(t);
  await connect(page, relay, { writeStore: true, emitEvents: true, modifyDOM: true });
  const [socket] = relay.sockets;
  for (const junk of ['{', 'null', '[]', '{"id":7,"command":"status"}', '{"type":"new"}', '{"type":"cancel","id":"x"}'])
    socket.send(junk);
  const errorOf = async (command, params) => (await socket.ask(command, params)).result.error;

  for (const command of ['nothing', 'constructor'])
    assert.equal((await socket.ask(command)).error, `Unknown command: ${command}`);
  for (const event of ['wu:x', 'system:x', 'app:x']) assert.match(await errorOf('emit_event', { event }), /reserved/);
  for (const path of ['__proto__.x', 'a.constructor.prototype.x', 'a[0].__proto__', ' __proto__.x']) {
    assert.match(await errorOf('set_state', { path, value: 1 }), /cannot have the segment/);
  }
  assert.match(await errorOf('click', { selector: 7 }), /"selector" must be of type string/);
  assert.match(await errorOf('type', {}), /"selector" is required/);
  assert.deepEqual(await page.evaluate(() => [wu.store.get(), {}.x]), [{}, undefined]);
  const { permissions } = (await socket.ask('permissions')).result;
  assert.deepEqual([permissions.executeActions, permissions.writeStore, permissions.readDOM], [true, true, false]);
});
