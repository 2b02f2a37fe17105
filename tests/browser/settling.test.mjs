import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { bundle, drive, slowly, useChromium, withoutRefs } from './harness.mjs';
import { ALL_PERMISSIONS } from './page.mjs';
import { table } from './page.mjs';
import { RESTLESS, RESTLESS_ROUTES } from './pages/restless.mjs';

const chromium = useChromium({
  ...RESTLESS_ROUTES,
  '/app.js': await bundle('address-app.jsx'),
  '/address': slowly(50, '{"message":"Postcode is missing"}', 422, 'application/json'),
  '/slow': slowly(150, 'slow'),
  '/late.js': slowly(200, 'out.append("Done")', 200, 'text/javascript'),
  '/worker.js': 'onmessage = () => setTimeout(postMessage, 200, "Done")',
  '/hang': () => {},
});
/** So that a busy machine cannot end an act at the usual cap. */
const PATIENT = { settle: 30_000 };
const button = (script, rest = '') => `<button onclick="${script}">Go</button><p id="out"></p>${rest}`;

test('a debounced save that fails reports its request, its passing toast and the invalid field, in one call', async (t) => {
  const { json } = await drive(t, chromium, '<div id="app"></div><script type="module" src="/app.js"></script>');
  const { changes, settled } = await json('wu_type', { selector: 'input', text: 'N1', ...PATIENT });
  assert.equal(settled, undefined);
  assert.deepEqual(changes.requests, [{ id: 1, method: 'POST', url: '/address', status: 422 }]);
  assert.equal(
    withoutRefs(changes.dom),
    '+ alert: "Postcode is missing" (came and went)\n~ textbox "Postcode" [invalid] [ref]: "N1"',
  );
});

const WORK = {
  'requests that follow requests':
    "fetch('/slow').then((r) => r.text()).then(() => fetch('/slow')).then(() => out.append('Done'))",
  'an XHR and a timer after it':
    "const x = new XMLHttpRequest(); x.onload = () => setTimeout(() => out.append('Done'), 200); x.open('GET', '/slow'); x.send()",
  'awaited timers':
    "(async () => { for (const n of [1, 2]) await new Promise((r) => setTimeout(r, 300)); out.append('Done') })()",
  'a job in steps':
    "let n = 0; const id = setInterval(() => { out.textContent = ++n < 20 ? n : (clearInterval(id), 'Done') }, 30)",
  'animation frames':
    "let n = 0; (function step() { out.style.margin = ++n + 'px'; n < 20 ? requestAnimationFrame(step) : out.append('Done') })()",
  'an animation': "out.animate({ opacity: [0, 1] }, 400).onfinish = () => out.append('Done')",
  'a script': "document.head.append(Object.assign(document.createElement('script'), { src: '/late.js' }))",
  'a worker': "const w = new Worker('/worker.js'); w.onmessage = ({ data }) => out.append(data); w.postMessage(1)",
  'a busy mark': "out.ariaBusy = true; out.textContent = '…'; import('/late.js').then(() => (out.ariaBusy = false))",
};

test('an act waits for each kind of work that it sets off', async (t) => {
  const buttons = Object.entries(WORK).map(([name, script]) => `<button onclick="${script}">${name}</button>`);
  const { page, json } = await drive(t, chromium, `${buttons.join('')}<p id="out"></p>`);
  for (const text of Object.keys(WORK)) {
    await page.evaluate(() => document.querySelector('#out').replaceChildren());
    const result = await json('wu_click', { text, ...PATIENT });
    assert.match(result.changes.dom ?? '', /Done/, text);
    assert.equal(result.settled, undefined, text);
    await page.evaluate(() => document.querySelector('script[src]')?.remove());
  }
});

test('what was going on before an act neither holds it back nor shows among its changes', async (t) => {
  const { page, json } = await drive(t, chromium, RESTLESS);
  await until(async () => (await json('wu_network')).total > 1);
  await page.evaluate(() => void fetch('/hang'));
  // A place that has changed only once may be a late effect, so `meanwhile` falls silent only as the page gets known.
  let silentRounds = 0;
  await until(async () => {
    const { meanwhile, ...answer } = await json('wu_click', { text: 'Nothing' });
    assert.deepEqual(answer, { clicked: 'button', text: 'Nothing', changes: {} });
    silentRounds = meanwhile ? 0 : silentRounds + 1;
    return silentRounds === 10;
  }, 'ten answers in a row with no news');
  assert.deepEqual((await json('wu_click', { text: 'Something' })).changes, { dom: '+ "Done"' });
});

test('a page that never settles answers at the cap, and says what it is waiting for', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `${button("fetch('/hang')")}<button onclick="setInterval(() => out.append('a'), 20)">Loop</button>`,
  );
  for (const settle of [0, 200]) {
    const { settled, pending, changes } = await json('wu_click', { text: 'Go', settle });
    assert.deepEqual([settled, pending, changes.requests[0].pending], [false, ['GET /hang'], true]);
  }
  assert.deepEqual((await json('wu_click', { text: 'Loop', settle: 300 })).pending, ['a timer of 20 ms']);
});

test('a long timer, and a clock that the act starts, are not waited for', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    button("setTimeout(() => out.append('Late'), 60000); setInterval(() => {}, 500); setInterval(() => {}, 10)"),
  );
  assert.deepEqual(await json('wu_click', { text: 'Go' }), { clicked: 'button', text: 'Go', changes: {} });
});

