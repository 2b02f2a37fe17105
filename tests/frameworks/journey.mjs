// From an app, through the two commands and the dev server, to an agent at work; and then to a build.

import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ask, envOf, filesIn, npmInstall, spawnServer, startServer, succeed } from '../setup/shell.mjs';
import { entryIn, newUser, run, write } from '../setup/user.mjs';
import { chromiumPath, launchChromium } from '../support/browsers.mjs';
import { freePort } from '../support/ports.mjs';
import { fullTarball } from '../support/tarball.mjs';
import { until } from '../support/wait.mjs';
import { workTheLoop } from './loop.mjs';

async function setUp(user, root, app) {
  const { scripts, dependencies, manifest = { type: 'module' } } = app;
  write(join(root, 'package.json'), JSON.stringify({ private: true, ...manifest, scripts, dependencies }));
  for (const [path, text] of Object.entries({ ...app.files, ...app.orders?.files })) write(join(root, path), text);
  await npmInstall(root, '--save-dev', fullTarball());

  const init = () => succeed(root, ['npx', 'wu-mcp-server', 'init'], envOf(user));
  const before = filesIn(root);
  const printed = await init();
  const after = filesIn(root);
  assert.deepEqual(
    Object.keys(after).filter((path) => after[path] !== before[path]),
    ['.mcp.json', app.config],
  );
  assert.match(printed, new RegExp(`App +${app.framework}, .*\\(edited\\)[^]*\\n\\+\\s+readDiagnostics: true`));
  assert.match(entryIn(root).command, /node_modules\/wu-mcp-bridge\/native\/.*\/wu-mcp-server$/);
  await init();
  assert.deepEqual(filesIn(root), after);
}

/** The button's line and a throw's are right, as the page loads and after each of two hot updates. */
async function followEdits(editor, root, [path, text], tellsOfEdits) {
  for (const round of [0, 1, 2]) {
    const lineOf = (part) => `${path}:${text.split('\n').findIndex((line) => line.includes(part)) + 1}`;
    await editor.json('wu_wait_for', { text: `Fail ${round}`, timeout: 60_000 });
    const { component } = await editor.json('wu_inspect', { selector: '#fail' });
    assert.equal(component.source, lineOf('id="fail"'));
    const { errors } = (await editor.json('wu_click', { selector: '#fail' })).changes;
    assert.ok(errors.join().includes(`planted (${lineOf('throw new')})`), errors.join());
    await editor.json('wu_press_key', { key: 'Escape' });
    text = text
      .replace('function fail', `${'console.assert(true);\n'.repeat(10)}$&`)
      .replace(/Fail \d/, `Fail ${round + 1}`);
    if (round === 2) return;
    write(join(root, path), text);
    const waiting = editor.json('wu_wait_for', { edit: path, timeout: 45_000 });
    if (tellsOfEdits) assert.match(JSON.stringify(await waiting), new RegExp(`\\+ button ..Fail ${round + 1}`));
    else await assert.rejects(waiting, /cannot know/);
  }
}

/** The badge must not upset hydration, and axe-core has to come through any bundler. */
async function tryWhatIf(editor, page, url) {
  await editor.json('wu_mock', { url: '/api/teas', body: ['Assam'] });
  await editor.json('wu_goto', { url, settle: 30_000 });
  const { profile } = await editor.json('wu_run', {
    steps: [{ tool: 'wu_click', args: { text: 'Count 0' } }],
    profile: true,
  });
  assert.ok(
    profile.renders.length
      ? profile.renders.some(({ cause }) => /^state/.test(cause))
      : /No component/.test(profile.note),
    JSON.stringify(profile),
  );
  assert.deepEqual(await page.evaluate(async () => (await fetch('/api/teas')).json()), ['Assam']);
  await page.getByText('An agent fakes requests').click();
  const { messages, meanwhile } = await editor.json('wu_console', { level: 'error' });
  assert.deepEqual([messages.length, meanwhile.mocksEnded], [1, 'The person ended them'], JSON.stringify(messages));
  const { problems } = await editor.json('wu_check', { only: 'accessibility' });
  assert.ok(
    problems.some(({ kind }) => kind === 'page-has-heading-one'),
    JSON.stringify(problems),
  );
}

