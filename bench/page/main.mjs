// Prints the median times of calls that the page does the work for, from an MCP client through the binary to Chromium.

import assert from 'node:assert/strict';
import { launchChromium } from '../../tests/support/browsers.mjs';
import { startRelay } from '../../tests/support/relay.mjs';
import { serveSite } from '../../tests/support/site.mjs';
import { app, table, untilConnected } from '../../tests/browser/page.mjs';
import { RESTLESS, RESTLESS_ROUTES } from '../../tests/browser/pages/restless.mjs';

const ROWS = 2000;
const ROUNDS = 11;

async function idleClick({ json }) {
  assert.deepEqual(await json('wu_click', { selector: 'body > button:first-of-type' }), {
    clicked: 'button',
    text: 'Nothing',
    changes: {},
  });
}

const JOBS = [
  [
    `snapshot of a ${ROWS}-row page`,
    'classic',
    table(ROWS),
    async ({ json }) => assert.ok((await json('wu_snapshot')).snapshot.includes(`"Order ${ROWS}"`)),
  ],
  ['click that changes nothing, on a still page', 'agent', '<button>Nothing</button>', idleClick],
  ['the same with a clock, spinners, polling and an event stream', 'agent', RESTLESS, idleClick],
  [`the same on a ${ROWS}-row page`, 'agent', `<button>Nothing</button>${table(ROWS)}`, idleClick],
];

async function measure(browser, [name, profile, body, job]) {
  const relay = await startRelay({ env: { WU_MCP_PROFILE: profile } });
  const site = await serveSite({ ...RESTLESS_ROUTES, '/': app(relay, '', body) });
  const page = await browser.newPage();
  try {
    await page.goto(site.url);
    await untilConnected(page);
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const started = performance.now();
      await job(relay);
      times.push(performance.now() - started);
    }
    const median = times.toSorted((a, b) => a - b)[ROUNDS >> 1];
    console.log(`${name}: ${median.toFixed(0)} ms (median of ${ROUNDS}; the first took ${times[0].toFixed(0)} ms)`);
  } finally {
    site.close();
    await Promise.all([page.close(), relay.close()]);
  }
}

const browser = await launchChromium();
try {
  for (const job of JOBS) await measure(browser, job);
} finally {
  await browser.close();
}