test('a cancel and disconnect() each end the waiting and undo its patches', async (t) => {
  // That flag has a patch of its own on confirm().
  const permissions = { ...ALL_PERMISSIONS, watchPerson: false };
  const { page, call, json } = await drive(t, chromium, button("fetch('/hang')"), { permissions });
  await page.evaluate(() => {
    const all = () => [
      setTimeout,
      requestAnimationFrame,
      confirm,
      open,
      MessagePort.prototype.postMessage,
      Response.prototype.json,
    ];
    const originals = all();
    window.patched = () => all().filter((one, index) => one !== originals[index]).length;
  });
  const untilPatched = (count) => until(async () => (await page.evaluate(() => window.patched())) === count);
  const cancel = new AbortController();
  const cancelled = assert.rejects(call('wu_click', { text: 'Go', ...PATIENT }, { signal: cancel.signal }));
  await untilPatched(6);
  cancel.abort();
  await cancelled;
  await json('wu_hover', { selector: 'button' });
  assert.equal(await page.evaluate(() => window.patched()), 0);

  const cutOff = call('wu_click', { text: 'Go', ...PATIENT });
  await untilPatched(6);
  assert.equal(await page.evaluate(() => (wu.mcp.disconnect(), window.patched())), 0);
  assert.equal((await cutOff).isError, true);
});

const EVERYTHING = button(
  "out.append('Saved'); fetch('/slow?token=abc'); wu.store.set('cart.items', [1]); confirm('Sure?'); history.pushState(0, '', '/orders/7'); setTimeout(() => null.lines)",
);

test('changes has each key under its own permission', async (t) => {
  const { page, json } = await drive(t, chromium, EVERYTHING);
  await page.evaluate(() => wu.store.set('', { cart: { items: [], total: 0 } }));
  const { errors, ...changes } = (await json('wu_click', { text: 'Go', ...PATIENT })).changes;
  assert.deepEqual(changes, {
    url: `${chromium.site.url}/orders/7`,
    dom: '+ "Saved"',
    requests: [{ id: 1, method: 'GET', url: '/slow?token=[REDACTED]', status: 200 }],
    dialogs: [{ type: 'confirm', message: 'Sure?', answer: 'dismiss' }],
    store: ['cart.items'],
  });
  assert.match(errors.join('|'), /^TypeError: [^|]*null.*lines'\) \(\S+:\d+, not mapped\)$/);

  const blind = await drive(t, chromium, EVERYTHING, { permissions: { modifyDOM: true } });
  const { url, ...rest } = (await blind.json('wu_click', { text: 'Go' })).changes;
  assert.deepEqual([url, rest], [changes.url, { dialogs: [{ type: 'confirm', answer: 'dismiss' }] }]);
});

test('the classic profile answers at once, with the keys that it always had', async (t) => {
  const { json } = await drive(t, chromium, button("fetch('/hang')"), { profile: 'classic' });
  assert.deepEqual(await json('wu_click', { text: 'Go' }), { clicked: 'button', text: 'Go' });
  assert.deepEqual(Object.keys(await json('wu_snapshot')), ['app', 'snapshot', 'timestamp']);
  assert.equal('id' in (await json('wu_network')).requests[0], false);
});

test('changes stays under 4,000 characters, puts a message first, and counts what it left out', async (t) => {
  const { page, json } = await drive(t, chromium, button('flood()'));
  await page.evaluate((rows) => {
    window.flood = () => {
      document.querySelector('#out').innerHTML = `${rows}<div role="alert">Too many</div>`;
      for (let n = 0; n < 40; n++) {
        console.error(`${n} ${'"'.repeat(400)}`);
        void fetch(n === 39 ? '/missing' : `/app.js?${'x'.repeat(200)}`, { method: 'HEAD' });
        wu.store.set(`key${n}${'y'.repeat(100)}`, n);
        alert('z'.repeat(500));
      }
    };
  }, table(300));
  const { changes } = await json('wu_click', { text: 'Go', ...PATIENT });
  assert.ok(JSON.stringify(changes).length < 4000, `${JSON.stringify(changes).length}`);
  assert.match(changes.dom, /\+ alert: "Too many"/);
  assert.equal(changes.requests.at(-1).status, 404);
  assert.equal(changes.requests.length + changes.omitted.requests, 40);
  // The heading, the table, its 301 rows and the message.
  assert.equal(changes.dom.split('\n').length + changes.omitted.dom, 304);
});

test('lines that came, went, changed and moved are told apart, and their refs work', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<main><h1>Teas</h1><ul><li id="a">Assam<li id="b">Bancha<li id="c">Ceylon<li>Darjeeling</ul><div id="css"><input type="checkbox" aria-label="More"><p>Hidden</p></div>
    <button onclick="b.remove(); a.parentNode.append(a); this.textContent = 'Undo'">Sort</button>
    <button onclick="document.querySelector('main').inert = true; document.body.insertAdjacentHTML('beforeend', '<div role=dialog aria-label=Edit><button>OK</button></div>')">Edit</button></main>
    <style>#css input:not(:checked) + p { display: none }</style>`,
  );
  const dom = async (args) => (await json('wu_click', args)).changes.dom;
  assert.equal(
    withoutRefs(await dom({ text: 'Sort' })),
    '~ listitem: "Assam" (moved)\n~ button "Undo" [ref]\n- listitem: "Bancha"',
  );
  assert.equal(withoutRefs(await dom({ text: 'More' })), '~ checkbox "More" [checked] [ref]\n+ "Hidden"');
  const dialog = await dom({ text: 'Edit' });
  assert.equal(withoutRefs(dialog), '+ dialog "Edit"\n+   button "OK" [ref]');
  assert.equal((await json('wu_click', { selector: /ref=e\d+/.exec(dialog)[0] })).text, 'OK');
});
