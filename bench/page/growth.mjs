// Costs that must not grow with the page, or with what the app logs and stores.

import assert from 'node:assert/strict';
import { until } from '../../tests/support/wait.mjs';
import { figure, median, printTable, setStage, timed } from './stage.mjs';

const ROUNDS = 5;
const SIZES = [20, 2000, 10_000, 20_000];
const WAIT = 5000;

const stage = await setStage();
const { page, relay } = stage;
const { devtools } = page;
await devtools.send('Performance.enable');

async function busyTime() {
  const { metrics } = await devtools.send('Performance.getMetrics');
  return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
}

async function medianOf(work) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await timed(work));
  return `${figure(median(times))} ms`;
}

async function reportProgress(message) {
  await page.evaluate((message) => {
    wu.ai.action('steps', {
      handler: (_, { progress }) => Array.from({ length: 2000 }, (_, at) => progress(at, 2000, message)).length,
    });
  }, message);
  return medianOf(() => relay.json('wu_execute_action', { action: 'steps' }));
}

const BY_SIZE = {
  'Click by selector': () => medianOf(() => relay.json('wu_click', { selector: '#order-3 button' })),
  'Click by text': () => medianOf(() => relay.json('wu_click', { text: 'Select order 7' })),
  'Type 20 characters': () =>
    medianOf(() => relay.json('wu_type', { selector: '#name', text: 'x'.repeat(20), clear: true })),
  Snapshot: () => medianOf(async () => assert.match((await relay.call('wu_snapshot')).content[0].text, /Customer 7/)),
  async 'Screenshot at the end of the table'() {
    await page.evaluate(() => scrollTo(0, 1e9));
    return medianOf(async () => assert.ok(!(await relay.call('wu_screenshot')).isError));
  },
  async 'Share of the main thread in a wait for absent text'() {
    const before = await busyTime();
    const time = await timed(() => relay.refusal('wu_wait_for', { text: 'Nowhere', timeout: WAIT }));
    return `${figure((((await busyTime()) - before) / time) * 100)}%`;
  },
  '2,000 progress reports with a message': () => reportProgress('A step'),
  'The same without': () => reportProgress(),
};

const stallOf = (make, use) =>
  page.evaluate(`{
    const value = (${make})();
    const times = Array.from({ length: 11 }, () => {
      const started = performance.now();
      (${use})(value);
      return performance.now() - started;
    });
    times.sort((a, b) => a - b)[5].toFixed(1) + ' ms';
  }`);

async function register(count) {
  const time = await timed(async () => {
    await page.evaluate(async (count) => {
      for (let at = 1; at <= count; at++) await wu.ai.action(`of${count}_${at}`, { handler() {} });
    }, count);
    await until(async () =>
      (await relay.client.listTools()).tools.some(({ name }) => name === `app_of${count}_${count}`),
    );
  });
  return `${figure(time)} ms`;
}

const OTHERS = {
  'The app emits an 8 MB typed array': () =>
    stallOf(
      () => new Uint8Array(8e6),
      (value) => wu.emit('big', value),
    ),
  'The app logs a Map of 100,000': () =>
    stallOf(
      () => new Map(Array.from({ length: 1e5 }, (_, at) => [`k${at}`, at])),
      (value) => console.debug(value),
    ),
  async '`wu_get_state` on a 50 MB store'() {
    await page.evaluate(() =>
      wu.store.set(
        'orders',
        Array.from({ length: 5e5 }, (_, id) => ({ id, note: 'x'.repeat(80) })),
      ),
    );
    return medianOf(async () => assert.match(await relay.refusal('wu_get_state'), /"orders" \(500000 items\)/));
  },
  'Registering 100 actions, with an `await` between each, until they are listed': () => register(100),
  'The same for 1,000': () => register(1000),
};

try {
  const rows = Object.keys(BY_SIZE).map((name) => [name]);
  for (const size of SIZES) {
    await stage.open(size);
    for (const row of rows) row.push(await BY_SIZE[row[0]]());
  }
  printTable(['Rows in the table', ...SIZES.map(figure)], rows);
  await stage.open(20);
  const others = [];
  for (const [name, measure] of Object.entries(OTHERS)) others.push([name, await measure()]);
  printTable(['Work', 'Time'], others);
} finally {
  await stage.close();
}
