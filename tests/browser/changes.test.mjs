// What an act changed is told, whether or not a snapshot would show it.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { driveDevApp } from './dev-app.mjs';
import { drive, refIn, slowly, useChromium, withoutRefs } from './harness.mjs';
import { ALL_PERMISSIONS } from './page.mjs';

const lateModule = slowly(1500, 'export const show = () => (view.textContent = "Reports")', 200, 'text/javascript');
const chromium = useChromium({ '/beacon': '', '/late.js': lateModule, '/report.csv': 'a,b' });

const go = (script, rest = '') => `<button id="go" onclick="${script}">Go</button>${rest}`;
async function changesOf(t, body, args = { selector: '#go' }, options) {
  const { json } = await drive(t, chromium, body, options);
  const { changes, pending } = await json('wu_click', args);
  assert.equal(pending, undefined);
  return changes;
}

test("a dialog's button is listed though the page that it hides has one of that name", async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<div><main id="app"><button id="go">Delete</button></main></div><script>
      go.onclick = () => {
        app.ariaHidden = true;
        document.body.insertAdjacentHTML('beforeend', '<div role=dialog aria-label=Sure><button onclick="window.isSure = true">Delete</button></div>');
      }</script>`,
  );
  const { dom } = (await json('wu_click', { selector: '#go' })).changes;
  assert.equal(withoutRefs(dom), '+ dialog "Sure"\n+   button "Delete" [ref]');
  await json('wu_click', { selector: refIn(dom, 'Delete') });
  assert.equal(await page.evaluate(() => window.isSure), true);
});

const CART = '<p id="cart">Cart: 0</p>';
const ADD = `cart.textContent = 'Cart: 1'`;
const COUNTED = {
  'in a view transition': go(`document.startViewTransition(() => (${ADD}))`, CART),
  'after postMessage': go("postMessage('add')", `${CART}<script>onmessage = () => (${ADD})</script>`),
  'after a broadcast': go(
    "new BroadcastChannel('cart').postMessage('add')",
    `${CART}<script>window.heard = new BroadcastChannel('cart'); heard.onmessage = () => (${ADD})</script>`,
  ),
};
for (const [how, body] of Object.entries(COUNTED))
  test(`a count that changes ${how} is no clock`, async (t) =>
    assert.equal((await changesOf(t, body)).dom, '~ "Cart: 1"'));

test("a count that changes by a server's push is no clock", async (t) => {
  let stream;
  chromium.routes['/events'] = (_request, response) =>
    (stream = response.writeHead(200, { 'content-type': 'text/event-stream' })).write('\n');
  chromium.routes['/add'] = (_request, response) =>
    stream.write('data: 1\n\n', () => setTimeout(() => response.end(), 200));
  const listens = `<script>window.events = new EventSource('/events'); events.onmessage = () => (${ADD})</script>`;
  const { page, json } = await drive(t, chromium, go("fetch('/add')", CART + listens));
  await page.waitForFunction(() => window.events.readyState === 1);
  assert.equal((await json('wu_click', { selector: '#go' })).changes.dom, '~ "Cart: 1"');
});

const SEEN = {
  'a theme': [go("document.documentElement.classList.add('dark')"), /^html: class "dark" added$/],
  'a theme in an attribute': [
    go("document.documentElement.dataset.theme = 'dark'"),
    /^html: data-theme is now "dark"$/,
  ],
  'a moved box': [
    go("card.style.left = '300px'", '<div id="card" style="position:absolute;left:0;top:50px">Card</div>'),
    /^div "Card" \[ref=e\d+\] moved from 0,50 to 300,50$/,
  ],
  'a resized box': [
    go("card.style.width = '90px'", '<div id="card" style="width:50px;height:20px">Card</div>'),
    /^div "Card" \[ref=e\d+\] went from 50×20 to 90×20$/,
  ],
  'a colour': [
    go("card.style.color = 'red'", '<p id="card">Card</p>'),
    /^p "Card" \[ref=e\d+\]: style color is now "red"$/,
  ],
  'a drawing': [
    go("chart.getContext('2d').fillRect(0, 0, 9, 9)", '<canvas id="chart"></canvas>'),
    /^canvas.* may have been redrawn$/,
  ],
  'a shape': [go("plot.innerHTML = '<circle r=9 />'", '<svg id="plot"></svg>'), /^circle added in svg/],
  'a jump down the page': [
    go('window.scrollTo(0, 900)', '<p style="height:3000px">Long'),
    /^the page scrolled from 0,0 to 0,900$/,
  ],
  'a move of the focus': [
    go('city.focus()', '<input id="city" aria-label="City">'),
    /^the focus moved to textbox "City"/,
  ],
  'text that is selected': [
    go('getSelection().selectAllChildren(code)', '<p id="code">XK 42</p>'),
    /^the selected text is now "XK 42"$/,
  ],
  'text that is no longer selected': [
    '<p id="go">Go</p><p id="code">XK 42</p><script>getSelection().selectAllChildren(code)</script>',
    /^no text is selected any more$/,
  ],
};
for (const [what, [body, line]] of Object.entries(SEEN))
  test(`visual tells of ${what}`, async (t) => assert.match((await changesOf(t, body)).visual ?? '', line));

test("a password's edit is told by its length alone", async (t) => {
  const { json } = await drive(t, chromium, '<input type="password" aria-label="PIN" value="8311">');
  const visualOf = async (tool, args) => (await json(tool, { selector: 'input', ...args })).changes.visual;
  assert.match(await visualOf('wu_type', { text: '7' }), /^the text in textbox "PIN" \[ref=e\d+\] is now longer$/);
  assert.match(await visualOf('wu_press_key', { key: 'Backspace' }), /is now shorter$/);
  // Or else a guess could be tested.
  for (const text of ['8311', '0000']) assert.equal(await visualOf('wu_type', { text, clear: true }), undefined);
});

test('a part of a password that is shown and selected is not told', async (t) => {
  const body = go(
    'pin.focus(); pin.setSelectionRange(0, 5)',
    '<input id="pin" type="password" value="hunter22"><button id="all" onclick="getSelection().selectAllChildren(document.body)">All</button>',
  );
  const { page, json, snapshot } = await drive(t, chromium, body);
  await snapshot();
  await page.evaluate("pin.type = 'text'");
  assert.match((await json('wu_click', { selector: '#go' })).changes.visual, /^the focus moved to [^\n]*$/);
  assert.match((await json('wu_click', { selector: '#all' })).changes.visual, /^the selected text is now "Go ?All"$/);
});

test('a key that moves on in a list, while the focus stays in its field, tells the option', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<input role="combobox" aria-activedescendant="a" onkeydown="this.setAttribute('aria-activedescendant', 'b')">
    <ul role="listbox"><li role="option" id="a">Apple<li role="option" id="b">Banana</ul>`,
  );
  const press = async () => (await json('wu_press_key', { selector: 'input', key: 'ArrowDown' })).changes.visual;
  assert.match((await press()) ?? '', /^the active item is now option "Banana" \[ref=e\d+\]$/);
  assert.equal(await press(), undefined);
});

