import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as SdkTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { launchChromium } from '../support/browsers.mjs';
import { binaryPath, repoRoot } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { newToken, startRelay } from '../support/relay.mjs';
import { serveSite } from '../support/site.mjs';
import { CUT_EMOJI, stockPage } from './stock-page.mjs';

const TOOLS = `click conexion console emit_event execute_action get_state list_actions list_apps list_events mount_app
  navigate network screenshot set_state snapshot status type unmount_app`
  .split(/\s+/)
  .map((name) => `wu_${name}`);
const SUM = { action: 'sum', params: { a: 2, b: 3 } };
const FIVE = { action: 'sum', success: true, result: { sum: 5 } };
const [HANDSHAKE, STATELESS] = ['2025-11-25', '2026-07-28'];
const INFO = { name: 'wu-mcp-tests', version: '1.0.0' };

const newEnv = async () => ({ WU_MCP_PORT: String(await freePort()), WU_MCP_TOKEN: newToken(), WU_MCP_LOG: 'error' });

async function assertListsAndSums(client) {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map(({ name }) => name).sort(), TOOLS);
  const { isError, content } = await client.callTool({ name: 'wu_execute_action', arguments: SUM });
  assert.deepEqual({ isError, ...JSON.parse(content[0].text) }, { isError: false, ...FIVE });
}

async function drive(t, binary, client, Transport) {
  const env = await newEnv();
  t.after(() => client.close());
  await client.connect(new Transport({ command: binaryPath(binary), env }));
  await stockPage(env.WU_MCP_PORT, env.WU_MCP_TOKEN);
  await assertListsAndSums(client);
}

async function runPython(args, env) {
  const python = join(repoRoot, 'tests/.venv/bin/python');
  assert.ok(
    existsSync(python),
    'run: python3 -m venv tests/.venv && tests/.venv/bin/pip install -r tests/clients/requirements.txt',
  );
  const script = join(repoRoot, 'tests/clients/client.py');
  const { stdout } = await promisify(execFile)(python, [script, ...args], { env, timeout: 120_000 });
  return JSON.parse(stdout);
}

for (const binary of ['wu-mcp-server', 'wu-mcp-server-smol']) {
  describe(binary, () => {
    test('@modelcontextprotocol/sdk 1.x', (t) => drive(t, binary, new SdkClient(INFO), SdkTransport));

    for (const [mode, revision] of [
      ['legacy', HANDSHAKE],
      ['auto', STATELESS],
      [{ pin: STATELESS }, STATELESS],
    ]) {
      test(`@modelcontextprotocol/client 2.x, ${mode.pin ? 'pinned' : mode}`, async (t) => {
        const client = new Client(INFO, { versionNegotiation: { mode } });
        await drive(t, binary, client, StdioClientTransport);
        assert.equal(client.getNegotiatedProtocolVersion(), revision);
      });
    }

    for (const [mode, revision] of [
      ['legacy', HANDSHAKE],
      ['auto', STATELESS],
    ]) {
      test(`Python mcp, ${mode}, with a cut emoji`, async () => {
        const env = await newEnv();
        const [seen] = await Promise.all([
          runPython([binaryPath(binary), mode, 'sum', 'cut', 'cut_error'], env),
          stockPage(env.WU_MCP_PORT, env.WU_MCP_TOKEN),
        ]);
        const { sum, cut, cut_error } = seen.results;
        assert.equal(seen.revision, revision);
        assert.deepEqual(seen.tools.sort(), TOOLS);
        assert.deepEqual(JSON.parse(sum.text), FIVE);
        assert.deepEqual(JSON.parse(cut.text).result, { [CUT_EMOJI]: CUT_EMOJI });
        assert.match(cut_error.text, /cart /);
        assert.deepEqual([sum.isError, cut.isError, cut_error.isError], [false, false, true]);
      });
    }

    test('@modelcontextprotocol/client 2.x with a real page in Chromium', async (t) => {
      const relay = await startRelay({ binary });
      t.after(relay.close);
      const site = await serveSite({ '/': '<!doctype html><title>Sum</title>' });
      t.after(site.close);
      const browser = await launchChromium();
      t.after(() => browser.close());
      const page = await browser.newPage();
      await page.goto(site.url);
      await page.evaluate(
        async ([url, token]) => {
          const { default: wu } = await import('/bridge/index.js');
          wu.ai.action('sum', { description: 'Add two numbers', handler: ({ a, b }) => ({ sum: a + b }) });
          await wu.mcp.connect(url, { token });
        },
        [relay.url, relay.token],
      );
      await relay.waitForPage();
      await assertListsAndSums(relay.client);
    });
  });
}