async function work(editor, page, url, edit) {
  const visit = async () => {
    await page.goto(url, { waitUntil: 'commit' });
    await editor.waitForPage();
  };
  // A first visit makes the dev server compile, and some then reload the page.
  await visit();
  await until(async () => /start-up fault/.test(JSON.stringify(await editor.json('wu_console').catch(String))));
  await page.waitForLoadState('networkidle');

  for (let load = 0; load < 3; load++) {
    await page.goto('about:blank');
    await until(async () => !(await editor.json('wu_conexion')).app_conectada);
    await visit();
    const { changes } = await editor.json('wu_click', { text: 'Count 0' });
    assert.match(JSON.stringify(changes), /Count 1/);
    const { messages } = await editor.json('wu_console', { level: 'error' });
    assert.equal(messages.length, 1, JSON.stringify(messages));
    assert.match(messages[0].message, /start-up fault\n.*fault\.js:1:/);
  }
  assert.doesNotMatch(JSON.stringify(await editor.json('wu_network')), /wu-mcp/);
  await tryWhatIf(editor, page, url);
  await edit(editor);
  await editor.json('wu_goto', { url });
  await editor.json('wu_click', { text: 'About' });
  await editor.json('wu_wait_for', { text: 'About us', timeout: 60_000 });
  assert.match((await editor.json('wu_snapshot')).snapshot, /heading "About us"/);
  // In Next's app router this is a server component.
  const { component } = await editor.json('wu_inspect', { selector: 'h1' });
  if (component) assert.match(component.source, /about\b.*:[12]$/);
  assert.equal((await editor.json('wu_pages')).pages.length, 1);
  await assert.rejects(editor.json('wu_evaluate', { script: '1' }), /runScripts/);
}

/** `call` gives a tool's result. No browser is open, and nothing has asked the dev server for a page. */
async function workWithNoTab(call, url) {
  assert.equal((await call('wu_open', {})).url.replace('127.0.0.1', 'localhost'), url);
  await call('wu_wait_for', { text: 'Count 0', timeout: 60_000 });
  await call('wu_open', { device: 'phone', colorScheme: 'dark' });
  const { changes } = await call('wu_fill', { fields: [{ selector: '[name=user]', value: 'Ada' }], submit: true });
  assert.equal(changes.title, 'user=Ada in the dark', JSON.stringify(changes));
  assert.equal((await call('wu_screenshot', {})).width, 390);
  assert.equal((await call('wu_open', { close: true })).closed, true);
}

async function checkGuards(port, token) {
  assert.equal(JSON.parse((await ask(port)).body).token, token);
  for (const changes of [
    { method: 'GET' },
    { origin: 'http://localhost:1', 'sec-fetch-site': null },
    { 'sec-fetch-site': 'same-site' },
    { host: `rebound.example:${port}` },
    { 'x-forwarded-for': '127.0.0.1' },
  ]) {
    const { status, body } = await ask(port, changes);
    assert.ok(status === 403 && !body.includes(token), JSON.stringify(changes));
  }
}

export function journey(name, app) {
  test(name, async (t) => {
    const user = newUser(t);
    const root = join(user.home, 'app');
    await setUp(user, root, app);
    const token = readFileSync(entryIn(root).env.WU_MCP_TOKEN_FILE, 'utf8').trim();
    const port = await freePort();
    const url = `http://localhost:${port}${app.path ?? '/'}`;
    const commandOf = (script) => ['npm', 'run', script, '--', '--port', port];

    const server = spawnServer(user, root, commandOf('dev'), { WU_MCP_BROWSER_PATH: chromiumPath() });
    const shell = async (tool, args) => (await user.cli(root, ['call', tool, JSON.stringify(args)])).stdout;
    const editor = await user.openEditor(root);
    await until(
      async () => /dev server is running/.test(await editor.json('wu_status').catch(String)),
      'the dev server',
      300_000,
    );
    await workWithNoTab(editor.json, url);
    await workWithNoTab(async (tool, args) => JSON.parse(await shell(tool, args)), url);
    const browser = await launchChromium();
    user.defer(() => browser.close());
    const home = Object.entries(app.files).find(([, text]) => text.includes('Fail 0'));
    const edit = (editor) => followEdits(editor, root, home, !name.includes('bundledDev'));
    const page = await browser.newPage();
    try {
      await work(editor, page, url, edit);
      const [origin, isTurbopack] = [new URL(url).origin, name.includes('Turbopack')];
      if (app.orders) await workTheLoop({ editor, page, root, user, origin, isTurbopack, orders: app.orders });
    } catch (error) {
      t.diagnostic(server.output());
      throw error;
    }
    const doctor = await run('npx', ['wu-mcp-server', 'doctor'], { cwd: root, env: envOf(user) });
    assert.match(doctor.stdout, new RegExp(`ok +app +${app.framework}, [^]*ok +round trip`));
    assert.doesNotMatch(server.output(), /\[wu-mcp]/);
    await checkGuards(port, token);
    await server.stop();

    // Some keep what their dev server made beside the build.
    rmSync(join(root, app.output), { recursive: true, force: true });
    await succeed(root, ['npm', 'run', 'build'], envOf(user));
    const built = Object.entries(filesIn(join(root, app.output), /^cache$/));
    assert.ok(built.some(([, text]) => text.includes('About us')));
    // The home folder of a test has our name in it too.
    const hasTrace = ([, text]) =>
      /wu.?mcp|auth_hello/i.test(text.replaceAll(/wu-mcp-\w{6}(\W+|%2F)home-/g, '')) || text.includes(token);
    assert.deepEqual(
      built.filter(hasTrace).map(([path]) => path),
      [],
    );

    if (app.scripts.start) {
      rmSync(join(root, 'node_modules/wu-mcp-bridge'), { recursive: true });
      await startServer(user, root, commandOf('start'), url);
      assert.ok(!(await ask(port)).body.includes(token));
    }
  });
}