test('a dead button gives {}', async (t) => assert.deepEqual(await changesOf(t, go('')), {}));

test('visual stays short, and counts what it leaves out', async (t) => {
  const body = go("document.querySelectorAll('p').forEach((p) => (p.className = 'done'))", '<p>Task</p>'.repeat(300));
  const { visual, omitted } = await changesOf(t, body);
  assert.equal(visual.split('\n').length + omitted.visual, 300);
  assert.ok(visual.length < 600);
});

test('a new title is told, and only under readDOM', async (t) => {
  const body = go("document.title = 'Inbox (2)'; document.body.className = 'dark'");
  assert.equal((await changesOf(t, body)).title, 'Inbox (2)');
  assert.deepEqual(await changesOf(t, body, undefined, { permissions: { modifyDOM: true } }), {});
});

test('a beacon is among the requests', async (t) => {
  const { requests } = await changesOf(t, go("navigator.sendBeacon('/beacon', 'seen')"));
  assert.deepEqual(requests, [{ id: 1, method: 'POST', url: '/beacon', beacon: true }]);
});

const EXPORT = go(`const link = document.createElement('a');
  link.href = window.URL.createObjectURL(new Blob(['id,fruit'], { type: 'text/csv' }));
  link.download = 'orders.csv'; link.click(); window.URL.revokeObjectURL(link.href)`);

test('a file that the page makes is told, with its start under readBodies', async (t) => {
  const file = { name: 'orders.csv', type: 'text/csv', size: 8 };
  assert.deepEqual((await changesOf(t, EXPORT)).downloads, [{ ...file, text: 'id,fruit' }]);
  const permissions = { ...ALL_PERMISSIONS, readBodies: false };
  assert.deepEqual((await changesOf(t, EXPORT, undefined, { permissions })).downloads, [file]);
});

