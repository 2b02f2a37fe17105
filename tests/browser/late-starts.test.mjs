// A page that a dialog has held starts nothing whose caller gave up meanwhile.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { drive, relayFor, useChromium } from './harness.mjs';

const chromium = useChromium();
const SHOP = '<button onclick="orders.push(`click`)">Order</button>';

async function shop(t, options) {
  const session = await drive(t, chromium, SHOP, options);
  await session.page.evaluate(() => {
    window.orders = [];
    wu.on('order', () => window.orders.push('event'));
    wu.ai.action('order', { handler: () => window.orders.push('action') });
    wu.ai.action('guarded', { confirm: true, handler: () => window.orders.push('guarded') });
    wu.ai.action('orders', { handler: () => window.orders });
  });
  await session.json('wu_snapshot');
  const orders = async () => (await session.json('wu_execute_action', { action: 'orders' })).result;
  return { ...session, orders };
}

async function hold(page) {
  const opening = once(page, 'dialog');
  await page.evaluate(() => void setTimeout(() => alert('Wait')));
  return (await opening)[0];
}

/** Resolves once the relay has sent the call, and has read its cancel. */
async function cancel({ call, hasPage, log }, name, args) {
  const sent = () => log().split('Sent ').length;
  const [caller, before] = [new AbortController(), sent()];
  const calling = call(name, args, { signal: caller.signal });
  await until(() => sent() > before);
  caller.abort();
  await assert.rejects(calling);
  await hasPage();
}

const ORDERS = [
  ['wu_execute_action', { action: 'order' }],
  ['wu_click', { text: 'Order' }],
  ['wu_emit_event', { event: 'order' }],
];

for (const binary of ['wu-mcp-server', 'wu-mcp-server-smol', 'released']) {
  test(`${binary}: calls that were cancelled under an alert do not run, and one that still waits does`, async (t) => {
    const session = await shop(t, { binary, env: { WU_MCP_LOG: 'debug' } });
    const dialog = await hold(session.page);
    for (const order of ORDERS) await cancel(session, ...order);
    const wanted = session.json('wu_execute_action', { action: 'order' });
    await session.hasPage();
    await dialog.accept();
    await wanted;
    assert.deepEqual(await session.orders(), ['action']);
  });
}

test('retries that timed out under an alert place no order, directly or through a peer', async (t) => {
  const { page, port, token, orders } = await shop(t);
  const hasty = await relayFor(t, { port, token, env: { WU_MCP_TIMEOUT: '200' } });
  await hasty.waitForPage();
  const dialog = await hold(page);
  for (const order of [...ORDERS, ORDERS[0]]) assert.match(await hasty.refusal(...order), /timed out|not sent/);
  await dialog.accept();
  await until(() => orders().catch(() => false));
  assert.deepEqual(await orders(), []);
});

test("consent in the app's own confirm(), after the caller has given up, starts nothing", async (t) => {
  const { page, call, hasPage, orders } = await shop(t);
  await page.evaluate(() =>
    wu.on('ai:tool:confirm', ({ data }) => confirm('Order?') && wu.ai.confirmTool(data.callId)),
  );
  const [opening, caller] = [once(page, 'dialog'), new AbortController()];
  const calling = call('wu_execute_action', { action: 'guarded' }, { signal: caller.signal });
  const [dialog] = await opening;
  caller.abort();
  await assert.rejects(calling);
  await hasPage();
  await dialog.accept();
  assert.deepEqual(await orders(), []);
});

test('an act that was waiting for its target does not start after its cancel', async (t) => {
  const session = await shop(t, { env: { WU_MCP_LOG: 'debug' } });
  const { page, call, hasPage, orders } = session;
  await page.evaluate(() => (document.querySelector('button').disabled = true));
  const [opening, caller] = [once(page, 'dialog'), new AbortController()];
  const calling = call('wu_click', { text: 'Order' }, { signal: caller.signal });
  await session.json('wu_status');
  await page.evaluate(() => void setTimeout(() => (document.querySelector('button').disabled = !!alert('Wait'))));
  const [dialog] = await opening;
  caller.abort();
  await assert.rejects(calling);
  await hasPage();
  await dialog.accept();
  await session.json('wu_hover', { selector: 'button' });
  assert.deepEqual(await orders(), []);
});
