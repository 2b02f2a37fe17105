import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { launchChromium } from '../support/browsers.mjs';
import { binaryPath } from '../support/paths.mjs';
import { freePort } from '../support/ports.mjs';
import { newToken, startRelay } from '../support/relay.mjs';
import { serveSite } from '../support/site.mjs';
import { until } from '../support/wait.mjs';
import { edit, newUser } from './user.mjs';

const PATIENT = ['--wait', '60'];
const HASTY = ['--wait', '0'];

let browser, site;
before(async () => {
  browser = await launchChromium();
  site = await serveSite({ '/': '<!doctype html><button>Buy</button>' });
});
after(() => Promise.all([site.close(), browser.close()]));

async function openPage(user, { port, token }, title = 'Shop') {
  const page = await browser.newPage();
  user.defer(() => page.close());
  await page.goto(site.url);
  await page.evaluate(
    async ([port, token, title]) => {
      window.wu = (await import('/bridge/index.js')).default;
      document.title = title;
      wu.ai.init({ permissions: { readDOM: true } });
      wu.ai.action('echo', { handler: (params) => params });
      wu.ai.action('title', { handler: () => title });
      await wu.mcp.connect(`ws://localhost:${port}`, { token });
    },
    [port, token, title],
  );
  return page;
}

/** A project, with `call` and `doctor` run in a folder below it. */
async function setUp(t) {
  const user = newUser(t);
  const project = await user.newProject();
  const cwd = join(project.root, 'src');
  mkdirSync(cwd);
  async function expect(code, args, env) {
    const { stdout, stderr, ...ran } = await user.cli(cwd, args, env);
    assert.equal(ran.code, code, stdout + stderr);
    assert.ok(!(stdout + stderr).includes(project.token));
    return code ? stdout + stderr : stdout;
  }
  return {
    user,
    project,
    cwd,
    call: async (...args) => JSON.parse(await expect(0, ['call', ...args, ...PATIENT])),
    ok: (args, env) => expect(0, args, env),
    fails: (args, env) => expect(1, args, env),
  };
}

test('--help lists the commands and the variables, and --version the version', async (t) => {
  const { ok } = await setUp(t);
  assert.match(await ok(['--help']), /init[^]*doctor[^]*call[^]*WU_MCP_TOKEN[^]*WU_MCP_LOG/);
  assert.match(await ok(['--version']), /^wu-mcp-server \d+\.\d+\.\d+\n$/);
});

