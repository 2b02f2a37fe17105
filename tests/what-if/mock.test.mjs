import assert from 'node:assert/strict';
import { test } from 'node:test';
import { driveDevApp } from '../browser/dev-app.mjs';
import { drive, driveApp, useChromium } from '../browser/harness.mjs';
import { ALL_PERMISSIONS, untilConnected } from '../browser/page.mjs';

const chromium = useChromium({ '/api/teas': '["Assam"]', '/graphql': '{"data":"real"}' });
const BADGE = 'wu-mcp-badge button';
const LIST = `const list = document.querySelector('p');
  window.load = () => {
    list.textContent = 'Loading';
    fetch('/api/teas').then(async (response) => {
      list.textContent = response.ok ? (await response.json()).join() || 'No teas' : 'Could not load';
    });
  };
  load();
  const request = new XMLHttpRequest();
  request.open('GET', '/api/teas');
  request.onload = () => (window.byXhr = request.status);
  request.send();`;
const openList = (t) => driveApp(t, chromium, '<p></p><button onclick="load()">Again</button>', LIST);
const textAt = (page, ...request) => page.evaluate((request) => fetch(...request).then((one) => one.text()), request);
const step = (tool, args) => ({ tool: `wu_${tool}`, args });

test('a list is seen failing, empty and slow in one run, which leaves no mock behind', async (t) => {
  const { page, json, call } = await openList(t);
  const seenAs = (mock, text, settle) => [
    step('mock', { url: '/api/teas', ...mock }),
    step('goto', { history: 'reload', settle }),
    step('wait_for', { text }),
  ];
  const steps = [
    ...seenAs({ status: 500 }, 'Could not load'),
    ...seenAs({ body: [] }, 'No teas'),
    ...seenAs({ delay: 100_000 }, 'Loading', 100),
    step('mock', { clear: true }),
  ];
  const result = await json('wu_run', { steps });
  assert.equal(result.ran, 10);
  assert.deepEqual(result.steps[3].ended, [{ url: '/api/teas', status: 500, hits: 2 }]);
  assert.deepEqual(result.steps[9].mocks, []);
  assert.equal(await page.locator(BADGE).count(), 0);
  assert.match((await json('wu_goto', { history: 'reload' })).changes.dom, /Assam/);

  const failing = [
    steps[0],
    step('wait_for', { text: 'Never', timeout: 0 }),
    step('click', { text: 'Again' }),
    steps[9],
  ];
  const { ran, failed, mocksCleared } = JSON.parse((await call('wu_run', { steps: failing })).content[0].text);
  assert.deepEqual([ran, failed, mocksCleared], [2, 2, true]);
  assert.deepEqual((await json('wu_mock')).mocks, []);
});

test("a mock holds from a new document's first request, and results mark it", async (t) => {
  const { page, json } = await openList(t);
  await json('wu_mock', { url: '**/teas', status: 503 });
  chromium.site.requests.length = 0;
  await page.reload();
  await page.waitForFunction(() => window.byXhr === 503);
  await untilConnected(page);
  assert.ok(!chromium.site.requests.includes('/api/teas'));
  const [request] = (await json('wu_click', { text: 'Again' })).changes.requests;
  assert.deepEqual([request.status, request.mocked], [503, true]);
  assert.deepEqual(
    (await json('wu_network')).requests.map(({ mocked }) => mocked),
    [true, true, true],
  );
  assert.deepEqual(await page.evaluate(() => Object.keys(sessionStorage).filter((key) => key.includes('mocks'))), []);

  await json('wu_mock', { url: '**/teas', delay: 50 });
  const { changes } = await json('wu_click', { text: 'Again' });
  assert.match(changes.dom, /Assam/);
  assert.deepEqual([changes.requests[0].mocked, changes.requests[0].delayedOnly], [true, true]);
  await page.reload();
  await page.waitForFunction(() => window.byXhr === 200);
});

test('a rule goes by its method, its operation and its times, and says when it has had no hit', async (t) => {
  const { page, json } = await drive(t, chromium, '');
  await json('wu_mock', { url: '/graphql', operation: 'Teas', body: 'teas' });
  await json('wu_mock', { url: '/api/teas', method: ' post', body: 'lasting' });
  await json('wu_mock', { url: '/api/teas', method: 'POST', body: 'once', times: 1 });
  await json('wu_mock', { url: '/api/coffees', fail: true });
  const post = (body) => ({ method: 'POST', body: JSON.stringify(body) });
  const texts = [];
  for (const request of [
    ['/graphql', post({ query: 'query Teas { a }' })],
    ['/graphql', post({ query: 'query TeaSets { a }' })],
    ['/graphql?operationName=Teas'],
    ['/api/teas'],
    ['/api/teas', post({})],
    ['/api/teas', post({})],
  ])
    texts.push(await textAt(page, ...request));
  assert.deepEqual(texts, ['teas', '{"data":"real"}', 'teas', '["Assam"]', 'once', 'lasting']);
  const inRequest = (init) => fetch(new Request('/graphql', init)).then((one) => one.text());
  assert.equal(await page.evaluate(inRequest, post({ operationName: 'Teas' })), 'teas');
  assert.equal(await page.evaluate(inRequest, post({ operationName: 'Other' })), '{"data":"real"}');
  const { mocks, note } = await json('wu_mock');
  assert.deepEqual(
    mocks.map(({ hits }) => hits),
    [0, 1, 3],
  );
  assert.match(note, /0 hits has matched no request/);
  assert.equal((await json('wu_mock', { clear: true, url: '/graphql' })).mocks.length, 2);
});

