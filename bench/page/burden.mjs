// What a connected bridge costs a busy app while no agent calls.

import { printTable, setStage, spread } from './stage.mjs';

const ROUNDS = 31;
const STEPS = 100;
/** One step a second. */
const HOUR = 3600;

/** Each step renders twice, logs twice and makes a request. */
async function work(steps) {
  const buttons = document.querySelectorAll('table button');
  const field = document.querySelector('#name');
  const started = performance.now();
  for (let step = 0; step < steps; step++) {
    buttons[step % buttons.length].click();
    Reflect.set(HTMLInputElement.prototype, 'value', `Name ${step}`, field);
    field.dispatchEvent(new Event('input', { bubbles: true }));
    console.debug('step', step, { order: step, items: [1, 2, 3] });
    const order = await (await fetch(`/order?n=${step}`)).json();
    console.debug('loaded', order);
    document.body.getBoundingClientRect();
  }
  return performance.now() - started;
}

const stage = await setStage();
const { page, routes } = stage;
const ORDER = JSON.stringify({
  id: 1,
  lines: Array.from({ length: 10 }, (_, id) => ({ id, name: `Product ${id}`, price: 9.5 })),
});
routes['/order'] = (_request, response) => response.writeHead(200, { 'content-type': 'application/json' }).end(ORDER);
const { devtools } = page;

async function heapAfter(steps) {
  await page.evaluate(work, steps);
  // The browser's own console holds on to what was logged.
  await devtools.send('Runtime.discardConsoleEntries');
  await devtools.send('HeapProfiler.collectGarbage');
  return `${((await devtools.send('Runtime.getHeapUsage')).usedSize / 1e6).toFixed(1)} MB`;
}

try {
  const times = { ours: [], plain: [] };
  const heaps = {};
  const open = (side) => stage.open(100, side);
  for (let round = 0; round < ROUNDS; round++) {
    for (const side of round % 2 ? ['ours', 'plain'] : ['plain', 'ours']) {
      await open(side);
      await page.evaluate(work, STEPS / 2);
      times[side].push((await page.evaluate(work, STEPS)) / STEPS);
    }
  }
  for (const side of ['plain', 'ours']) {
    await open(side);
    heaps[side] = [await heapAfter(HOUR / 4), await heapAfter((HOUR * 3) / 4)].join('; ');
  }
  // Round by round, since the machine's speed drifts.
  const share = spread(times.ours.map((time, round) => (time / times.plain[round] - 1) * 100)).replace(' ', '% ');
  printTable(
    ['A busy app', 'Without the bridge', 'With it', 'More'],
    [
      ['One step, ms', spread(times.plain), spread(times.ours), share],
      ['Heap after 900 steps; after 3,600', heaps.plain, heaps.ours, ''],
    ],
  );
} finally {
  await stage.close();
}
