import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { page, startApp } from '../opened/app.mjs';
import { ask } from '../setup/shell.mjs';
import { until } from '../support/wait.mjs';
import { startWithTab } from './tab.mjs';

const FILES = {
  'index.html': page(`<button onclick="fetch('/fail', { method: 'POST' })">Save</button><a href="/fail">Report</a>
    <button onclick="this.textContent = 'Done'">Quiet</button>`),
  'api.mjs': `export function answer({ url }, response, next) {
  const fail = () => { throw new TypeError('no stock'); };
  if (url.startsWith('/say')) eval(decodeURIComponent(url.slice(5)));
  else if (url !== '/fail') return next();
  else try { fail(); } catch (error) { console.error(error); response.statusCode = 500; }
  response.end('Plain');
}`,
};
const OPTIONS = {
  routes: "import(process.cwd() + '/api.mjs').then(({ answer }) => answer(request, response, next))",
  env: { STRIPE_API_KEY: 'value-of-a-variable' },
};
const FAULT = 'TypeError: no stock (api.mjs:2)';

let app;
before(async (t) => (app = await startWithTab(t, FILES, OPTIONS)));
const onServer = (script, server = app) => fetch(`${server.url}/say?${encodeURIComponent(script)}`);
const readLog = (args, client = app) => client.json('wu_console', { source: 'server', ...args });

test("an act's failed request comes with the server's error, once, and the terminal still has it", async () => {
  const { changes } = await app.json('wu_click', { text: 'Save' });
  assert.deepEqual([changes.requests[0].status, changes.serverErrors], [500, [FAULT]]);
  assert.equal((await app.json('wu_status')).meanwhile, undefined);
  await until(() => /TypeError: no stock\n +at fail \(file:/.test(app.server.output()));
});

test('an error outside an act is in the next result, and in no later act', async () => {
  await fetch(`${app.url}/fail`);
  const { changes, meanwhile } = await app.json('wu_click', { text: 'Quiet' });
  assert.deepEqual([changes.serverErrors, meanwhile], [undefined, { serverErrors: [FAULT] }]);
});

test('the log has levels, and is bounded and without secrets', async () => {
  await onServer("console.log('\\x1b[32mgreen\\x1b[0m'); console.warn('careful'); console.error('plain words')");
  const { messages } = await readLog({ limit: 3 });
  assert.deepEqual(
    messages.map(({ level, message }) => `${level} ${message}`),
    ['log green', 'warn careful', 'error plain words'],
  );
  await onServer(
    `console.error({ password: 'hunter22' }, 'postgres://me:pw@db/x', process.env.STRIPE_API_KEY, '${app.token}')`,
  );
  const told = JSON.stringify([await readLog({ limit: 1 }), await app.json('wu_status')]);
  assert.equal(told.match(/REDACTED/g).length, 8, told);
  for (const secret of ['hunter22', 'me:pw', 'value-of-a', app.token]) assert.ok(!told.includes(secret), secret);

  await onServer("for (let line = 0; line < 600; line++) console.log(line, 'é'.repeat(line > 500 ? 20000 : 1))");
  await until(async () => (await readLog({ limit: 1 })).messages[0].message.startsWith('599 '));
  const {
    total,
    messages: [last],
  } = await readLog({ limit: 1 });
  assert.deepEqual([total, last.message.length <= 8000], [500, true]);
  assert.equal((await app.call('wu_console', { source: 'server', limit: 500 })).isError, false);
});

test("only the app's own pages can ask for the errors", async () => {
  const asking = { path: '/@wu-mcp/news.json', origin: 'http://localhost:1', 'sec-fetch-site': 'same-site' };
  assert.equal((await ask(new URL(app.url).port, asking)).status, 403);
});

test('a bare 500 with no bridge still tells why, and the log needs no page', async () => {
  const { changes, settled } = await app.json('wu_click', { text: 'Report' });
  assert.deepEqual([changes.serverErrors, settled], [[FAULT], false]);
  assert.match(
    (await readLog({ level: 'error', limit: 1 })).messages[0].message,
    /^TypeError: no stock\n +at fail \(api\.mjs:2:/,
  );
  const shell = await app.user.cli(app.root, ['call', 'wu_console', '{"source":"server","limit":1}']);
  assert.match(shell.stdout, /no stock/);
  assert.deepEqual((await app.answer('wu_open', { url: '/fail' })).serverErrors, [FAULT]);
});

test('without readServerLog nothing of the log is had, even by a page that grants itself the flag', async (t) => {
  const permissions = { readDOM: true, modifyDOM: true, readDiagnostics: true, navigate: true };
  const grant =
    "<script>window[Symbol.for('wu-mcp-bridge')].ai.permissions.configure({ readServerLog: true })</script>";
  const files = { ...FILES, 'index.html': FILES['index.html'].replace('</body>', grant) };
  const closed = await startApp(t, files, { ...OPTIONS, permissions });
  await until(async () => /dev server is running/.test(await closed.refusal('wu_status')));
  assert.match(await closed.refusal('wu_console', { source: 'server' }), /Permission denied: readServerLog/);
  await closed.json('wu_open');
  assert.doesNotMatch(JSON.stringify(await closed.json('wu_click', { text: 'Save' })), /no stock/);
});
