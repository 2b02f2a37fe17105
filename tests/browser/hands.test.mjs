import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { drive, driveApp, refIn, useChromium, withoutRefs, isWebKit } from './harness.mjs';
import { app } from './page.mjs';

const chromium = useChromium();

test('a menu that opens on CSS :hover stays open for a click on its item, and all is undone afterwards', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<style>.menu { display: none } @media screen { li:hover > .menu { display: block } } .a\\:hover:not(:hover) { color: red }</style>
    <ul><li><a href="#"><span>Teas</span></a><div class="menu"><button onclick="window.picked = true">Assam</button></div></ul><button>Away</button>`,
  );
  const source = () =>
    page.evaluate(() => [
      document.body.outerHTML,
      ...[...document.styleSheets[0].cssRules].map(({ cssText }) => cssText),
    ]);
  const original = await source();
  const { changes } = await json('wu_hover', { selector: 'span' });
  await json('wu_click', { selector: refIn(changes.dom, '+ button "Assam"') });
  assert.equal(await page.evaluate(() => window.picked), true);
  assert.equal((await json('wu_click', { text: 'Away' })).changes.dom, '- button "Assam"');
  assert.deepEqual(await source(), original);
  await json('wu_hover', { selector: 'span' });
  await page.evaluate(() => wu.mcp.disconnect());
  assert.deepEqual(await source(), original);
});

test('a point of a canvas gets the button, the count and the keys that were asked for', async (t) => {
  const { page, json, refusal, snapshot } = await drive(t, chromium, '<canvas width="300" height="2000"></canvas>');
  await page.evaluate(() => {
    window.seen = [];
    for (const type of ['click', 'dblclick', 'contextmenu'])
      addEventListener(type, ({ offsetX, offsetY, shiftKey }) =>
        window.seen.push([type, offsetX, offsetY, shiftKey].join()),
      );
  });
  const selector = refIn(await snapshot(), 'canvas');
  for (const args of [
    { y: 20, button: 'right' },
    { y: 1900, count: 2, modifiers: ['Shift'] },
  ])
    await json('wu_click', { selector, x: 10, ...args });
  assert.match(await refusal('wu_click', { selector, x: 400 }), /outside canvas, which is 300 by 2000/);
  assert.deepEqual(await page.evaluate(() => window.seen), [
    'contextmenu,10,20,false',
    'click,10,1900,true',
    'click,10,1900,true',
    'dblclick,10,1900,true',
  ]);
});

test('a snapshot has refs for all that can be operated, and none for a mere frame round a control', async (t) => {
  const { snapshot } = await drive(
    t,
    chromium,
    `<div ondblclick="0">Title</div><div oncontextmenu="0">File</div><p><span draggable="true">Card</span></p><section ondrop="0">Bin</section>
    <div onclick="0"><input aria-label="Weight">kg</div><div onclick="0"><h3>Order</h3><button>Pay</button></div>
    <div style="width:50px;overflow:auto"><div style="width:150px">Wide</div></div><label>Photo<input type="file" hidden></label>`,
  );
  assert.equal(
    withoutRefs(await snapshot()),
    `- clickable "Title" [dblclick] [ref]
- clickable "File" [contextmenu] [ref]
- area [ref]
  - draggable "Card" [ref]
- region [droppable] [ref]: "Bin"
- textbox "Weight" [ref]
- "kg"
- clickable [ref]
  - heading "Order" [level=3]
  - button "Pay" [ref]
- scrollable [scrollX=0/100] [ref]: "Wide"
- button "Photo" [type=file] [ref]`,
  );
});

test('a drag that is cancelled, or has nowhere to go, lets go of the pointer', async (t) => {
  const { page, call, json, refusal } = await drive(
    t,
    chromium,
    '<div id="knob" onpointerdown="setPointerCapture(event.pointerId)">Knob</div><p draggable="true">Card</p>',
  );
  await page.evaluate(() => {
    window.seen = [];
    for (const type of ['pointerdown', 'pointercancel', 'lostpointercapture', 'mouseup', 'click', 'dragend'])
      addEventListener(type, () => window.seen.push(type));
    window.native = Element.prototype.setPointerCapture;
  });
  const seen = () => page.evaluate(() => window.seen.join());
  const cancel = new AbortController();
  const cancelled = assert.rejects(call('wu_drag', { selector: '#knob', to: '#absent' }, { signal: cancel.signal }));
  await until(seen);
  cancel.abort();
  await cancelled;
  await json('wu_hover', { selector: 'p' });
  assert.equal(await seen(), 'pointerdown,pointercancel,lostpointercapture,mouseup');
  assert.equal(await page.evaluate(() => Element.prototype.setPointerCapture === window.native), true);
  assert.match(await refusal('wu_drag', { selector: 'p', to: '#absent' }), /not found: #absent/);
  assert.match(await seen(), /dragend$/);
  assert.equal((await json('wu_drag', { selector: 'p', to: '#knob' })).dropped, false);
});

test('wu_scroll moves the page, brings an element into view, and says when nothing moved', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    '<body style="margin:0"><div id="map" onwheel="return false">Map</div><div style="height:3000px"></div><p style="margin:0">End</p>',
  );
  assert.match((await json('wu_scroll', { selector: '#map', y: 100 })).note, /handled the wheel itself/);
  const { scrolled, y, atEnd } = await json('wu_scroll', { y: 500 });
  assert.deepEqual([scrolled, y, atEnd, await page.evaluate(() => scrollY)], ['the page', 500, false, 500]);
  assert.equal((await json('wu_scroll', { selector: 'p' })).atEnd, true);
  assert.match((await json('wu_scroll', { x: 100 })).note, /Nothing there scrolls/);
});

test('wu_fill sets native controls of each kind, and stops at the first failure', async (t) => {
  const { page, json, refusal } = await drive(
    t,
    chromium,
    `<form onsubmit="window.sent = String(new URLSearchParams(new FormData(this))); return false">
    <input name="a" value="old"><input name="day" placeholder="DD.MM.YYYY"><select name="s" multiple><option>x<option>y<option>z</select>
    <label><input type="radio" name="r" value="1" checked>Yes</label><label><input type="radio" name="r" value="0">No</label>
    <fieldset><label><input type="checkbox" name="c" value="t" checked>Tea</label><label><input type="checkbox" name="c" value="m" hidden>Milk</label></fieldset>
    <input type="range" name="v"><input name="need" required><button>Send</button></form>`,
  );
  const fields = (values) => Object.entries(values).map(([selector, value]) => ({ selector, value }));
  const values = {
    '[name=a]': 7,
    '[name=day]': '2031-11-23',
    select: ['x', 'z'],
    '[name=r]': 'No',
    fieldset: ['Milk'],
    '[name=v]': 30,
  };
  const invalid = JSON.parse(await refusal('wu_fill', { fields: fields(values), submit: true }));
  assert.deepEqual([invalid.filled, invalid.submitted], [Object.keys(values), false]);
  assert.match(invalid.error, /not submitted. need: /);

  const broken = JSON.parse(
    await refusal('wu_fill', {
      fields: fields({ '[name=need]': 'n', '[name=v]': 'loud', '[name=a]': 'never' }),
      submit: true,
    }),
  );
  assert.deepEqual([broken.error, broken.filled, broken.failed], ['input takes a number', ['[name=need]'], '[name=v]']);
  await json('wu_fill', { fields: fields({ '[name=need]': 'm' }), submit: true });
  assert.equal(await page.evaluate(() => window.sent), 'a=7&day=23.11.2031&s=x&s=z&r=0&c=m&v=30&need=m');
});

test('in an app with no wiring, wu_goto opens a route, goes back, forward and reloads, each to the settled page', async (t) => {
  const session = await driveApp(t, chromium, '<h1>Home</h1>');
  const { page, json, refusal } = session;
  const home = page.url();
  const draw =
    "sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1; fetch('/orders').then(() => document.body.append(`Load ${sessionStorage.loads}`))";
  chromium.routes['/orders'] = app(session, draw);
  const go = async (args) => {
    const { url, changes } = await json('wu_goto', { ...args, settle: 30_000 });
    return [url, changes.dom];
  };
  const orders = `${chromium.site.url}/orders`;
  assert.match(
    await refusal('wu_goto', { history: 'forward' }),
    isWebKit ? /nowhere to go/ : /no page of this app to go forward to/,
  );
  assert.deepEqual(await go({ url: ' /orders ' }), [orders, '+ "Load 1"']);
  assert.deepEqual(await go({ history: 'back' }), [home, '+ heading "Home" [level=1]']);
  // WebKit has kept the page in its back/forward cache.
  const loads = isWebKit ? 1 : 2;
  assert.deepEqual(await go({ history: 'forward' }), [orders, `+ "Load ${loads}"`]);
  assert.deepEqual(await go({ history: 'reload' }), [orders, `+ "Load ${loads + 1}"`]);
  assert.deepEqual(await go({ url: '#end' }), [`${orders}#end`, undefined]);
  assert.deepEqual(await go({ history: 'back' }), [orders, undefined]);

  const foreign = [
    'http://localhost:1/',
    '//localhost:1',
    '/\\localhost:1',
    ' JavaScript:alert(1)',
    'data:text/html,a',
    `blob:${orders}`,
    orders.replace('//', '//a:b@'),
  ];
  for (const url of foreign) assert.match(await refusal('wu_goto', { url }), /only URLs of the page's own origin/, url);
  await page.evaluate(() => wu.ai.permissions.configure({ navigate: false }));
  assert.match(await refusal('wu_goto', { url: '/' }), /Permission denied: navigate/);
  assert.equal(page.url(), orders);
});