test('a bad mock is refused with its cause, and changes no rule', async (t) => {
  const { json, refusal } = await drive(t, chromium, '');
  const { mocks } = await json('wu_mock', { url: '/a', status: 500 });
  for (const [args, cause] of [
    [{ url: '/a/{id}', status: 500 }, /braces/],
    [{ url: '/a', status: 99 }, /200 to 599/],
    [{ url: '/a', status: 204, body: 'x' }, /has no body/],
    [{ url: '/a', headers: { 'a b': 'c' } }, /header .*a b.* is not valid/],
    [{ url: '/a', headers: { a: 'b\r\nc: d' } }, /is not valid/],
    [{ url: '/a', headers: { 'Set-Cookie': 'a=b' } }, /wu_storage/],
    [{ url: '/a', status: 302, headers: { location: '/b' } }, /redirect/],
    [{ url: '/a', body: 'x'.repeat(1_000_001) }, /limit is 1000000/],
    [{ url: '/a', fail: true, status: 500 }, /Give .*fail.* or those/],
    [{ url: '/a' }, /Say what the mock does/],
    [{ status: 500 }, /needs .*url/],
    [{ clear: true, status: 500 }, /goes alone/],
    [{ clear: true, url: '/b' }, /No mock has/],
  ])
    assert.match(await refusal('wu_mock', args), cause);
  assert.deepEqual((await json('wu_mock')).mocks, mocks);
  for (let count = 1; count < 50; count++) await json('wu_mock', { url: `/${count}`, status: 500 });
  assert.match(await refusal('wu_mock', { url: '/more', status: 500 }), /at most 50/);
});

test('the badge is out of the way of an agent, and the person ends the mocks by it', async (t) => {
  const under = '<button style="position:fixed;bottom:8px;left:48%" onclick="this.append(1)">Under</button>';
  const { page, json, snapshot } = await drive(t, chromium, under);
  const [outline, picture] = [await snapshot(), await json('wu_inspect', { selector: 'button' })];
  await json('wu_mock', { url: '/api/teas', body: 'mocked' });
  assert.match(await page.textContent(BADGE), /1 mock/);
  assert.equal(await snapshot(), outline);
  assert.deepEqual(await json('wu_inspect', { selector: 'button' }), picture);
  assert.deepEqual((await json('wu_check', { only: 'layout', selector: 'body > button' })).problems, []);
  assert.match((await json('wu_click', { text: 'Under' })).changes.dom, /Under1/);
  await page.locator(BADGE).dispatchEvent('click');
  assert.equal(await textAt(page, '/api/teas'), 'mocked');
  await page.click(BADGE);
  assert.equal(await textAt(page, '/api/teas'), '["Assam"]');
  assert.equal((await json('wu_status')).meanwhile.mocksEnded, 'The person ended them');
  assert.equal((await json('wu_status')).meanwhile, undefined);
});

test('mocks end with the flag, with the connection, and after ten minutes with no call', async (t) => {
  const { page, json, refusal } = await openList(t);
  const isMocked = async () => (await textAt(page, '/api/teas')) === '[]' || (await page.locator(BADGE).count()) > 0;
  const mock = () => json('wu_mock', { url: '/api/teas', body: [] });
  await mock();
  await page.evaluate(() => wu.ai.permissions.configure({ mockNetwork: false }));
  assert.equal(await isMocked(), false);
  assert.match(await refusal('wu_mock'), /Permission denied: mockNetwork/);
  await page.evaluate((permissions) => wu.ai.permissions.configure(permissions), ALL_PERMISSIONS);

  await mock();
  // As if the tab had been elsewhere for that long.
  await page.evaluate(() =>
    addEventListener('pagehide', () => {
      const carried = JSON.parse(sessionStorage['wu-mcp:mocks']);
      sessionStorage['wu-mcp:mocks'] = JSON.stringify({ ...carried, usedAt: carried.usedAt - 600_000 });
    }),
  );
  await page.reload();
  await untilConnected(page);
  assert.equal(await isMocked(), false);
  assert.match((await json('wu_snapshot')).meanwhile.mocksEnded, /expired/);

  await mock();
  assert.equal(await isMocked(), true);
  await page.evaluate(() => wu.mcp.disconnect());
  assert.equal(await isMocked(), false);
});

test("a mock of everything leaves the bridge's requests and the dev server's alone", async (t) => {
  const files = {
    'src/main.js': 'import "./a.css"; document.querySelector("#app").textContent = "Tea";',
    'src/a.css': '#app { width: 100px }',
  };
  const { page, json, server } = await driveDevApp(t, chromium, files);
  await json('wu_mock', { url: '**', status: 500 });
  await json('wu_goto', { history: 'reload' });
  server.save('src/a.css', '#app { width: 240px }');
  assert.equal((await json('wu_wait_for', { edit: 'src/a.css' })).edit, 'updated');
  assert.equal((await json('wu_inspect', { selector: '#app' })).rules[0].source, 'src/a.css:1');
  await textAt(page, '/_next/static/webpack/a.hot-update.json');
  await textAt(page, '/', { headers: { 'Next-HMR-Refresh': '1' } });
  assert.equal((await json('wu_mock')).mocks[0].hits, 0);
});
