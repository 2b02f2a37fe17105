import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/wait.mjs';
import { drive, relayFor, useChromium } from './harness.mjs';
import { app, untilConnected } from './page.mjs';

const routes = {};
const chromium = useChromium(routes);
const ROUNDS = 20;

test('under steady calls, with the holder killed and the page reloaded 20 times each, no action runs twice', async (t) => {
  let holder = await relayFor(t);
  const { port, token } = holder;
  const page = await chromium.open(t);
  // The tab's storage counts the runs, since it is written at once and outlasts a reload.
  const script = `wu.ai.action('count', { async handler({ id }) {
    sessionStorage[id] = Number(sessionStorage[id] ?? 0) + 1;
    await new Promise((resolve) => setTimeout(resolve, 10));
    return id;
  } });`;
  await page.goto(chromium.publish(app(holder, script)));
  await untilConnected(page);

  const outcomes = new Map();
  const strayAnswers = [];
  let calls = 0;
  let isOver = false;
  t.after(() => (isOver = true));

  /** Keeps three calls in flight through `relay` until it is about to be killed, or the test is over. */
  function callSteadily(relay) {
    // The official client reports here an answer to a request that is not open, such as a second one.
    relay.client.onerror = (error) => relay.isDoomed || strayAnswers.push(error.message);
    relay.successes = 0;
    const loop = async () => {
      while (!isOver && !relay.isDoomed) {
        const id = `call-${calls++}`;
        const result = await relay.call('wu_execute_action', { action: 'count', params: { id } }).catch((error) => {
          if (!relay.isDoomed) strayAnswers.push(`${id} got no answer: ${error.message}`);
        });
        outcomes.set(id, result);
        if (result?.isError) await sleep(20);
        else relay.successes++;
      }
    };
    return Promise.all([loop(), loop(), loop()]);
  }
  const makesHeadway = (relay) => {
    const target = relay.successes + 4;
    return until(() => relay.successes >= target, 'calls to succeed again');
  };

  // With one peer at a time, the next holder is known. Each process is a peer when its holder dies, then dies itself.
  const loops = [callSteadily(holder)];
  for (let round = 0; round < ROUNDS; round++) {
    const peer = await relayFor(t, { port, token, binary: round % 2 ? 'wu-mcp-server' : 'wu-mcp-server-smol' });
    loops.push(callSteadily(peer));
    await makesHeadway(peer);
    await page.reload();
    await Promise.all([makesHeadway(peer), makesHeadway(holder)]);
    holder.isDoomed = true;
    process.kill(holder.pid, 'SIGKILL');
    await makesHeadway(peer);
    holder = peer;
  }
  isOver = true;
  await Promise.all(loops);

  const runs = await page.evaluate(() => ({ ...sessionStorage }));
  assert.deepEqual(strayAnswers, []);
  assert.equal(outcomes.size, calls);
  let interrupted = 0;
  for (const [id, result] of outcomes) {
    const count = Number(runs[id] ?? 0);
    assert.ok(count <= 1, `${id} ran ${count} times`);
    if (!result) continue;
    const { text } = result.content[0];
    if (!result.isError)
      assert.deepEqual([JSON.parse(text), count], [{ action: 'count', success: true, result: id }, 1]);
    else if (/may have run/.test(text)) interrupted++;
    else assert.equal(count, 0, `${id} ran, and its caller was told: ${text}`);
  }
  assert.ok(interrupted > 0, 'no call was ever caught in flight');
  const refused = [...outcomes.values()].filter((result) => result?.isError).length - interrupted;
  t.diagnostic(`${calls} calls, ${interrupted} interrupted in flight, ${refused} refused unsent`);
});

test('a call that waits through a reload finds an action, and a permission, that the app sets up after connecting', async (t) => {
  const relay = await relayFor(t, { env: { WU_MCP_RELOAD_GRACE: '30000' } });
  const page = await chromium.open(t);
  let held;
  routes['/late.js'] = (request, response) => (held = response);
  await page.goto(chromium.publish(app(relay)));
  await untilConnected(page);
  await page.goto('about:blank');
  await until(async () => !(await relay.hasPage()));

  const calls = Promise.all([
    relay.json('wu_execute_action', { action: 'late' }),
    relay.json('wu_get_state', { path: 'ready' }),
  ]);
  const next =
    app(relay, 'wu.ai.permissions.configure({ readStore: false })') + '<script type="module" src="/late.js"></script>';
  await page.goto(chromium.publish(next), { waitUntil: 'commit' });
  await untilConnected(page);
  (await until(() => held)).writeHead(200, { 'content-type': 'text/javascript' }).end(`
    wu.ai.permissions.configure({ readStore: true });
    wu.store.set('ready', true);
    setTimeout(() => wu.ai.action('late', { handler: () => 'ran' }), 200);`);
  assert.deepEqual(await calls, [
    { action: 'late', success: true, result: 'ran' },
    { path: 'ready', value: true },
  ]);
  assert.match((await relay.json('wu_execute_action', { action: 'never' })).reason, /not registered/);
});

test('a tab that shows a dialog has new calls refused unsent, and recovers', async (t) => {
  const { page, call, json } = await drive(t, chromium, '<button onclick="alert(1)">Ask</button>', {
    profile: 'classic',
    env: { WU_MCP_TIMEOUT: '120000' },
  });
  await page.evaluate(() => {
    window.ran = [];
    wu.ai.action('mark', { handler: ({ n }) => window.ran.push(n) });
  });
  const shown = page.waitForEvent('dialog');
  const clicking = json('wu_click', { text: 'Ask' });
  const dialog = await shown;

  // Calls made before the relay has noticed are sent, and wait. The first to come back is a refusal.
  const probes = [];
  let refused;
  while (!refused) {
    const n = probes.length;
    assert.ok(n < 100, 'no call was refused');
    probes.push(
      call('wu_execute_action', { action: 'mark', params: { n } }).then((result) => (refused ??= { n, ...result })),
    );
    await Promise.race([probes[n], sleep(500)]);
  }
  assert.equal(refused.isError, true);
  assert.match(refused.content[0].text, /paused|frozen|dialog/);

  await dialog.accept();
  assert.equal((await clicking).clicked, 'button');
  await Promise.all(probes);
  assert.equal((await json('wu_execute_action', { action: 'mark', params: { n: -1 } })).success, true);
  assert.ok(!(await page.evaluate(() => window.ran)).includes(refused.n));
});