describe('call', () => {
  test('that holds the port stays until an overlapping one has its answer', async (t) => {
    const { user, project, call } = await setUp(t);
    const page = await openPage(user, project);
    await page.evaluate(() => {
      window.finish = [];
      wu.ai.action('hold', { handler: () => new Promise((resolve) => window.finish.push(resolve)) });
    });
    const calls = [];
    for (const count of [1, 2]) {
      calls.push(call('app_hold'));
      await page.waitForFunction((count) => window.finish.length === count, count);
    }
    await page.evaluate(() => window.finish[0]('first'));
    // Several calls from start to end show that the first has had the time to leave.
    for (let round = 0; round < 3; round++) assert.equal((await call('app_title')).result, 'Shop');
    await page.evaluate(() => window.finish[1]('second'));
    assert.deepEqual(
      (await Promise.all(calls)).map(({ result }) => result),
      ['first', 'second'],
    );
  });

  test('is the relay while none runs, and joins one that does', async (t) => {
    const { user, project, call } = await setUp(t);
    await openPage(user, project);
    assert.equal((await call('app_title')).result, 'Shop');
    const editor = await user.openEditor(project.root);
    await editor.waitForAction('app_title');
    assert.equal((await call('app_title')).result, 'Shop');
    assert.equal((await editor.json('app_title')).result, 'Shop');
  });

  test('prints a long result whole, saves an image, and exits 1 on each kind of error', async (t) => {
    const { user, project, cwd, call, fails } = await setUp(t);
    const editor = await user.openEditor(project.root);
    const page = await openPage(user, project);
    await editor.waitForAction('app_echo');

    const params = { long: 'ñ🛒"'.repeat(40_000), cut: '\ud83d', control: '\u001b[2J\u009b' };
    const input = `\ufeff${JSON.stringify(params, null, 2).replaceAll('\n', '\r\n')}`;
    const options = { cwd, env: { HOME: user.home }, input, encoding: 'utf8' };
    const printed = execFileSync(binaryPath(), ['call', 'app_echo', '-', ...PATIENT], options);
    assert.deepEqual(JSON.parse(printed).result, params);
    assert.doesNotMatch(printed.trimEnd(), /\p{Cc}/u);

    const { width } = await call('wu_screenshot', '--image', 'shot.png');
    const png = readFileSync(join(cwd, 'shot.png'));
    assert.deepEqual([png.toString('latin1', 1, 4), png.readUInt32BE(16)], ['PNG', width]);

    for (const [args, message] of [
      [['wu_click', '{"text":"Buy"}'], /Permission denied: modifyDOM/],
      [['wu_click', '{"text":[]}'], /text/],
      [['wu_click', '{text:Buy}'], /not a JSON object.*line 1 column 2/],
      [['wu_click', '[]'], /not a JSON object/],
      [['snapshot'], /no tool "snapshot".*wu_snapshot/],
      [['app_nothing'], /no tool "app_nothing".*app_echo/],
      [['wu_status', '--image', 'none.png'], /no image/],
      [['wu_screenshot', '--image', 'no/folder.png'], /cannot write no\/folder.png/],
    ]) {
      assert.match(await fails(['call', ...args, ...HASTY]), message);
    }

    const late = call('app_late');
    await call('wu_status');
    await page.evaluate(() => void wu.ai.action('late', { handler: () => 'here' }));
    assert.equal((await late).result, 'here');
  });

  test('never guesses between pages', async (t) => {
    const { user, project, call, fails } = await setUp(t);
    const editor = await user.openEditor(project.root);
    await openPage(user, project, 'One');
    await openPage(user, project, 'Two');
    await until(async () => (await editor.json('wu_pages')).pages.filter(({ title }) => title).length === 2);

    const { pages } = await call('wu_pages');
    const refusal = await fails(['call', 'app_title']);
    assert.equal(pages.length, 2);
    for (const { id, title } of pages) {
      assert.ok(refusal.includes('--page') && refusal.includes(`${id} "${title}"`), refusal);
      assert.equal((await call('app_title', '--page', id)).result, title);
    }
    assert.match(await fails(['call', 'app_title', '--page', 'gone', ...HASTY]), /no page has the id "gone"[^]*"Two"/);
  });

  test("takes the shell's variables where it has a token, and otherwise needs init", async (t) => {
    const { user, ok, fails } = await setUp(t);
    assert.match(await fails(['call', 'app_title', ...HASTY]), /No page is connected/);
    const outside = await user.cli(user.home, ['call', 'wu_status']);
    assert.equal(outside.code, 1);
    assert.match(outside.stderr, /not set up.*wu-mcp-server init/);

    const relay = await startRelay();
    user.defer(relay.close);
    await openPage(user, relay, 'By hand');
    const env = { WU_MCP_TOKEN: relay.token, WU_MCP_PORT: String(relay.port) };
    assert.match(await ok(['call', 'wu_execute_action', '{"action":"title"}', ...PATIENT], env), /By hand/);
    assert.match(await fails(['call', 'app_title'], env), /WU_MCP_PROFILE=agent/);
  });
});

