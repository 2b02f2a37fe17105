// In an opened page, the pointer and the keyboard are the browser's own.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { AWKWARD_TEXT } from '../browser/every-command.mjs';
import { hasty, LEAVING_ACTS } from '../browser/pages/hasty.mjs';
import { slowlyServed } from './routes.mjs';
import { until } from '../support/wait.mjs';
import { page, startApp } from './app.mjs';

const LOG = `<script>
  window.log = [];
  for (const type of ['pointerdown', 'touchstart', 'click', 'dblclick', 'contextmenu', 'keydown', 'input', 'change', 'submit', 'wheel', 'drop'])
    addEventListener(type, (event) => log.push(event.isTrusted ? event.pointerType && type === 'pointerdown' ? event.pointerType : type : 'fake ' + type), true);
</script>`;
const PAGES = {
  'index.html': '<h1>Home</h1>',
  'form.html': `<form onsubmit="event.preventDefault(); said.textContent = 'Sent ' + this.who.value"><input name="who" aria-label="Name">
    <textarea aria-label="Bio"></textarea><label><input type="checkbox">News</label>
    <select aria-label="Plan"><option>Free<option>Pro</select><input type="file" aria-label="Photo"><button>Send</button></form><p id="said"></p>`,
  'pointer.html': `<style>#card p { display: none } #card:hover p { display: block }</style><div id="card">Card<p>Details</p></div>
    <button onclick="setTimeout(() => fetch('/slow').then(() => (this.textContent = 'Saved')), 200)">Save</button>
    <button onclick="this.textContent = confirm('Sure?')">Ask</button>
    <div id="item" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'A')">Item</div>
    <div id="zone" style="height: 80px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); this.textContent = 'Got ' + event.dataTransfer.getData('text/plain')">Zone</div>
    <div id="list" style="height: 60px; overflow: auto"><div style="height: 900px">Rows</div></div>
    <iframe style="border: 9px solid; padding: 30px; margin-left: 99px" srcdoc="<button onclick='this.textContent = event.isTrusted'>Inner</button>"></iframe>`,
  'consent.html': `<button id="allow">Allow</button><script type="module">
    const wu = window[Symbol.for('wu-mcp-bridge')];
    wu.ai.action('wipe', { confirm: true, handler: () => 'wiped' });
    wu.on('ai:tool:confirm', ({ data }) => {
      allow.onclick = (event) => event.isTrusted && wu.ai.confirmTool(data.callId);
      window.reject = () => wu.ai.rejectTool(data.callId);
    });
    window.askOnPress = () => (allow.onmousedown = () => (window.outcome = wu.ai.execute('wipe')));
  </script>`,
  'hasty.html': hasty('/index.html'),
  'windows.html': `<button onclick="window.open('/index.html')">Pop up</button>
    <button onclick="navigator.clipboard.writeText('Copied text')">Copy</button><input aria-label="Target">
    <a href="/export">Export</a> <a href="data:text/csv,a;b" download="rows.csv">Rows</a> <a href="/index.html">Home</a>
    <button onclick="setTimeout(() => (this.textContent = 'Then ' + confirm('Still there?')), 1500)">Later</button>`,
};

let app;
before(async (t) => {
  const files = Object.entries(PAGES).map(([name, body]) => [name, page(LOG + body)]);
  app = await startApp(t, Object.fromEntries(files), { routes: slowlyServed });
});
const open = (url, device = 'desktop') => app.json('wu_open', { url, device });
const takeLog = async () => [...new Set(await app.evaluate('log.splice(0)'))].join();

test('keys are real, and so is what they set off', async () => {
  await open('/form.html');
  const typed = await app.json('wu_type', { selector: '[name=who]', text: 'Adé 👩‍👩‍👧', submit: true });
  assert.deepEqual([typed.currentValue, typed.submitted], ['Adé 👩‍👩‍👧', true]);
  assert.match(typed.changes.dom, /Sent Adé/);
  assert.equal(await takeLog(), 'keydown,input,change,click,submit');
  const text = `${AWKWARD_TEXT}\n\tend`;
  assert.equal((await app.json('wu_type', { selector: 'textarea', text })).currentValue, text);
  assert.match((await app.json('wu_press_key', { key: 'Shift+Tab' })).focused, /^input/);
  await app.json('wu_press_key', { key: 'Control+a' });
  await app.json('wu_press_key', { key: 'Backspace' });
  assert.equal(await app.evaluate('document.forms[0].who.value'), '');
  const fields = { '[name=who]': 'Grace Hopper', '[type=checkbox]': true, select: 'Pro' };
  const filled = await app.json('wu_fill', {
    fields: Object.entries(fields).map(([selector, value]) => ({ selector, value })),
    submit: true,
  });
  assert.match(filled.changes.dom, /Sent Grace Hopper/);
  assert.match(await app.snapshot(), /"News" \[checked\]/);
});

test('a native picker opens, and takes the keys', async () => {
  await open('/form.html');
  assert.match((await app.json('wu_click', { selector: 'select' })).note, /own picker is open/);
  await app.json('wu_press_key', { key: 'ArrowDown' });
  await app.json('wu_press_key', { key: 'Enter' });
  assert.equal(await app.evaluate('document.querySelector("select").value'), 'Pro');
  await app.json('wu_click', { selector: 'select' });
  assert.equal((await app.json('wu_click', { text: 'News' })).checked, true);
  assert.match(await app.refusal('wu_click', { selector: '[type=file]' }), /wu_upload/);
  await app.json('wu_upload', { selector: '[type=file]', files: [{ name: 'a.txt', text: 'a' }] });
  assert.equal(await app.evaluate('document.querySelector("[type=file]").files[0].name'), 'a.txt');
});

