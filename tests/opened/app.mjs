// An app under a real dev server, with no browser open.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ALL_PERMISSIONS } from '../browser/page.mjs';
import { spawnServer } from '../setup/shell.mjs';
import { newUser, write } from '../setup/user.mjs';
import { chromiumPath } from '../support/browsers.mjs';
import { bridgeRoot, repoRoot } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { startRelay } from '../support/relay.mjs';
import { until } from '../support/wait.mjs';

export const page = (body) =>
  `<!doctype html><html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"></head><body>${body}</body></html>`;

/** `routes` is the source of a middleware's body, with `request`, `response` and `next`. */
const configOf = ({ permissions = ALL_PERMISSIONS, routes = 'next()', server = {} }) => `
import { wuMcp } from 'wu-mcp-bridge/vite';
const routes = { name: 'routes', configureServer: ({ middlewares }) => void middlewares.use((request, response, next) => { ${routes} }) };
export default { appType: 'mpa', server: ${JSON.stringify(server)}, plugins: [wuMcp({ permissions: ${JSON.stringify(permissions)} }), routes] };`;

/** A project that `init` has set up. `browser` is the text of a script that stands in for the browser. */
export async function newProject(t, files = {}, { browser, ...options } = {}) {
  const user = newUser(t);
  const { root, token, port } = await user.newProject();
  for (const [path, text] of Object.entries({ 'vite.config.mjs': configOf(options), ...files }))
    write(join(root, path), text);
  for (const name of ['dist', 'package.json'])
    cpSync(join(bridgeRoot, name), join(root, 'node_modules/wu-mcp-bridge', name), { recursive: true });
  symlinkSync(join(repoRoot, 'tests/node_modules/vite'), join(root, 'node_modules/vite'));
  const temporary = join(user.home, 'tmp');
  mkdirSync(temporary);
  const program = browser ? join(user.home, 'my browser') : chromiumPath();
  if (browser) write(program, `#!/bin/sh\n${browser}\n`);
  if (browser) chmodSync(program, 0o755);

  /** The ids and the command lines of the browsers' processes. */
  const processes = () =>
    execFileSync('ps', ['-eww', '-o', 'pid=,args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(`--user-data-dir=${temporary}`))
      .map((line) => ({ pid: parseInt(line), line }));
  user.defer(() => until(() => !processes().length, 'the browsers to end with their dev server'));

  async function openClient(settings) {
    const client = await startRelay({ port, token, env: { WU_MCP_PROFILE: 'agent' }, ...settings });
    user.defer(client.close);
    const snapshot = async () => (await client.json('wu_snapshot')).snapshot;
    const evaluate = async (script) => (await client.json('wu_evaluate', { script })).result;
    return { ...client, snapshot, evaluate };
  }

  return {
    user,
    root,
    token,
    env: { TMPDIR: temporary, WU_MCP_BROWSER_PATH: program },
    openClient,
    profiles: () => readdirSync(temporary).filter((name) => name.startsWith('wu-mcp-browser-')),
    processes,
  };
}

export async function startVite({ user, root, env }, moreEnv, scheme = 'http') {
  const port = await freePort();
  const command = [process.execPath, 'node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', port];
  const server = spawnServer(user, root, command, { ...env, ...moreEnv });
  await until(() => /Local:/.test(server.output()), 'Vite', 120_000);
  return { url: `${scheme}://127.0.0.1:${port}`, ...server };
}

/** The project, its dev server and one client. */
export async function startApp(t, files, options = {}) {
  const project = await newProject(t, files, options);
  const [server, client] = await Promise.all([startVite(project, options.env), project.openClient()]);
  return { ...project, ...client, server, url: server.url, client };
}

/** The size of a screenshot, and a function that gives a pixel's colour. */
export async function screenshot({ call }, args) {
  const { content, isError } = await call('wu_screenshot', args);
  assert.equal(isError, false, content[0].text);
  const { PNG } = await import('pngjs');
  const { width, height, data } = PNG.sync.read(Buffer.from(content[1].data, 'base64'));
  const colourAt = (x, y) => [...data.subarray((y * width + x) * 4).subarray(0, 3)].join();
  return { width, height, data, colourAt, ...JSON.parse(content[0].text) };
}
