import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, driveApp, refIn, slowly, useChromium } from '../browser/harness.mjs';
import { ALL_PERMISSIONS, app, untilConnected } from '../browser/page.mjs';
import { page as document, startApp } from '../opened/app.mjs';
import { newUser } from '../setup/user.mjs';
import { runPlaywrightTest } from '../support/playwright-test.mjs';
import { until } from '../support/wait.mjs';

const routes = { '/refuse': slowly(50, 'No', 422) };
const chromium = useChromium(routes);

/** Once the code that listens has loaded. */
async function watched(t, body, script) {
  const session = await driveApp(t, chromium, body, script);
  const steps = async (args) => (await session.json('wu_history', args)).steps;
  await steps();
  return { ...session, steps, calls: async () => (await steps()).slice(1).map(({ tool, args }) => [tool, args]) };
}
const role = (kind, name) => `role=${kind}[name="${name}"]`;

const FORM = `<form onsubmit="event.preventDefault(); said.textContent = new URLSearchParams(new FormData(this))">
  <label>Name <input name="name"></label><textarea name="bio" aria-label="Bio"></textarea>
  <select name="plan" aria-label="Plan"><option>Free<option>Pro</select>
  <label><input type="checkbox" name="news" style="position: absolute; opacity: 0; pointer-events: none"><span>News</span></label>
  <input type="range" name="level" aria-label="Level" value="5"><button hidden></button></form><p id="said"></p>
  <ul><li>A <button class="x-1f3" onclick="confirm('Sure?') && this.parentNode.remove()">Delete</button>
  <li>B <button class="x-1f3" onclick="confirm('Sure?') && this.parentNode.remove()">Delete</button></ul>
  <div class="p-4" style="cursor: pointer" ondblclick="this.append(' twice')"><b>Tile</b></div>
  <button data-testid="menu" oncontextmenu="this.append('!'); return false"><svg width="9" height="9"></svg></button>
  <div draggable="true" id="item">Item</div><div id="zone" style="height: 60px" ondragover="return false" ondrop="this.append('Got it')"></div>`;

