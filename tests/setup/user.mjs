import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { binaryPath } from '../support/paths.mjs';
import { until } from '../support/wait.mjs';

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function edit(path, change) {
  const text = readFileSync(path, 'utf8');
  const changed = change(text);
  assert.notEqual(changed, text, `nothing to change in ${path}`);
  writeFileSync(path, changed);
}

/** Runs a program to its end, whatever its exit code. */
export function run(program, args, options) {
  return new Promise((resolve) => {
    execFile(program, args, { timeout: 300_000, maxBuffer: 1 << 26, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    ).stdin.end();
  });
}

// Removed only once this process has no work left, since a closed Vite server may still be writing its cache.
const homes = realpathSync(mkdtempSync(join(tmpdir(), 'wu-mcp-')));
process.once('exit', () => rmSync(homes, { recursive: true }));

/** A user with an empty home folder. Whatever is handed to `defer` is undone after the test, the last first. */
export function newUser(t) {
  const home = mkdtempSync(join(homes, 'home-'));
  const deferred = [];
  const defer = (undo) => deferred.unshift(undo);
  t.after(async () => {
    for (const undo of deferred) await undo();
  });
  const cli = (cwd, args, env) => run(binaryPath(), args, { cwd, env: { HOME: home, ...env } });

  /** Runs `init` in `root` and reads back what it wrote. */
  async function init(root) {
    const { code, stdout, stderr } = await cli(root, ['init']);
    assert.equal(code, 0, stderr);
    const { env } = entryIn(root);
    const token = readFileSync(env.WU_MCP_TOKEN_FILE, 'utf8').trim();
    return { root, printed: stdout, port: Number(env.WU_MCP_PORT), token, tokenFile: env.WU_MCP_TOKEN_FILE };
  }

  function newProject(name = 'app') {
    write(join(home, name, 'package.json'), '{}');
    return init(join(home, name));
  }

  /** Starts the project's entry as an editor opened from a dock would: with no useful PATH, in another folder. */
  async function openEditor(root, changes) {
    const { command, args, env } = entryIn(root);
    const client = new Client({ name: 'wu-mcp-tests', version: '1.0.0' });
    defer(() => client.close());
    const options = { command, args, env: { HOME: home, PATH: '', ...env }, cwd: '/', stderr: 'ignore', ...changes };
    await client.connect(new StdioClientTransport(options));
    const actions = async () => (await client.listTools()).tools.map(({ name }) => name).filter((n) => /^app_/.test(n));
    const editor = {
      client,
      actions,
      waitForPage: () => until(async () => (await editor.json('wu_conexion')).app_conectada, 'a page', 120_000),
      waitForAction: (name) => until(async () => (await actions()).includes(name), name),
      async json(name, args = {}) {
        const { isError, content } = await client.callTool({ name, arguments: args });
        assert.equal(isError, false, content[0].text);
        return JSON.parse(content[0].text);
      },
    };
    return editor;
  }

  return { home, defer, cli, init, newProject, openEditor };
}

export const entryIn = (root) => JSON.parse(readFileSync(join(root, '.mcp.json'), 'utf8')).mcpServers.wu;
