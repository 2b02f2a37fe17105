// What a connected bridge costs a busy app while no agent calls.

import assert from 'node:assert/strict';
import { figure, printTable, setStage, spread } from './stage.mjs';
import { openTab } from './tab.mjs';

const ROUNDS = 12;
const STEPS = 100;
/** The sides take turns this often, since the machine's speed drifts within a second. */
const STEPS_IN_A_TURN = 10;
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

/** Times the listeners that `watchPerson` adds, by putting one of our own before them and one after. */
function timeWatching() {
  const types = ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'keydown', 'beforeinput', 'input'];
  const listen = (listener) => types.forEach((type) => addEventListener(type, listener, true));
  let started;
  window.watching = 0;
  wu.ai.permissions.configure({ watchPerson: false });
  listen(() => (started = performance.now()));
  wu.ai.permissions.configure({ watchPerson: true });
  listen(() => (window.watching += performance.now() - started));
}

/** The share of the busy app's time, and the ms for one real click and for one real key. */
async function costOfWatching() {
  await stage.open(100);
  await stage.relay.json('wu_history');
  await page.evaluate(timeWatching);
  const take = () => page.evaluate(() => [window.watching, (window.watching = 0)][0]);
  const whole = await page.evaluate(work, HOUR / 4);
  const share = ((await take()) / whole) * 100;
  const { x, y, width } = await page.evaluate(() => {
    const button = document.querySelector('table button');
    button.scrollIntoView();
    return button.getBoundingClientRect().toJSON();
  });
  for (let click = 0; click < STEPS; click++) {
    for (const type of ['mousePressed', 'mouseReleased'])
      await devtools.send('Input.dispatchMouseEvent', {
        type,
        x: x + width - 5,
        y: y + 5,
        button: 'left',
        clickCount: 1,
      });
  }
  const perClick = (await take()) / STEPS;
  await page.evaluate(() => document.querySelector('#name').focus());
  for (let key = 0; key < STEPS; key++)
    await devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'a', text: 'a' });
  const perKey = (await take()) / STEPS;
  assert.match(JSON.stringify(await stage.relay.json('wu_history', { limit: 2 })), /"person".*Refund.*aaaa/);
  return [`${figure(share)}%`, `${figure(perClick)} ms`, `${figure(perKey)} ms`];
}

const SIDES = {
  plain: (tab) => stage.open(100, 'plain', tab),
  ours: (tab) => stage.open(100, 'ours', tab),
  async withoutBodies(tab) {
    await stage.open(100, 'ours', tab);
    await tab.evaluate(() => wu.ai.permissions.configure({ readBodies: false }));
  },
};

/** Each side's ms for a step, round by round. The sides swap browsers from one round to the next. */
async function timeSteps(tabs) {
  const sides = Object.keys(SIDES);
  const times = Object.fromEntries(sides.map((side) => [side, Array(ROUNDS).fill(0)]));
  for (let round = 0; round < ROUNDS; round++) {
    const turns = tabs.map((tab, place) => [sides[(place + round) % sides.length], tab]);
    for (const [side, tab] of turns) {
      await SIDES[side](tab);
      await tab.evaluate(work, STEPS / 2);
    }
    for (let done = 0; done < 2 * STEPS; done += STEPS_IN_A_TURN)
      for (const [side, tab] of turns) times[side][round] += (await tab.evaluate(work, STEPS_IN_A_TURN)) / (2 * STEPS);
  }
  return times;
}

const otherTabs = [await openTab(), await openTab()];
try {
  const watching = await costOfWatching();
  const times = await timeSteps([page, ...otherTabs]);
  const heaps = {};
  for (const side of ['plain', 'ours']) {
    await SIDES[side](page);
    heaps[side] = [await heapAfter(HOUR / 4), await heapAfter((HOUR * 3) / 4)].join('; ');
  }
  const beside = (side) => [
    spread(times.plain),
    spread(times[side]),
    spread(times[side].map((time, round) => (time / times.plain[round] - 1) * 100)).replace(' ', '% '),
  ];
  printTable(
    ['A busy app', 'Without the bridge', 'With it', 'More'],
    [
      ['One step, ms', ...beside('ours')],
      ['The same without `readBodies`', ...beside('withoutBodies')],
      ['Heap after 900 steps; after 3,600', heaps.plain, heaps.ours, ''],
    ],
  );
  printTable(['watchPerson', 'Of the busy app', 'A real click', 'A real key'], [['Its listeners', ...watching]]);
} finally {
  await Promise.all([stage, ...otherTabs].map((one) => one.close()));
}
