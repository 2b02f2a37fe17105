import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchThrottlingChromium } from '../support/browsers.mjs';
import { until } from '../support/wait.mjs';
import { bundle, relayFor, slowly, usePuppeteer } from './harness.mjs';
import { app, untilConnected } from './page.mjs';

const PAIRS = process.env.WU_MCP_THOROUGH ? 200 : 25;
const slowModule = (text) => slowly(700, `export default () => ${JSON.stringify(text)}`, 200, 'text/javascript');
const open = usePuppeteer(launchThrottlingChromium, {
  '/app.js': await bundle('router-app.jsx'),
  '/reports.js': slowModule('Quarterly figures'),
  '/chart.js': slowModule('Sales by month'),
});

async function openApp(t) {
  const relay = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
  const page = await open(t, app(relay, '', '<div id="app"></div><script type="module" src="/app.js"></script>'));
  await untilConnected(page);
  await relay.json('wu_wait_for', { text: 'Order 0' });
  return { ...relay, page };
}

const CONDITIONS = {
  'at full speed': () => {},
  'on a CPU six times slower': (_t, page) => page.emulateCPUThrottling(6),
  'in a hidden tab': async (t, page) => {
    await open(t, '<p>In front');
    await until(() => page.evaluate(() => document.hidden));
  },
};

for (const [condition, setUp] of Object.entries(CONDITIONS)) {
  test(`${PAIRS} clicks on a React Router link never leave the old page to the next snapshot, ${condition}`, async (t) => {
    const { page, json } = await openApp(t);
    await setUp(t, page);
    for (let order = 1; order <= PAIRS; order++) {
      const { changes } = await json('wu_click', { text: 'Next', settle: 30_000 });
      assert.match((await json('wu_snapshot')).snapshot, new RegExp(`heading "Order ${order}"`));
      assert.match(changes.url, new RegExp(`/orders/${order}$`));
    }
  });
}

test('a click waits for a route and a component whose code is imported on demand', async (t) => {
  const { json } = await openApp(t);
  assert.match((await json('wu_click', { text: 'Chart', settle: 30_000 })).changes.dom, /Sales by month/);
  assert.match((await json('wu_click', { text: 'Reports', settle: 30_000 })).changes.dom, /Quarterly figures/);
});
