import { until } from '../support/wait.mjs';

const FLAGS =
  'executeActions readStore writeStore emitEvents readDOM modifyDOM readDiagnostics navigate network readComponents readBodies runScripts readServerLog watchPerson mockNetwork useStorage';
export const ALL_PERMISSIONS = Object.fromEntries(FLAGS.split(' ').map((flag) => [flag, true]));

/** A document with the bridge loaded as the global `wu`. */
export const html = (body) => `<!doctype html><title>Test page</title>
<script type="module">import wu from '/bridge/index.js'; window.wu = wu;</script>${body}`;

/** A document that connects by itself on each load, as an app does, and then runs `script`. */
export const app = ({ url, token }, script = '', body = '') =>
  html(`${body}<script type="module">
    window.statuses = [];
    wu.mcp.connect(${JSON.stringify(url)}, { token: ${JSON.stringify(token)}, onStatus: ({ state }) => statuses.push(state) });
    wu.ai.init({ permissions: ${JSON.stringify(ALL_PERMISSIONS)} });
    ${script}
  </script>`);

export const untilConnected = (page) => until(() => page.evaluate(() => window.wu?.mcp.isConnected()), 'the login');

export async function connect(page, { url, token }, permissions = ALL_PERMISSIONS) {
  await page.evaluate(
    ([url, token, permissions]) => {
      wu.ai.init({ permissions });
      return wu.mcp.connect(url, { token });
    },
    [url, token, permissions],
  );
  await untilConnected(page);
}

/** A table such as an admin page has: six cells to a row, with a link, a checkbox and a button. */
export function table(rows) {
  const row = (
    n,
  ) => `<tr><td><input type="checkbox" aria-label="Select order ${n}"><td><a href="/orders/${n}">Order ${n}</a>
    <td>Customer ${n}<td>${(n * 1.37).toFixed(2)}<td><span class="badge">shipped</span><td><button>Refund</button>`;
  const head = ['', 'Order', 'Customer', 'Total', 'State', 'Actions'].map((name) => `<th>${name}`).join('');
  return `<h1>Orders</h1><table><thead><tr>${head}<tbody>${Array.from({ length: rows }, (_, n) => row(n + 1)).join('')}</table>`;
}
