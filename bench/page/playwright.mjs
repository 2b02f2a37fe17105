// Playwright MCP with its default settings, headless, in the Chromium that we use.

import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromiumPath } from '../../tests/support/browsers.mjs';

const fromTests = createRequire(new URL('../../tests/', import.meta.url));
const { Client } = fromTests('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = fromTests('@modelcontextprotocol/sdk/client/stdio.js');

export async function startPlaywright() {
  const cwd = mkdtempSync(join(tmpdir(), 'wu-mcp-rival-'));
  const program = fileURLToPath(new URL('node_modules/@playwright/mcp/cli.js', import.meta.url));
  const args = [program, '--headless', '--isolated', '--no-sandbox', '--executable-path', chromiumPath()];
  const client = new Client({ name: 'benchmark', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd }));

  /** The answer's text. With `readsFiles`, also that of the snapshot it points to, which has the outcome. */
  async function call(name, given = {}, readsFiles = false) {
    const { content, isError } = await client.callTool({ name: `browser_${name}`, arguments: given }, undefined, {
      timeout: 300_000,
    });
    const text = content.map((block) => block.text ?? '').join('');
    assert.ok(!isError, text);
    const file = readsFiles && /\[Snapshot\]\((.+?)\)/.exec(text)?.[1];
    return file ? text + readFileSync(resolve(cwd, file), 'utf8') : text;
  }
  return {
    call,
    evaluate: async (code) =>
      JSON.parse(/### Result\n(.*)/.exec(await call('evaluate', { function: String(code) }))[1]),
    async close() {
      await client.close();
      rmSync(cwd, { recursive: true });
    },
  };
}
