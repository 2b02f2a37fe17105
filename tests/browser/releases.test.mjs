// Each release's page and relay, each with the other side as it is now.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, relayFor, useChromium } from './harness.mjs';
import { ALL_PERMISSIONS, app, untilConnected } from './page.mjs';

const chromium = useChromium();
const AGENT = { env: { WU_MCP_PROFILE: 'agent' } };

async function openPage(t, relay, folder) {
  const page = await chromium.open(t);
  await page.goto(
    chromium.publish(
      app(relay, '', '<input><button onclick="this.append(`!`)">Go</button>').replace('/bridge/', folder),
    ),
  );
  await untilConnected(page);
  return page;
}

async function worksAsReleased({ json }) {
  assert.deepEqual(await json('wu_click', { text: 'Go' }), { clicked: 'button', text: 'Go' });
  assert.deepEqual(await json('wu_type', { selector: 'input', text: 'a' }), {
    selector: 'input',
    typed: 'a',
    currentValue: 'a',
    submitted: false,
  });
  assert.equal((await json('wu_wait_for', { text: 'Go!' })).met, true);
  assert.match((await json('wu_snapshot', { interactive: true })).snapshot, /button "Go!"/);
}

test('the released relay drives the new page as it drove its own', async (t) => {
  const relay = await relayFor(t, { binary: 'released', ...AGENT });
  await openPage(t, relay, '/bridge/');
  await worksAsReleased(relay);
});

for (const holder of [undefined, 'released']) {
  const via = holder ? 'through a released holder' : 'directly';
  const startRelays = async (t) => {
    const first = await relayFor(t, { binary: holder, ...AGENT });
    return holder ? relayFor(t, { port: first.port, token: first.token, ...AGENT }) : first;
  };

  test(`the new relay drives the released page ${via}, and runs nothing that the page would misread`, async (t) => {
    const relay = await startRelays(t);
    const page = await openPage(t, relay, '/released/');
    await relay.waitForPage();
    await worksAsReleased(relay);
    for (const args of [{ dialog: 'dismiss' }, { button: 'right' }])
      assert.match(await relay.refusal('wu_click', { text: 'Go!', ...args }), /does not support/);
    assert.equal(await page.textContent('button'), 'Go!');
  });

  test(`the new relay gets changes from the new page ${via}`, async (t) => {
    const relay = await startRelays(t);
    await openPage(t, relay, '/bridge/');
    await relay.waitForPage();
    for (const args of [{}, { settle: 500 }])
      assert.match((await relay.json('wu_click', { selector: 'button', ...args })).changes.dom, /~ button "Go!/);
  });
}

test('a released relay joins a new holder', async (t) => {
  const { port, token, ...holder } = await relayFor(t, AGENT);
  const peer = await relayFor(t, { binary: 'released', port, token, ...AGENT });
  await openPage(t, { ...holder, token }, '/bridge/');
  await peer.waitForPage();
  await worksAsReleased(peer);
});

test('in the classic profile, refusals read as in the first release, with the remedy beside them', async (t) => {
  const action = (name, params) => ['wu_execute_action', { action: name, params }];
  const whileAllowed = [
    ...['pay', 'fail', 'ask', 'absent', 'sum'].map((name) => action(name)),
    action('sum', { a: 'one' }),
    ...['#absent', ':disabled', 'ref=e99'].map((selector) => ['wu_click', { selector }]),
    ['wu_type', { selector: 'button', text: 'a' }],
    ['wu_mount_app', { appName: 'absent' }],
  ];
  const whileDenied = [
    action('sum'),
    ...['wu_get_state', 'wu_list_events', 'wu_console', 'wu_network', 'wu_snapshot', 'wu_screenshot'].map((name) => [
      name,
    ]),
    ['wu_set_state', { path: 'a', value: 1 }],
    ['wu_emit_event', { event: 'a' }],
    ['wu_navigate', { route: '/a' }],
    ['wu_click', { text: 'Go' }],
    ['wu_type', { selector: 'input', text: 'a' }],
    ...['wu_mount_app', 'wu_unmount_app'].map((name) => [name, { appName: 'a' }]),
  ];
  async function refusalsOf(binary, folder) {
    const relay = await relayFor(t, { binary });
    const page = await openPage(t, relay, folder);
    await page.evaluate(() => {
      document.body.insertAdjacentHTML('beforeend', '<button disabled>Off</button>');
      wu.ai.permissions.configure({ network: false });
      wu.ai.action('pay', { permissions: ['network'], handler() {} });
      wu.ai.action('fail', { handler: () => Promise.reject(new Error('Out of stock')) });
      wu.ai.action('ask', { confirm: true, handler() {} });
      wu.ai.action('sum', { parameters: { a: { type: 'number', required: true } }, handler() {} });
      wu.on('ai:tool:confirm', ({ data }) => wu.ai.rejectTool(data.callId));
    });
    const answersTo = (calls) =>
      Promise.all(
        calls.map(async (call) => {
          const { isError, content } = await relay.call(...call);
          return { isError, ...JSON.parse(content[0].text) };
        }),
      );
    const first = await answersTo(whileAllowed);
    const allOff = Object.fromEntries(Object.keys(ALL_PERMISSIONS).map((flag) => [flag, false]));
    await page.evaluate((flags) => wu.ai.permissions.configure(flags), allOff);
    return [...first, ...(await answersTo(whileDenied))];
  }
  const [released, now] = [await refusalsOf('released', '/released/'), await refusalsOf(undefined, '/bridge/')];
  assert.equal(released[0].reason, 'Permission denied: network');
  now.forEach(({ remedy, ...rest }, at) => {
    assert.deepEqual(rest, released[at]);
    const [, flag] = /^Permission denied: (\w+)$/.exec(rest.reason ?? rest.error) ?? [];
    assert.equal(/^Set permissions: { (\w+): true }/.exec(remedy)?.[1], flag);
  });
});

test('a note in the classic profile names no tool of the other', async (t) => {
  const { json } = await drive(t, chromium, '<select><option>a</select>', { profile: 'classic' });
  assert.equal((await json('wu_click', { selector: 'select' })).note, 'Only a real click opens a select');
});

const SECOND = 'released-2';
const PAIRS = [
  [SECOND, SECOND, '/bridge/'],
  [SECOND, undefined, '/bridge/'],
  [undefined, SECOND, '/bridge/'],
  [undefined, undefined, `/${SECOND}/`],
  [SECOND, undefined, `/${SECOND}/`],
];
for (const [holder, peer, folder] of PAIRS) {
  test(`a ${peer ?? 'new'} relay behind a ${holder ?? 'new'} holder gets changes from the page of ${folder}`, async (t) => {
    const first = await relayFor(t, { binary: holder, ...AGENT });
    const relay = await relayFor(t, { binary: peer, port: first.port, token: first.token, ...AGENT });
    const page = await openPage(t, relay, folder);
    await relay.waitForPage();
    assert.match((await relay.json('wu_click', { text: 'Go' })).changes.dom, /~ button "Go!"/);
    await page.evaluate(() => console.error('Late'));
    const isNewPage = folder === '/bridge/';
    assert.deepEqual((await relay.json('wu_status')).meanwhile, isNewPage ? { errors: ['Late'] } : undefined);
    if (!isNewPage) assert.match(await relay.refusal('wu_click', { text: 'Go!', hold: 5 }), /too old for.*hold/);
  });
}