describe('doctor', () => {
  test('passes with a page, alone or beside a client, and names the permissions that are off', async (t) => {
    const { user, project, ok } = await setUp(t);
    await openPage(user, project);
    const report = await ok(['doctor', ...PATIENT]);
    assert.match(report, /^ok +configuration.*\nok +client.*\nok +port .*free.*\nok +page .*"Shop".*\nok +round trip/);
    assert.match(report, /permissions +off: .*modifyDOM/);
    assert.doesNotMatch(report, /readDOM|executeActions/);

    await user.openEditor(project.root);
    assert.match(await ok(['doctor', ...PATIENT]), /ok +port .*held by a relay[^]*ok +round trip/);
  });

  test('says why there is no page', async (t) => {
    const { user, project, fails } = await setUp(t);
    await user.openEditor(project.root);
    const report = () => fails(['doctor', ...HASTY]);
    assert.match(await report(), /FAIL +page .*No page has tried/);
    await openPage(user, { port: project.port, token: newToken() });
    await until(async () => /FAIL +page .*wrong token/.test(await report()), 'the wrong token to be named');
  });

  test('fails the round trip of a page that is stuck', async (t) => {
    const { user, project, fails } = await setUp(t);
    const editor = await user.openEditor(project.root);
    const page = await openPage(user, project);
    await editor.waitForAction('app_title');
    await Promise.all([page.waitForEvent('dialog'), page.evaluate(() => void setTimeout(alert))]);
    assert.match(await fails(['doctor'], { WU_MCP_TIMEOUT: '200' }), /ok +page[^]*FAIL +round trip .*reload/);
  });

  test('says who holds the port', async (t) => {
    const { user, project, fails } = await setUp(t);
    const stranger = await startRelay({ port: project.port });
    user.defer(stranger.close);
    assert.match(await fails(['doctor']), new RegExp(`FAIL +port .*${project.port}.*another token`));
    await stranger.close();

    const program = createServer((_request, response) => response.end()).listen(project.port, '127.0.0.1');
    user.defer(() => program.close().closeAllConnections());
    await once(program, 'listening');
    assert.match(await fails(['doctor']), /FAIL +port .*another program.*delete .*wu-mcp-server init/);
    assert.match(await fails(['call', 'app_title', ...PATIENT]), /another program/);
  });

  test('finds each fault in the configuration', async (t) => {
    const { user, project, fails } = await setUp(t);
    const report = (env) => fails(['doctor', ...HASTY], env);
    assert.match((await user.cli(user.home, ['doctor'])).stdout, /^FAIL +configuration .*wu-mcp-server init/);
    assert.match(await report({ WU_MCP_TOKEN: 'short' }), /FAIL +configuration +WU_MCP_TOKEN/);
    assert.match(await report({ WU_MCP_PORT: String(await freePort()) }), /FAIL +configuration .*WU_MCP_PORT hides/);

    const file = join(project.root, '.mcp.json');
    const good = readFileSync(file, 'utf8');
    for (const [from, to, finding] of [
      [binaryPath(), '/gone/wu-mcp-server', /FAIL +client .*command does not exist.*init/],
      ['"env": {', '"env": { "WU_MCP_TIMEOUT": "1",', /FAIL +configuration +WU_MCP_TIMEOUT/],
      ['"env": {', `"env": { "WU_MCP_TOKEN": "${project.token}",`, /FAIL +client .*holds a token/],
      ['"agent"', '"agnet"', /FAIL +client .*WU_MCP_PROFILE/],
      ['"env": {', '"env": { // ours', /FAIL +client +Claude Code ignores.*line 7/],
      ['"env": {', '"env" {', /FAIL +client .*line 7/],
    ]) {
      edit(file, () => good.replace(from, to));
      assert.match(await report(), finding);
    }
    cpSync(join((await user.newProject('other')).root, '.mcp.json'), file);
    assert.match(await report(), /FAIL +client .*another machine or folder.*init/);

    chmodSync(project.tokenFile, 0o644);
    assert.match(await report(), /FAIL +configuration +other users can read/);
    writeFileSync(project.tokenFile, 'short');
    assert.ok((await report()).includes(`bytes long: ${project.tokenFile}. Run \`wu-mcp-server init\``));
    rmSync(project.tokenFile);
    assert.match(await report(), /FAIL +configuration .*token is gone.*init/);
  });
});
