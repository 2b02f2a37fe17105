// `wu-mcp-bridge/mcp-server`, used as a program that was written for WU uses it.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { inspect, promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { bridgeDist } from '../support/paths.mjs';
import { newToken, startRelay } from '../support/relay.mjs';
import { until } from '../support/wait.mjs';
import { CUT_EMOJI, stockPage } from './stock-page.mjs';

const MODULE = pathToFileURL(join(bridgeDist(), 'mcp-server.js')).href;
const wu = await import(MODULE);
const token = newToken();
const SUM = { action: 'sum', params: { a: 2, b: 3 } };

async function listening(t, env) {
  const [config, lines] = [{ ...wu.loadConfig({ WU_MCP_TOKEN: token, ...env }), port: 0 }, []];
  const puente = new wu.Puente(config, { logger: { error: (line) => lines.push(line) } });
  t.after(() => puente.close());
  assert.equal(await puente.ready(), puente);
  return { puente, config, lines, port: puente.address().port };
}

const runModule = (code, ...flags) =>
  promisify(execFile)(process.execPath, [
    ...flags,
    '--input-type=module',
    '-e',
    `import * as wu from '${MODULE}'; ${code}`,
  ]);

test('importing it starts nothing, and it exports what WU does', async () => {
  const { stdout } = await runModule(
    'console.log(Object.keys(wu).join(), process.getActiveResourcesInfo().filter((one) => /TCP|Timeout/.test(one)))',
  );
  const names =
    'Puente,createCommandRunner,createMcpServer,isOriginAllowed,isReservedEvent,loadConfig,main,tokenMatches';
  assert.equal(stdout, `${names} []\n`);
});

test('loadConfig gives a frozen object that a log does not take the token from, and throws for a bad value', () => {
  const config = wu.loadConfig({ WU_MCP_TOKEN: token });
  const usual = { host: '127.0.0.1', port: 19100, timeout: 30_000, authTimeout: 5000, maxPayload: 1_048_576 };
  assert.deepEqual({ ...config }, { ...usual, token, insecure: false, allowedOrigins: null });
  assert.ok(Object.isFrozen(config) && !inspect(config).includes(token));
  const open = wu.loadConfig({ WU_MCP_INSECURE: '1', WU_MCP_ORIGINS: 'https://a.test/, http://b.test' });
  assert.deepEqual(
    [open.token, open.insecure, open.allowedOrigins],
    [null, true, new Set(['https://a.test', 'http://b.test'])],
  );
  assert.throws(() => wu.loadConfig({}), /WU_MCP_TOKEN/);
  assert.throws(() => wu.loadConfig({ WU_MCP_TOKEN: token, WU_MCP_PORT: '0' }), /WU_MCP_PORT.*65535/);
  assert.throws(() => new wu.Puente({ ...config, timeout: 1 }), /WU_MCP_TIMEOUT/);
  assert.throws(() => new wu.Puente({ ...config, allowedOrigins: new Set() }), /must name an origin/);
  assert.throws(() => new wu.Puente(config, { logger: {} }), TypeError);
  for (const make of [wu.createMcpServer, wu.createCommandRunner]) assert.throws(() => make({}), /Give a Puente/);
});

