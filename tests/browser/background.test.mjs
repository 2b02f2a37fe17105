// Playwright keeps every tab visible and focused, and turns the back/forward cache off. These tests need the opposite.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchThrottlingChromium } from '../support/browsers.mjs';
import { until } from '../support/wait.mjs';
import { relayFor, usePuppeteer } from './harness.mjs';
import { app, untilConnected } from './page.mjs';

const routes = {
  '/elsewhere': '<p>Elsewhere',
  '/dot.svg': (_, response) =>
    response.writeHead(200, { 'content-type': 'image/svg+xml' }).end('<svg xmlns="http://www.w3.org/2000/svg"/>'),
};
const open = usePuppeteer(launchThrottlingChromium, routes);

test('a hidden tab is typed into, clicked, waited on and photographed', async (t) => {
  const { json, ...relay } = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
  const script =
    "window.events = []; for (const type of ['focusin', 'change', 'focusout']) addEventListener(type, ({ target }) => events.push(`${type} ${target.localName}`));";
  const page = await open(
    t,
    app(
      relay,
      script,
      `<img src="/dot.svg"><input><button onclick="fetch('/').then(() => this.after('Sent'))">Send</button>`,
    ),
  );
  await untilConnected(page);
  await open(t, '<p>In front');
  await until(() => page.evaluate(() => document.hidden && !document.hasFocus()));

  assert.equal((await json('wu_type', { selector: 'input', text: 'unseen' })).currentValue, 'unseen');
  await Promise.all([json('wu_wait_for', { text: 'Sent', timeout: 25_000 }), json('wu_click', { text: 'Send' })]);
  assert.deepEqual(await page.evaluate(() => window.events), [
    'focusin input',
    'change input',
    'focusout input',
    'focusin button',
  ]);
  assert.equal((await json('wu_screenshot')).width, 800);
  assert.equal(await page.evaluate(() => document.hidden), true);
});

test('in a hidden tab too, a combobox whose list is open gets its change event when it is left', async (t) => {
  const { json, ...relay } = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
  const body =
    '<input role="combobox" aria-expanded="true" onchange="this.after(`Chose ${value}`)"><button>Next</button>';
  const page = await open(t, app(relay, '', body));
  await untilConnected(page);
  await open(t, '<p>In front');
  await until(() => page.evaluate(() => document.hidden && !document.hasFocus()));
  assert.doesNotMatch((await json('wu_type', { selector: 'input', text: 'an' })).changes.dom, /Chose/);
  assert.equal((await json('wu_click', { text: 'Next' })).changes.dom, '+ "Chose an"');
});

test('a failed wait and a blank snapshot say when the tab is hidden', async (t) => {
  const { json, refusal, ...relay } = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
  const page = await open(t, app(relay));
  await untilConnected(page);
  const answers = async () => [
    JSON.parse(await refusal('wu_wait_for', { text: 'Ready', timeout: 0 })),
    await json('wu_snapshot'),
  ];
  for (const { hidden } of await answers()) assert.equal(hidden, undefined);
  await open(t, '<p>In front');
  await until(() => page.evaluate(() => document.hidden));
  for (const { hidden, note } of await answers()) assert.deepEqual([hidden, /hidden.*frames/.test(note)], [true, true]);
});

test('calls wait for a page that is in the back/forward cache, and it answers on its return', async (t) => {
  const relay = await relayFor(t, { env: { WU_MCP_RELOAD_GRACE: '25000' } });
  const page = await open(t, app(relay, "onpageshow = ({ persisted }) => wu.store.set('restored', persisted)"));
  await untilConnected(page);
  await page.goto(`${page.url()}elsewhere`);
  await until(async () => !(await relay.hasPage()));
  const [{ value }] = await Promise.all([relay.json('wu_get_state', { path: 'restored' }), page.goBack()]);
  assert.equal(value, true);
});