test('a link that downloads is told, unless the app prevents it', async (t) => {
  const link = (more) => `<a id="go" href="/report.csv" download ${more}>Report</a>`;
  assert.deepEqual((await changesOf(t, link(''))).downloads, [{ name: 'report.csv' }]);
  assert.deepEqual(await changesOf(t, link('onclick="return false"')), {});
});

const VIEW = '<p id="view">Home</p>';
const LOAD = "import('/late.js').then(({ show }) => show())";
const later = (script) => `${VIEW}<script>const load = () => ${LOAD}; ${script}</script>`;
const AWAITED = {
  'a module that a handler imports': go(LOAD, VIEW),
  'a route whose address comes first': go("history.pushState(null, '', '/reports'); load()", later('')),
  'a route in the hash': `<a id="go" href="#/reports">Go</a>${later('onhashchange = load')}`,
  'a route with a progress bar': `<a id="go" href="/reports">Go</a>${later(
    "go.onclick = (event) => { event.preventDefault(); document.body.append(document.createElement('div')); load() }",
  )}`,
  'a save to IndexedDB': go(
    'save()',
    `${VIEW}<script>function save() {
      const opening = indexedDB.open('shop');
      opening.onupgradeneeded = () => opening.result.createObjectStore('orders');
      opening.onsuccess = () => {
        const saving = opening.result.transaction('orders', 'readwrite');
        for (let key = 0; key < 300; key++) saving.objectStore('orders').put('x'.repeat(20000), key);
        saving.oncomplete = () => (view.textContent = 'Reports');
      };
    }</script>`,
  ),
  'what a ResizeObserver begins': go(
    "view.style.width = '50px'",
    `${VIEW}<script>new ResizeObserver(() => view.style.width && setTimeout(() => (view.textContent = 'Reports'), 300)).observe(view)</script>`,
  ),
  'what an IntersectionObserver begins': go(
    'more.hidden = false',
    `${VIEW}<hr id="more" hidden><script>new IntersectionObserver(([{ isIntersecting }]) =>
      isIntersecting && setTimeout(() => (view.textContent = 'Reports'), 300)).observe(more)</script>`,
  ),
};
for (const [what, body] of Object.entries(AWAITED))
  test(`an act waits for ${what}`, async (t) => assert.match((await changesOf(t, body)).dom ?? '', /"Reports"/));

test('an act waits for any module that the dev server is still sending', async (t) => {
  const files = {
    'src/main.js': `document.body.innerHTML = '<button id="go">Go</button>${VIEW}';
      const load = () => import('./reports.js');
      go.onclick = () => load();`,
    'src/reports.js': "view.textContent = 'Reports'",
  };
  const slowToCompile = { name: 'slow', load: (id) => (id.endsWith('reports.js') ? sleep(1500, null) : null) };
  const { json } = await driveDevApp(t, chromium, files, { plugins: [slowToCompile] });
  assert.equal((await json('wu_click', { selector: '#go' })).changes.dom, '~ "Reports"');
});

test("a ripple's timer is not waited for, and a timer of the app's beside it is", async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<style>@keyframes spread { to { scale: 4 } } i { position: absolute; pointer-events: none; animation: spread 900ms }</style>
    <button id="go">Go</button>${VIEW}<script>
      go.onmousedown = () => {
        const ripple = go.appendChild(document.createElement('i'));
        setTimeout(() => (view.textContent = 'The ripple has gone'), 900);
        setTimeout(() => ripple.remove(), 900);
      };
      go.onclick = () => setTimeout(() => (view.textContent = 'Saved'), 100);</script>`,
  );
  assert.equal((await json('wu_click', { selector: '#go' })).changes.dom, '~ "Saved"');
});

test('a timer that has twice shown nothing is no longer waited for, and what it then shows comes late', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    go("setTimeout(() => window.isDue && (view.textContent = 'Due'), 900)", VIEW),
  );
  for (let clicks = 0; clicks < 2; clicks++) await json('wu_click', { selector: '#go' });
  await page.evaluate(() => (window.isDue = true));
  assert.deepEqual(await json('wu_click', { selector: '#go', settle: 800 }), {
    clicked: 'button#go',
    text: 'Go',
    changes: {},
  });
  assert.deepEqual((await json('wu_wait_for', { text: 'Due' })).meanwhile, { dom: '~ "Due"' });
});
