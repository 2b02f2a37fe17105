// With no browser open: from the first call to a read page, and a click with real input, beside Playwright MCP.

import assert from 'node:assert/strict';
import { bundle } from '../../tests/browser/harness.mjs';
import { newProject, startVite } from '../../tests/opened/app.mjs';
import { startPlaywright } from './playwright.mjs';
import { figure, median, ORDERS, printTable, spread, timed } from './stage.mjs';

const ROUNDS = 11;
const CLICKS = 5;
const TARGET = '#order-3 button';

const undoings = [];
const files = {
  'public/orders.js': await bundle('orders-app.jsx'),
  'index.html': `<!doctype html>${ORDERS.replace('type="module"', 'type="module" vite-ignore')}`,
};
const project = await newProject({ after: (undo) => undoings.push(undo) }, files);
// Playwright's page has no bridge.
const plain = await newProject(
  { after: (undo) => undoings.push(undo) },
  { ...files, 'vite.config.mjs': 'export default {}' },
);
const [{ url }] = [await startVite(plain), await startVite(project)];

/** Each side is a new process that has listed its tools, as a host leaves it. */
const SIDES = {
  async ours() {
    const relay = await project.openClient();
    await relay.client.listTools();
    return {
      read: async () => (await relay.json('wu_open', { url: '/?rows=20', height: 720 })) && relay.snapshot(),
      click: () => relay.json('wu_click', { selector: TARGET }),
      evaluate: (code) => relay.evaluate(`(${code})()`),
      close: () => relay.json('wu_open', { close: true }).then(relay.close),
    };
  },
  async theirs() {
    const { call, evaluate, close } = await startPlaywright();
    return {
      read: () => call('navigate', { url: `${url}/?rows=20` }, true),
      click: () => call('click', { target: TARGET }, true),
      evaluate,
      close,
    };
  },
};

const times = { ours: { read: [], click: [] }, theirs: { read: [], click: [] } };
try {
  for (let round = 0; round <= ROUNDS; round++) {
    for (const name of round % 2 ? ['ours', 'theirs'] : ['theirs', 'ours']) {
      const side = await SIDES[name]();
      const read = await timed(async () => assert.match(await side.read(), /table/));
      await side.evaluate(
        () => addEventListener('click', (event) => (window.real = (window.real ?? 0) + event.isTrusted)) ?? 0,
      );
      const clicks = [];
      for (let click = 0; click < CLICKS; click++) clicks.push(await timed(side.click));
      assert.equal(await side.evaluate(() => window.real), CLICKS);
      await side.close();
      if (round) times[name].read.push(read);
      if (round) times[name].click.push(median(clicks));
    }
  }
} finally {
  for (const undo of undoings) await undo();
}

const row = (title, job) => {
  const [ours, theirs] = [times.ours[job], times.theirs[job]];
  return [title, spread(ours), spread(theirs), figure(median(ours) / median(theirs))];
};
printTable(
  ['With no browser open', 'Ours, ms', 'Theirs, ms', 'Ratio'],
  [row('From the first call to a read page', 'read'), row('A click with real input', 'click')],
);