test('the three helpers', () => {
  const origins = ['http://localhost:5173', 'https://[::1]', 'http://localhost.a.test', 'https://a.test', undefined];
  assert.deepEqual(
    origins.map((origin) => wu.isOriginAllowed(origin)),
    [true, true, false, false, false],
  );
  assert.deepEqual(
    origins.map((origin) => wu.isOriginAllowed(origin, new Set(['https://a.test']))),
    [false, false, false, true, false],
  );
  const digest = createHash('sha256').update(token).digest();
  assert.deepEqual(
    [token, `${token}x`, undefined].map((one) => wu.tokenMatches(one, digest)),
    [true, false, false],
  );
  assert.throws(() => wu.tokenMatches(token, digest.subarray(1)), RangeError);
  assert.deepEqual(['wu:a', 'system:', 'app:b', 'cart:add', CUT_EMOJI, 7].map(wu.isReservedEvent), [
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
});

test('a Puente calls its page, logs, refuses a taken port, and rejects what is pending when it closes', async (t) => {
  const { puente, config, lines, port } = await listening(t);
  const run = wu.createCommandRunner(puente);
  assert.equal(puente.conectado(), false);
  await assert.rejects(puente.enviar('status'), { code: 'NoPage', mayHaveRun: false });
  assert.equal((await run('status')).isError, true);
  await assert.rejects(new wu.Puente({ ...config, port }).ready(), { code: 'EADDRINUSE' });

  await stockPage(port, token);
  assert.equal(puente.conectado(), true);
  const summed = { action: 'sum', success: true, result: { sum: 5 } };
  assert.deepEqual(await puente.enviar('execute_action', SUM), summed);
  assert.deepEqual(await run('execute_action', SUM), {
    content: [{ type: 'text', text: JSON.stringify(summed) }],
    isError: false,
  });
  assert.deepEqual((await puente.enviar('execute_action', { action: 'cut' })).result, { [CUT_EMOJI]: CUT_EMOJI });
  await assert.rejects(puente.enviar('execute_action', { action: 'cut_error' }), { code: 'Page' });
  await assert.rejects(puente.enviar('status', []), { code: 'InvalidParams' });
  await assert.rejects(puente.enviar(), TypeError);
  assert.match(lines.join('\n'), new RegExp(`Listening.*${port}[^]*localhost:5173`));

  const pending = assert.rejects(puente.enviar('execute_action', SUM), { code: 'Closed', mayHaveRun: true });
  await Promise.all([puente.close(), pending]);
  assert.deepEqual([puente.address(), puente.conectado()], [null, false]);
});

test('a native relay joins a Puente, and reaches its page', async (t) => {
  const { port } = await listening(t);
  await stockPage(port, token);
  const peer = await startRelay({ port, token });
  t.after(() => peer.close());
  await peer.waitForPage();
  assert.equal((await peer.json('wu_execute_action', SUM)).result.sum, 5);
});

const TRANSPORTS = {
  'in memory': () => InMemoryTransport.createLinkedPair(),
  async 'over Streamable HTTP'(t) {
    const ours = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
    const http = createServer((request, response) => ours.handleRequest(request, response));
    await once(http.listen(0, '127.0.0.1'), 'listening');
    t.after(() => http.close().closeAllConnections());
    return [ours, new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${http.address().port}`))];
  },
};

for (const [name, makePair] of Object.entries(TRANSPORTS)) {
  test(`createMcpServer serves the official client ${name}, and closes apart from its Puente`, async (t) => {
    const { puente, config, port } = await listening(t);
    await stockPage(port, token);
    const [[ours, theirs], server] = [await makePair(t), wu.createMcpServer(puente, config)];
    let isClosed = false;
    ours.onclose = () => (isClosed = true);
    await server.connect(ours);
    await assert.rejects(server.connect(ours), /has a transport/);
    const client = new Client({ name: 'wu-mcp-tests', version: '1.0.0' });
    t.after(() => client.close());
    await client.connect(theirs);
    assert.equal((await client.listTools()).tools.length, 18);
    const { content } = await client.callTool({ name: 'wu_execute_action', arguments: SUM });
    assert.equal(JSON.parse(content[0].text).result.sum, 5);
    await server.close();
    assert.deepEqual([isClosed, puente.conectado()], [true, true]);
  });
}

test("our own variables, such as the profile, come along with WU's object", async (t) => {
  const { puente } = await listening(t, { WU_MCP_PROFILE: 'agent', WU_MCP_RELOAD_GRACE: '0' });
  const [[ours, theirs], client] = [InMemoryTransport.createLinkedPair(), new Client({ name: 'a', version: '1' })];
  await wu.createMcpServer(puente).connect(ours);
  await client.connect(theirs);
  await until(async () => (await client.listTools()).tools.some(({ name }) => name === 'wu_inspect'));
});

test('a core that runs out of memory fails its calls and closes its port, and a new one works', async () => {
  const { stdout, stderr } = await runModule(
    `const config = { ...wu.loadConfig({ WU_MCP_TOKEN: '${token}' }), port: 0 };
    const puente = await new wu.Puente(config).ready();
    for (const params of [{ text: 'a'.repeat(9e6) }, {}])
      console.log(await puente.enviar('status', params).catch(({ message }) => message), puente.address());
    await puente.close();
    const next = await new wu.Puente(config).ready();
    console.log(await next.enviar('status').catch(({ code }) => code));
    await next.close();`,
    '--wasm-max-mem-pages=100',
  );
  assert.match(stdout, /^(.*core has stopped.*out of memory.*Start the relay again null\n){2}NoPage\n$/);
  assert.match(stderr, /core has stopped/);
});
