// The real Codex, which lists tools once, against a mock model on loopback.

import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { app } from '../browser/page.mjs';
import { newUser, run, write } from '../setup/user.mjs';
import { launchChromium } from '../support/browsers.mjs';
import { binaryPath, repoRoot } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { newToken } from '../support/relay.mjs';
import { serveSite } from '../support/site.mjs';
import { until } from '../support/wait.mjs';

const configFor = (site, port, token) => `
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "${site}/v1"

[mcp_servers.wu]
command = ${JSON.stringify(binaryPath())}
required = true
default_tools_approval_mode = "approve"
env = { WU_MCP_PORT = "${port}", WU_MCP_TOKEN = "${token}", WU_MCP_PROFILE = "agent" }
`;

/** Calls the page's action if it is offered, and then says that it is done. */
const model = (requests) => async (request, response) => {
  const { tools } = requests[requests.push(await json(request)) - 1];
  const offered = tools.flatMap(
    (tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? { name: tool.name },
  );
  const action = requests.length === 1 && offered.find(({ name }) => name?.endsWith('app_count'));
  const item = action
    ? { type: 'function_call', call_id: 'one', arguments: '{}', ...action }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done' }] };
  const events = [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `answer-${requests.length}` } },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
};

test('Codex, as the first on the port, has the open tab’s action in its first list and calls it', async (t) => {
  const [user, port, token, requests] = [newUser(t), await freePort(), newToken(), []];
  const script = `
    const Socket = WebSocket;
    window.dials = 0;
    window.WebSocket = class extends Socket { constructor(url) { super(url); dials++; } };
    wu.ai.action('count', { description: 'Count the cart', handler: () => 'seven items' });`;
  const site = await serveSite({
    '/': app({ url: `ws://127.0.0.1:${port}`, token }, script),
    '/v1/responses': model(requests),
  });
  const browser = await launchChromium();
  user.defer(() => Promise.all([site.close(), browser.close()]));
  const page = await browser.newPage();
  await page.goto(site.url);
  // By now it dials at its slowest.
  await until(() => page.evaluate(() => window.dials > 4));

  const [home, cwd] = [join(user.home, '.codex'), join(user.home, 'app')];
  write(join(home, 'config.toml'), configFor(site.url, port, token));
  mkdirSync(cwd);
  // Whatever else it would fetch goes to our own site, as its proxy, and gets nothing.
  const proxies = { HTTP_PROXY: site.url, HTTPS_PROXY: site.url, ALL_PROXY: site.url, NO_PROXY: '127.0.0.1' };
  const env = { PATH: process.env.PATH, HOME: user.home, CODEX_HOME: home, ...proxies };
  const codex = join(repoRoot, 'tests/node_modules/.bin/codex');
  const { code, stderr } = await run(codex, ['exec', '--skip-git-repo-check', 'Count the cart'], { cwd, env });
  assert.equal(code, 0, stderr);
  assert.match(JSON.stringify(requests[0].tools), /app_count/);
  assert.match(JSON.stringify(requests[1].input), /seven items/);
});