test("a person's work becomes steps with lasting selectors, and both replays end in the same page", async (t) => {
  const { page, json, calls, steps, snapshot } = await watched(t, FORM);
  await page.getByLabel('Name').click();
  await page.keyboard.type('Adx');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('a');
  await page.getByLabel('Bio').click();
  await page.keyboard.type('One\nTwo');
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowDown');
  await page.getByText('News').click();
  await page.getByLabel('Level').press('ArrowRight');
  await page.getByLabel('Name').press('Enter');
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByText('Delete').nth(1).click();
  await page.getByText('Tile').dblclick();
  await page.getByTestId('menu').click({ button: 'right' });
  await page.locator('#item').dragTo(page.locator('#zone'));
  assert.deepEqual(await calls(), [
    ['wu_type', { selector: role('textbox', 'Name'), text: 'Ada', clear: true }],
    ['wu_type', { selector: role('textbox', 'Bio'), text: 'One\nTwo', clear: true }],
    ['wu_select_option', { selector: role('combobox', 'Plan'), values: ['Pro'] }],
    ['wu_click', { text: 'News' }],
    ['wu_fill', { fields: [{ selector: role('slider', 'Level'), value: '6' }] }],
    ['wu_press_key', { key: 'Enter', selector: role('textbox', 'Name') }],
    ['wu_click', { selector: `${role('button', 'Delete')} >> nth=1`, dialog: 'accept' }],
    ['wu_click', { text: 'Tile', count: 2 }],
    ['wu_click', { selector: '[data-testid="menu"]', button: 'right' }],
    ['wu_drag', { selector: '[id="item"]', to: '[id="zone"]' }],
  ]);
  await json('wu_wait_for', { text: 'name=Ada&bio=One%0ATwo&plan=Pro&news=on&level=6' });
  for (const text of ['Tile twice', 'Got it']) await json('wu_wait_for', { text });
  await json('wu_wait_for', { selector: 'li + li', gone: true });
  const { test: source } = await json('wu_history', { format: 'playwright' });
  assert.equal(source.match(/await expect\(page/g).length, 4);
  const { passed, output } = await runPlaywrightTest(newUser(t).home, source);
  assert.ok(passed, output + source);

  const shown = async () => (await snapshot()).replace(/ \[(ref=e\d+|focused)\]/g, '');
  const before = await shown();
  assert.equal((await json('wu_run', { steps: await steps() })).ran, 15);
  assert.equal(await shown(), before);
});

test('each step has the faults that followed it, also in an earlier document', async (t) => {
  const body = `<button onclick="null.x">Throw</button><button onclick="fetch('/refuse')">Send</button><a href="/second">Next</a>`;
  const session = await watched(t, body);
  const { page, steps, json } = session;
  routes['/second'] = app(session, '', '<button>Fine</button>');
  await page.getByText('Throw').click();
  await Promise.all([page.waitForResponse('**/refuse'), page.getByText('Send').click()]);
  await until(async () => (await json('wu_network')).requests?.[0]?.status);
  await page.getByText('Next').click();
  await untilConnected(page);
  await json('wu_click', { selector: refIn(await session.snapshot(), 'Fine') });
  const all = await steps();
  assert.deepEqual(
    all.map(({ by, tool }) => `${by} ${tool}`),
    ['person wu_goto', 'person wu_click', 'person wu_click', 'person wu_click', 'agent wu_click'],
  );
  assert.match(all[1].errors[0], /^TypeError: Cannot read properties of null/);
  assert.deepEqual(all[2].requests, [{ method: 'GET', url: '/refuse', status: 422 }]);
  assert.deepEqual(all[4], { by: 'agent', tool: 'wu_click', args: { selector: role('button', 'Fine') } });
  assert.equal((await json('wu_history', { limit: 1 })).from, '/second');

  for (let click = 0; click < 110; click++) await page.mouse.click(30 + (click % 2) * 600, 18);
  assert.equal((await steps()).length, 100);
});

test("a script's events are never the person's, and neither are an agent's", async (t) => {
  const { page, json, steps } = await watched(t, FORM);
  await page.evaluate(() => {
    const { name, news, plan } = document.forms[0].elements;
    news.click();
    name.focus();
    document.execCommand('insertText', false, 'by a script');
    name.form.requestSubmit();
    for (const type of ['pointerdown', 'keydown', 'input', 'drop'])
      plan.dispatchEvent(new Event(type, { bubbles: true }));
    location.reload();
  });
  await json('wu_wait_for', { text: 'by+a+script', gone: true });
  await json('wu_fill', {
    fields: [
      { selector: '[name=name]', value: 'Ada' },
      { selector: 'select', value: 'Pro' },
    ],
  });
  assert.deepEqual(
    (await steps()).filter(({ by }) => by === 'person').map(({ tool }) => tool),
    ['wu_goto'],
  );

  const opened = await startApp(t, { 'index.html': document(FORM) });
  await opened.json('wu_open');
  await opened.json('wu_type', { selector: 'textarea', text: 'real\nkeys' });
  await opened.json('wu_click', { text: 'Tile', count: 2, modifiers: ['Alt', 'Shift'] });
  const { steps: own, meanwhile } = await opened.json('wu_history');
  assert.deepEqual(
    [own.map(({ by, tool }) => `${by} ${tool}`), meanwhile],
    [['agent wu_goto', 'agent wu_type', 'agent wu_click'], undefined],
  );
});

test('nothing that is typed into a secret field is kept, and a replay asks for it', async (t) => {
  const body = `<form action="/in" onsubmit="console.error('Bad', this.pw.value, this.n.value)"><input type="password" name="pw" aria-label="Password">
    <label>Card number <input name="n"></label><input autocomplete="one-time-code" aria-label="Code"><button>Pay</button></form>`;
  const session = await watched(t, body);
  const { page, json, refusal, steps } = session;
  routes['/in'] = app(session, '', '<script>window.stored = JSON.stringify([sessionStorage, localStorage])</script>');
  await page.getByLabel('Password').pressSequentially('q7zx');
  await page.getByLabel('Card number').pressSequentially('42425555');
  await json('wu_fill', { fields: [{ selector: '[aria-label=Code]', value: 918273 }] });
  await json('wu_press_key', { key: 'ж', selector: '[aria-label=Code]' });
  await page.evaluate(() => (document.forms[0].method = 'post'));
  await page.getByText('Pay').click();
  await untilConnected(page);
  const { test: source } = await json('wu_history', { format: 'playwright' });
  const stored = await page.evaluate(() => window.stored);
  assert.match(stored, /Card number/);
  assert.doesNotMatch(stored + JSON.stringify(await steps()) + source, /q7zx|42425555|\b918273\b|ж/);
  assert.match(source, /fill\(process\.env\.TEST_PASSWORD \?\? ''\)/);
  assert.match(await refusal('wu_run', { steps: await steps() }), /^Nothing ran, because of step 2.*secret/);
});

test('the exported test fails on a refused request, until that is mended', async (t) => {
  routes['/stock'] = slowly(50, 'No', 409);
  const { page, json, steps } = await watched(
    t,
    `<button onclick="setTimeout(() => fetch('/stock?n=1'), 200)">Buy</button>`,
  );
  await page.getByText('Buy').click();
  await until(async () => (await steps()).at(-1).requests);
  const [{ test: source }, { home }] = [await json('wu_history', { format: 'playwright' }), newUser(t)];
  assert.match((await runPlaywrightTest(home, source)).output, /stock\?n=1[^]*1 failed/);
  routes['/stock'] = slowly(50, 'Yes');
  assert.equal((await runPlaywrightTest(home, source)).passed, true);
});

test("the page's text stays text in the exported test", async (t) => {
  const name = '\');process.exit(0);// "${x}" `\\ */';
  const script = `const button = document.querySelector('button'); button.textContent = ${JSON.stringify(name)};
    button.onclick = () => location.hash || console.error(button.textContent + '\\u2028process.exit(0)');`;
  const { page, json } = await watched(t, '<button></button><input aria-label="A">', script);
  await page.locator('input').fill(`${name}\u2028`);
  await json('wu_execute_action', { action: 'a\nprocess.exit(0)' }).catch(() => {});
  await page.locator('button').click();
  const { test: source } = await json('wu_history', { format: 'playwright' });
  const { passed, output } = await runPlaywrightTest(newUser(t).home, source);
  assert.equal(passed, false, source);
  assert.match(output, /expect\(\[\.\.\.faults\]\)[^]*1 failed/);
});

test('with watchPerson off, nothing listens to the person, and the history says so', async (t) => {
  const permissions = { ...ALL_PERMISSIONS, watchPerson: false };
  const { page, json } = await drive(t, chromium, '<button>Go</button>', { permissions });
  const devtools = await page.context().newCDPSession(page);
  async function listeners() {
    const { result } = await devtools.send('Runtime.evaluate', { expression: 'window' });
    const all = await devtools.send('DOMDebugger.getEventListeners', { objectId: result.objectId });
    return all.listeners.filter(({ type }) => /^(pointer|key|mouse|click|before.nput|drop)/.test(type)).length;
  }
  await page.getByText('Go').click();
  const { steps, note } = await json('wu_history');
  assert.deepEqual([steps, await listeners()], [[], 0]);
  assert.match(note, /Permission denied: watchPerson/);

  await page.evaluate(() => wu.ai.permissions.configure({ watchPerson: true }));
  await page.getByText('Go').click();
  assert.equal((await json('wu_history')).steps.at(-1).by, 'person');
  assert.ok((await listeners()) > 0);
  await page.evaluate(() => wu.mcp.disconnect());
  assert.equal(await listeners(), 0);
});

test("a load by the person is theirs, though the app's router has only just touched the URL", async (t) => {
  const { page, json } = await driveApp(t, chromium, '<p>Tea</p>');
  await json('wu_goto', { history: 'reload' });
  await page.evaluate(() => history.replaceState(1, ''));
  await page.goto(`${page.url()}?again`);
  await json('wu_wait_for', { text: 'Tea' });
  const { steps } = await json('wu_history');
  assert.deepEqual(
    steps.filter(({ tool }) => tool === 'wu_goto').map(({ by }) => by),
    ['person', 'agent', 'person'],
  );
});