test('the mouse is real, and an act waits for what it sets off', async () => {
  await open('/pointer.html');
  assert.match((await app.json('wu_hover', { selector: '#card' })).changes.dom, /\+ .*Details/);
  assert.equal(await app.evaluate('card.matches(":hover")'), true);
  const { changes } = await app.json('wu_click', { text: 'Save' });
  assert.deepEqual([changes.requests[0].status, /Saved/.test(changes.dom)], [200, true]);
  await app.json('wu_click', { selector: '#zone', count: 2 });
  await app.json('wu_click', { selector: '#zone', button: 'right' });
  assert.equal(await takeLog(), 'mouse,click,dblclick,contextmenu');
  const asked = (await app.json('wu_click', { text: 'Ask', dialog: 'accept' })).changes;
  assert.deepEqual(
    [asked.dialogs, /"true"/.test(asked.dom)],
    [[{ type: 'confirm', message: 'Sure?', answer: 'accept' }], true],
  );
  assert.match((await app.json('wu_click', { text: 'Inner' })).changes.dom, /"true"/);
  await takeLog();

  const dragged = await app.json('wu_drag', { selector: '#item', to: '#zone' });
  assert.deepEqual([dragged.dropped, /Got A/.test(dragged.changes.dom)], [true, true]);
  assert.equal((await app.json('wu_drag', { selector: '#item', to: '#list' })).dropped, false);
  assert.equal((await app.json('wu_scroll', { selector: '#list', y: 120 })).y, 120);
  assert.equal(await takeLog(), 'mouse,drop,wheel');
});

test('on a phone a click is a tap, also on a page that is zoomed out', async () => {
  await open('/pointer.html', 'phone');
  assert.match((await app.json('wu_click', { text: 'Save' })).changes.dom, /Saved/);
  assert.equal(await takeLog(), 'touch,touchstart,click');
  await app.evaluate('document.querySelector("meta[name=viewport]").content = "width=1200"');
  assert.match((await app.json('wu_click', { text: 'Inner' })).changes.dom, /"true"/);
  assert.equal((await app.json('wu_scroll', { selector: '#list', y: 120 })).y, 120);
});

test('the clipboard, downloads and links work as for a person', async () => {
  await open('/windows.html');
  await app.json('wu_click', { text: 'Copy' });
  assert.match((await app.json('wu_press_key', { selector: 'input', key: 'Control+v' })).changes.dom, /Copied text/);
  const exported = await app.json('wu_click', { text: 'Export' });
  assert.deepEqual([exported.changes.downloads, exported.settled], [[{ name: 'report.csv' }], undefined]);
  const rows = await app.json('wu_click', { text: 'Rows' });
  assert.deepEqual(
    [rows.changes.downloads, rows.meanwhile],
    [[{ name: 'rows.csv', type: 'text/csv', size: 3, text: 'a;b' }], undefined],
  );
  const home = await app.json('wu_click', { text: 'Home' });
  assert.deepEqual([home.clicked, home.meanwhile, home.changes.url], ['a', undefined, `${app.url}/index.html`]);
});

test('real input cannot confirm an action', async () => {
  await open('/consent.html');
  await app.evaluate('void askOnPress()');
  await app.json('wu_click', { text: 'Allow' });
  await takeLog();
  await app.json('wu_click', { text: 'Allow' });
  assert.equal(await takeLog(), 'fake pointerdown,fake click');
  assert.equal((await app.evaluate('reject(), outcome')).success, false);
});

test('a dialog outside an act is dismissed, and told', async () => {
  await open('/windows.html');
  await app.json('wu_click', { text: 'Later', settle: 0 });
  const { meanwhile } = await app.json('wu_wait_for', { text: 'Then false' });
  const told = meanwhile?.dialogs ?? (await until(async () => (await app.json('wu_status')).meanwhile?.dialogs));
  assert.deepEqual(told, [{ type: 'confirm', message: 'Still there?', answer: 'dismiss' }]);
});

test('a pop-up of the app is another page, with the same input and size', async () => {
  const { page: id } = await open('/windows.html', 'tablet');
  assert.deepEqual((await app.json('wu_click', { text: 'Pop up' })).changes.windows, [{ url: '/index.html' }]);
  const popUp = await until(
    async () => (await app.json('wu_pages')).pages.find(({ selected }) => !selected),
    'the pop-up',
  );
  assert.deepEqual([popUp.id, popUp.opened], [`${id}-2`, true]);
  await app.json('wu_click', { text: 'Home', page: popUp.id });
  const { result } = await app.json('wu_evaluate', { script: '[innerWidth, ...log].join()', page: popUp.id });
  assert.equal(result, '820,touch,touchstart,click');
  assert.equal((await app.json('wu_click', { text: 'Home' })).changes.url, `${app.url}/index.html`);
  // It may be gone before it answers.
  await app.call('wu_evaluate', { script: 'close()', page: popUp.id });
  await until(async () => (await app.json('wu_pages')).pages.length === 1, 'the pop-up to close');
});

test('an act whose last event loads a document is complete, however soon that document comes', async () => {
  for (const [device, [tool, args, expected]] of [
    ...LEAVING_ACTS.map((act) => ['desktop', act]),
    ['phone', LEAVING_ACTS[0]],
  ]) {
    await open('/hasty.html', device);
    const result = await app.json(tool, { ...args, settle: 30_000 });
    assert.deepEqual({ ...result, ...expected }, result);
    assert.match(result.changes.url, /index\.html/);
  }
});

test('an act that a new document cuts short says so', async () => {
  await open('/hasty.html');
  const { content } = await app.call('wu_type', { selector: '[aria-label=Jump]', text: 'a long search' });
  assert.match(content[0].text, /The page was left before the act was complete/);
});
