// A developer's loop in one framework: edit and look, hit a fault, and check its fix.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { edit, write } from '../setup/user.mjs';
import { runPlaywrightTest } from '../support/playwright-test.mjs';
import { until } from '../support/wait.mjs';

const ROUNDS = Number(process.env.WU_MCP_EDIT_ROUNDS ?? 4);
const PATIENT = { timeout: 45_000 };
const THROWN_AT = ':3';

async function editAndLook({ editor, page, root, orders: { sheet, component } }) {
  const change = (path, from, to) => edit(join(root, path), (text) => text.replace(from, to));
  const sidebar = () => page.evaluate(() => document.querySelector('.sidebar').offsetWidth);
  for (let round = 0, was = 200; round < ROUNDS; round++) {
    const width = 240 + round * 3;
    change(sheet, /width: \d+px/, `width: ${width}px`);
    // Every other update has landed before the call.
    if (round % 2) await until(async () => (await sidebar().catch(() => 0)) === width);
    const answer = await editor.json('wu_wait_for', { edit: sheet, ...PATIENT });
    assert.match(
      answer.changes.visual ?? '',
      new RegExp(`^.*"Menu 0".*: went from ${was}×100 to ${width}×100`),
      JSON.stringify(answer),
    );
    assert.equal(answer.edit, 'updated');
    was = width;
  }

  change(component, 'Menu 0', 'Menu 1');
  const { changes } = await editor.json('wu_wait_for', { edit: component, ...PATIENT });
  assert.match(changes.dom, /^- .*Menu 0"\n\+ .*Menu 1"$/);

  change(component, 'Menu 1', 'Menu {{ 2 +* }}');
  const { content } = await editor.client.callTool({ name: 'wu_wait_for', arguments: { edit: component, ...PATIENT } });
  const failure = JSON.parse(content[0].text);
  assert.deepEqual(
    [failure.met, failure.edit, typeof failure.buildError],
    [false, 'failed', 'string'],
    content[0].text,
  );
  // Where Next may stop drawing after a failure, the files saved just before are named for that.
  const { oldCode } = (await editor.json('wu_status')).meanwhile;
  assert.deepEqual(
    oldCode.filter((line) => !line.includes('may stop drawing')),
    [`${component}: its update failed`],
  );
  change(component, /Menu \{\{.*?\}\}/, 'Menu 3');
  const { note } = await editor.json('wu_wait_for', { edit: component, ...PATIENT });
  if (/may be old/.test(note)) await editor.json('wu_goto', { history: 'reload', settle: 30_000 });
  assert.equal(await page.textContent('aside'), 'Menu 3');

  // With no wait, a read is about the new code, or says that it is not.
  change(component, 'Menu 3', 'Menu 4');
  const { snapshot, meanwhile } = await editor.json('wu_snapshot');
  const told = meanwhile?.[snapshot.includes('Menu 4') ? 'edits' : 'oldCode'];
  assert.ok(told?.join().includes(component), JSON.stringify({ snapshot, meanwhile }));
  await editor.json('wu_wait_for', { edit: component, ...PATIENT });
}

async function hitAFault({ editor, page, url, root, orders, user }) {
  const place = orders.server + THROWN_AT;
  await page.goto(url, { waitUntil: 'networkidle' });
  await page.getByLabel('Name').click();
  await page.keyboard.type('Ada L');
  await page.getByLabel('Gift').click();
  await page.getByRole('button', { name: 'Order' }).click();
  await page.getByText('Not saved').waitFor();

  const { steps } = await editor.json('wu_history', { limit: 4 });
  assert.deepEqual(
    steps.map(({ by, tool, args }) => [by, tool, args]),
    [
      ['person', 'wu_goto', { url: orders.path }],
      ['person', 'wu_type', { selector: 'role=textbox[name="Name"]', text: 'Ada L', clear: true }],
      ['person', 'wu_click', { selector: 'role=checkbox[name="Gift"]' }],
      ['person', 'wu_click', { selector: 'role=button[name="Order"]' }],
    ],
  );
  assert.equal(steps[3].requests[0].status, 500);
  assert.ok(steps[3].serverErrors.join().includes(`(${place})`), JSON.stringify(steps));
  const { test } = await editor.json('wu_history', { limit: 4, format: 'playwright' });
  const folder = join(user.home, 'playwright');
  assert.match((await runPlaywrightTest(folder, test)).output, /500 http.*\/api\/orders[^]*1 failed/);

  // The agent's own click tells the same at once.
  const failing = (await editor.json('wu_run', { steps })).steps[3].changes;
  assert.match(failing.serverErrors[0], /not iterable/, JSON.stringify(failing));
  assert.ok(failing.serverErrors[0].endsWith(`(${place})`), JSON.stringify(failing));
  const { messages } = await editor.json('wu_console', { source: 'server', level: 'error' });
  assert.ok(
    messages.some(({ message }) => message.includes(`placeOrder (${place}:`)),
    JSON.stringify(messages),
  );
  if (orders.brokenPage) {
    const { changes } = await editor.json('wu_goto', { url: orders.brokenPage, settle: 30_000 });
    assert.ok(changes.serverErrors?.join().includes(`(${place})`), JSON.stringify(changes));
    await editor.json('wu_goto', { url: orders.path, settle: 30_000 });
  }

  const file = join(root, orders.server);
  write(file, readFileSync(file, 'utf8').replace('/^\\w+$/', '/\\w+/'));
  // Whether the page reloads for a file of the server's is the framework's choice.
  const { content } = await editor.client.callTool({
    name: 'wu_wait_for',
    arguments: { edit: orders.server, ...PATIENT },
  });
  assert.match(JSON.parse(content[0].text).edit, /^(not loaded|updated|reloaded)$/, content[0].text);
  const replay = await editor.json('wu_run', {
    steps: [...steps, { tool: 'wu_wait_for', args: { text: 'Thanks, Ada', ...PATIENT } }],
  });
  assert.deepEqual([replay.ran, replay.steps[3].changes.serverErrors], [5, undefined]);
  const { passed, output } = await runPlaywrightTest(folder, test);
  assert.ok(passed, output + test);
}

/** Holds our later code back until Next's client has first spoken. Under Turbopack, it may not speak again. */
async function loadLate(page) {
  const spoken = page
    .waitForEvent('websocket', { predicate: (socket) => socket.url().includes('/_next/'), ...PATIENT })
    .then((socket) =>
      socket.waitForEvent('framesent', { predicate: ({ payload }) => /success/.test(payload), ...PATIENT }),
    );
  let held = 0;
  await page.route('**/@wu-mcp/dom.js', async (route) => {
    held++;
    await spoken;
    await route.continue();
  });
  return async () => {
    await until(() => held, 'our later code to be asked for');
    await spoken;
    await page.unrouteAll({ behavior: 'wait' });
  };
}

/** `orders` is one of those in order-pages.mjs, and `page` a tab whose input is a person's. */
export async function workTheLoop(setting) {
  const { editor, page, origin, orders, isTurbopack } = setting;
  const url = origin + orders.path;
  const loaded = isTurbopack && (await loadLate(page));
  await page.goto(url, { waitUntil: 'networkidle', ...PATIENT });
  if (loaded) await loaded();
  await editor.json('wu_wait_for', { text: 'Menu 0', ...PATIENT });
  await editAndLook(setting);
  await hitAFault({ ...setting, url });
}
