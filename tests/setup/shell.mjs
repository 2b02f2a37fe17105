// A front-end developer's shell: Node and the system's own programs, and no Rust.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { delimiter, dirname, join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { until } from '../support/wait.mjs';
import { run } from './user.mjs';

const hasRust = (folder) => ['cargo', 'wu-mcp-server'].some((name) => existsSync(join(folder, name)));
const PATH = [dirname(process.execPath), ...process.env.PATH.split(delimiter).filter((one) => !hasRust(one))];

export const envOf = (user) => ({
  HOME: user.home,
  PATH: PATH.join(delimiter),
  NO_COLOR: '1',
  NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL('loopback-only.cjs', import.meta.url)))}`,
  npm_config_update_notifier: 'false',
  ...Object.fromEntries(['NEXT', 'NUXT', 'ASTRO'].map((name) => [`${name}_TELEMETRY_DISABLED`, '1'])),
});

/** The output of a command that must succeed. Installs leave `env` out, and so keep this machine's registry. */
export async function succeed(cwd, [program, ...args], env) {
  const { code, stdout, stderr } = await run(program, args, { cwd, env, timeout: 900_000 });
  assert.equal(code, 0, `${program} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

export const npmInstall = (cwd, ...args) =>
  succeed(cwd, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...args]);

/** A process that ends with the test, or at `stop()`. */
export function spawnServer(user, cwd, [program, ...args], env) {
  const child = spawn(program, args, { cwd, env: { ...envOf(user), ...env }, detached: true });
  const closed = once(child, 'close');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  let stopping;
  const stop = () => (stopping ??= isRunning() && process.kill(-child.pid, 'SIGKILL') && closed);
  user.defer(stop);
  return { output: () => output, stop, isRunning, pid: child.pid };
}

/** The same, once it answers at `url`. */
export async function startServer(user, cwd, command, url, env) {
  const server = spawnServer(user, cwd, command, env);
  async function answers() {
    assert.ok(server.isRunning(), server.output());
    const response = await fetch(url, { headers: { accept: 'text/html' } }).catch(() => undefined);
    assert.notEqual(response?.status, 500, server.output());
    return response?.ok && !/loading|starting/i.test(/<title>.*?<\/title>/.exec(await response.text())?.[0] ?? '');
  }
  await until(answers, command.join(' '), 300_000).catch((error) => assert.fail(`${error}\n${server.output()}`));
  return server;
}

/** Each file below `folder` by its path, with its text. */
export function filesIn(folder, skip = /^node_modules$/, top = folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !skip.test(name));
  const each = entries.map((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(path, skip, top);
    return entry.isFile() ? { [relative(top, path)]: readFileSync(path, 'utf8') } : {};
  });
  return Object.assign({}, ...each);
}

/** Asks on loopback as the app's own page does, but for `changes`. A header set to null is left out. */
export async function ask(port, { method = 'POST', path = '/__wu-mcp/token', ...changes } = {}) {
  const host = changes.host ?? `localhost:${port}`;
  const wanted = { host, origin: `http://${host}`, 'sec-fetch-site': 'same-origin', ...changes };
  const headers = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== null));
  const asking = request({ host: '127.0.0.1', port, method, path, headers, agent: false }).end();
  const [response] = await once(asking, 'response');
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes, body: String(bytes) };
}