test('an option that a virtual list has not marked is chosen by its keys', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<input role="combobox" readonly aria-controls="teas" aria-expanded="false" autocomplete="new-password" onclick="show(0)"
      onkeydown="event.key === 'Enter' ? (value = teas.textContent, ariaExpanded = false) : show((at + 1) % 3)">
    <div id="teas" role="listbox" style="height:0;overflow:hidden"></div>
    <script>
      function show(index) {
        window.at = index;
        teas.innerHTML = '<div role="option" id="o' + index + '">' + ['Assam', 'Bancha', 'Ceylon'][index] + '</div>';
        document.querySelector('input').setAttribute('aria-activedescendant', 'o' + index);
        document.querySelector('input').ariaExpanded = true;
      }
    </script>`,
  );
  const { changes } = await json('wu_fill', { fields: [{ selector: 'input', value: 'Ceylon' }] });
  assert.equal(await page.inputValue('input'), 'Ceylon');
  assert.match(changes.dom, /combobox.*: "Ceylon"/);
});

test('wu_fill gives a plain field a word at a time, and any other each key as wu_type does', async (t) => {
  const { page, json, call } = await drive(
    t,
    chromium,
    `<input id="plain" value="old" oninput="edits.push(event.data)" onkeyup="keys += event.key">
    <input id="digits" onkeypress="return /\\d/.test(event.key)">
    <input id="card" oninput="value = value.replace(/\\D/g, '').replace(/(\\d{4})(?=\\d)/g, '$1 ')">
    <p><input id="tags" onkeydown="if (event.key === ',') { this.before(value + ' '); value = ''; return false }"></p>
    <p id="code" oninput="event.target.value = event.target.value[0]; event.target.nextSibling?.focus(); codeEdits++"
      ><input size="1"><input size="1"><input size="1"></p>
    <script>var edits = [], keys = '', codeEdits = 0</script>`,
  );
  const values = { '#plain': 'Main Street', '#card': '41111111', '#tags': 'red,green,', '#code input': 'A1B' };
  await json('wu_fill', { fields: Object.entries(values).map(([selector, value]) => ({ selector, value })) });
  await json('wu_fill', { fields: [{ selector: '#digits', value: '12' }] });
  const held = () => page.evaluate(() => [...document.querySelectorAll('input')].map(({ value }) => value));
  assert.deepEqual(await held(), ['Main Street', '12', '4111 1111', '', 'A', '1', 'B']);
  assert.deepEqual(await page.evaluate('[edits, keys, codeEdits, tags.parentNode.textContent]'), [
    ['Main', ' ', 'Street'],
    'Main Street',
    3,
    'red green ',
  ]);
  await call('wu_fill', { fields: [{ selector: '#digits', value: 'x34' }] });
  assert.equal((await held())[1], '34', 'a key that the page refuses does not get in with its word');
});
