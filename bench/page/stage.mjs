// The site, our side of the comparison, and the arithmetic.

import { bundle, slowly } from '../../tests/browser/harness.mjs';
import { app, untilConnected } from '../../tests/browser/page.mjs';
import { startRelay } from '../../tests/support/relay.mjs';
import { serveSite } from '../../tests/support/site.mjs';
import { until } from '../../tests/support/wait.mjs';
import { openTab } from './tab.mjs';

export const ORDERS = '<div id="app"></div><script type="module" src="/orders.js"></script>';

export async function setStage() {
  const relay = await startRelay({ env: { WU_MCP_PROFILE: 'agent' } });
  const routes = {
    '/ours': app(relay, '', ORDERS),
    '/plain': `<!doctype html><title>Test page</title>${ORDERS}`,
    '/orders.js': await bundle('orders-app.jsx'),
    '/save': slowly(50, '{}', 200, 'application/json'),
    '/refuse': slowly(50, '{"error":"name is required"}', 422, 'application/json'),
    '/favicon.ico': '',
  };
  const [site, page] = [await serveSite(routes), await openTab()];
  return {
    relay,
    routes,
    site,
    page,
    async open(rows, side = 'ours', tab = page) {
      await tab.goto(`${site.url}/${side}?rows=${rows}`);
      await until(() => tab.evaluate(() => !!document.querySelector('table')), 'the table');
      if (side === 'ours') await untilConnected(tab);
      await tab.evaluate(
        () => new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(() => resolve()))),
      );
    },
    close: () => Promise.all([site.close(), page.close(), relay.close()]),
  };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const figure = (value) =>
  Math.abs(value) >= 100 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(2)));

/** The median, and the first and third quartile. */
export function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return `${figure(median(values))} (${figure(sorted[values.length >> 2])} to ${figure(sorted.at(-1 - (values.length >> 2)))})`;
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function printTable(header, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log([line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line), ''].join('\n'));
}
