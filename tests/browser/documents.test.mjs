import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { driveApp, slowly, useChromium, isWebKit } from './harness.mjs';
import { app } from './page.mjs';
import { hasty, LEAVING_ACTS } from './pages/hasty.mjs';

const routes = {
  '/data': slowly(200, 'Three orders'),
  '/outside': '<p>No bridge here',
  '/hang': () => {},
};
const chromium = useChromium(routes);
const PATIENT = { settle: 30_000 };
const LOADS_DATA = "fetch('/data').then((response) => response.text()).then((text) => document.body.append(text))";

test('an act that loads a new document answers from there, once that has settled, and runs once', async (t) => {
  const count = 'sessionStorage.runs = Number(sessionStorage.runs ?? 0) + 1';
  const session = await driveApp(
    t,
    chromium,
    `<a href="/next" onclick="${count}">Link</a><form action="/next" onsubmit="${count}"><input name="q"></form>
    <button onclick="${count}; fetch('/data').then(() => location.assign('/hop'))">Later</button>`,
  );
  const { page, json } = session;
  routes['/next'] = app(session, LOADS_DATA, '<h1>Orders</h1>');
  routes['/hop'] = app(session, "setTimeout(() => location.replace('/next'), 30)");
  const start = page.url();
  const acts = [
    ['wu_click', { text: 'Link' }],
    ['wu_type', { selector: 'input', text: 'tea', submit: true }],
    ['wu_click', { text: 'Later' }],
  ];
  for (let round = 0; round < 12; round++) {
    const [tool, args] = acts[round % acts.length];
    const { changes, settled } = await json(tool, { ...args, ...PATIENT });
    assert.match(changes.url, /\/next(\?q=tea)?$/);
    assert.deepEqual([changes.dom, settled], ['+ heading "Orders" [level=1]\n+ "Three orders"', undefined]);
    assert.equal(await page.evaluate(() => Number(sessionStorage.runs)), round + 1);
    await page.goto(start);
  }
});

test('an act whose last event loads a document is complete, however soon that document comes', async (t) => {
  const session = await driveApp(t, chromium, hasty('/next'));
  routes['/next'] = app(session, '', '<h1>Orders</h1>');
  const start = session.page.url();
  for (const [tool, args, expected] of LEAVING_ACTS) {
    const result = await session.json(tool, { ...args, ...PATIENT });
    assert.deepEqual({ ...result, ...expected }, result);
    assert.match(result.changes.url, /\/next/);
    await session.page.goto(start);
  }
});

test('a document that does not come, or has no bridge, is no error and no success', async (t) => {
  const { json } = await driveApp(t, chromium, '<a href="/hang">Slow</a><a href="/outside">Away</a>', '', {
    env: { WU_MCP_RELOAD_GRACE: '500' },
  });
  const slow = await json('wu_click', { text: 'Slow', settle: 300 });
  assert.deepEqual([slow.clicked, slow.settled, slow.changes], ['a', false, {}]);
  assert.match(slow.pending[0], isWebKit ? /new document is loading/ : /new document.*\/hang.* is loading/);
  const away = await json('wu_click', { text: 'Away', ...PATIENT });
  assert.match(away.pending[0], isWebKit ? /new document has not connected/ : /\/outside.* has not connected/);
});

test('a wait goes on across a navigation, and a snapshot gives the URL', async (t) => {
  const session = await driveApp(t, chromium, '<p>Before', '', { env: { WU_MCP_LOG: 'debug' } });
  const waiting = session.json('wu_wait_for', { text: 'After', timeout: 30_000 });
  await until(() => session.log().includes('wait_for'));
  const next = chromium.publish(app(session, '', '<p>After'));
  await session.page.goto(next);
  assert.equal((await waiting).met, true);
  assert.equal((await session.json('wu_snapshot')).url, next);
});

test('what an act did in the old document is counted, also where there is too much to carry over', async (t) => {
  const flood = `for (let n = 0; n < 150; n++) navigator.sendBeacon('/outside?' + n);
    for (let n = 0; n < 30; n++) console.error('Fault ' + n); location.assign('/next')`;
  const session = await driveApp(t, chromium, `<button onclick="${flood}">Go</button>`);
  routes['/next'] = app(session, '', '<h1>Next</h1>');
  const { changes } = await session.json('wu_click', { text: 'Go', ...PATIENT });
  assert.match(changes.url, /next$/);
  const count = (key) => changes[key].length + (changes.omitted[key] ?? 0);
  assert.deepEqual([count('requests'), count('errors')], [150, 30]);
});
