// On a large page the work follows what is in view, and the answers stay true.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, refIn, useChromium } from './harness.mjs';
import { table } from './page.mjs';

const chromium = useChromium();

const CONTROLS = `<script>const rows = () => [...document.querySelector('tbody').rows]</script>
  <button id="far" onclick="rows()[1499].cells[2].append(' paid')">Far</button>
  <button id="drop" onclick="rows()[1].remove(); rows()[1200].remove()">Drop</button>
  <button id="add" onclick="rows()[900].insertAdjacentHTML('afterend', '<tr><td>Fresh')">Add</button>
  <button id="all" onclick="rows().forEach((row) => row.cells[4]?.append('!'))">All</button>
  <button id="hide" onclick="document.querySelector('table').hidden ^= true">Hide</button>`;

test('changes tells of near and far rows, and counts those that it leaves out', async (t) => {
  const { json } = await drive(t, chromium, CONTROLS + table(2000));
  const click = async (selector) => (await json('wu_click', { selector })).changes;
  assert.match((await click('#far')).dom, /^~ row: .*"Customer 1500 paid"[^\n]*$/);
  assert.deepEqual(await click('#add'), { dom: '+ row: "Fresh"' });
  const dropped = await click('#drop');
  assert.match(dropped.dom, /^- row: .*"Customer 2"[^\n]*$/);
  assert.deepEqual(dropped.omitted, { dom: 1 });
  const all = await click('#all');
  assert.equal(all.dom.split('\n').filter((line) => /^~ .*shipped!/.test(line)).length + all.omitted.dom, 1998);
  assert.deepEqual((await json('wu_scroll', { y: 20_000 })).changes, {});
  for (const sign of ['-', '+']) {
    const { dom, omitted } = await click('#hide');
    assert.equal(dom[0], sign);
    assert.ok(omitted.dom > 1900, `${omitted.dom} omitted`);
  }
});

test('a far row is found by its text, its caption or what its shadow root shows, and is waited for', async (t) => {
  const { page, json, refusal } = await drive(
    t,
    chromium,
    table(2000) + '<script>onclick = (e) => e.preventDefault()</script>',
  );
  await page.evaluate(() => {
    const { rows } = document.querySelector('tbody');
    rows[700].cells[2].innerHTML = '<button>Pay <i hidden>not</i><b>now</b></button>';
    rows[900].cells[2].innerHTML = '<span></span>';
    rows[900].cells[2].firstChild.attachShadow({ mode: 'open' }).innerHTML = '<button class="inner">Sealed</button>';
  });
  for (const text of ['Order 1234', 'Select order 150', 'Pay now', 'Sealed']) {
    await page.evaluate(() => scrollTo(0, 0));
    if (!text.startsWith('Select')) assert.equal((await json('wu_wait_for', { text })).met, true);
    assert.equal((await json('wu_click', { text })).text, text);
  }
  await page.evaluate(() => scrollTo(0, 0));
  assert.equal((await json('wu_click', { selector: '.inner' })).text, 'Sealed');
  assert.match(await refusal('wu_wait_for', { text: 'Customer 1999', gone: true, timeout: 50 }), /Timed out/);
});

test('a snapshot that is too large has what is in view, and a way to the rest', async (t) => {
  const { json, snapshot } = await drive(t, chromium, table(2000), { env: { WU_MCP_MAX_PAYLOAD: '200000' } });
  const first = await snapshot();
  assert.ok(first.includes('"Order 12"') && first.includes('"Order 2000"') && !first.includes('"Order 1000"'));
  const [, selector] = /- folded "Rows \d+ to 1995 of 2000 are not in view. Row N is the selector (.+?N\))/.exec(first);
  await json('wu_scroll', { selector: selector.replace('N)', '1000)') });
  assert.match(await snapshot({ interactive: true }), /folded "Rows 6 to[^]*"Order 1000"[^]*folded/);
});

/** The first part of a snapshot, and what gives the whole. */
async function begin({ call }, args) {
  const parts = ({ content }) => [content[0].text, content[1] && JSON.parse(content[1].text)];
  const [first, more] = parts(await call('wu_snapshot', args));
  async function whole() {
    let [text, next] = [first, more];
    for (let part; next; text += part) [part, next] = parts(await call('wu_more', { cursor: next.cursor }));
    return JSON.parse(text);
  }
  return { first, more, whole };
}

test('the rest of a long snapshot is read when it is asked for, and the parts join into the whole', async (t) => {
  const body = `<h1>Orders</h1>${table(2000)}<button>After</button>`;
  const atOnce = await drive(t, chromium, body, { env: { WU_MCP_RESULT_BUDGET: '1000000' } });
  const session = await drive(t, chromium, body);
  for (const args of [{}, { interactive: true }, { selector: 'tbody' }]) {
    const { more, first, whole } = await begin(session, args);
    const [joined, expected] = [await whole(), await atOnce.json('wu_snapshot', args)];
    assert.equal(joined.snapshot, expected.snapshot);
    assert.deepEqual(Object.keys(joined), Object.keys(expected));
    const share = more.bytesLeft / (JSON.stringify(joined).length - first.length);
    assert.ok(more.estimated && share > 0.8 && share < 1.2, JSON.stringify([more, share]));
  }
});

test('the rest has its rows as they are by then, also in a list that was drawn anew, or says why not', async (t) => {
  const session = await drive(t, chromium, table(2000));
  const { page, json, refusal } = session;
  const { whole } = await begin(session);
  await page.evaluate(() => (document.body.innerHTML = document.body.innerHTML.replace('Customer 1500', 'Renamed')));
  const { snapshot } = await whole();
  assert.equal(snapshot.match(/"Order \d+"/g).length, 2000);
  assert.equal((await json('wu_click', { selector: refIn(snapshot, '"Renamed"') })).checked, true);

  const { more } = await begin(session);
  await page.evaluate(() => document.querySelector('table').remove());
  assert.match(await refusal('wu_more', { cursor: more.cursor }), /its list has left the page.*new snapshot/);
});

test('a rest that has grown too large to send is folded', async (t) => {
  const session = await drive(t, chromium, table(2000));
  const { whole } = await begin(session);
  await session.page.evaluate(() => {
    for (const { cells } of [...document.querySelector('tbody').rows].slice(1000)) cells[2].append('x'.repeat(1000));
  });
  assert.match((await whole()).snapshot, /"Order 1"[^]*- folded "Rows \d+ to 1995[^]*"Order 2000"/);
});

test('typing on a large page sends each key, and a mask that works late still gets its turn', async (t) => {
  const mask = `oninput="this.value = this.value.replace(/^(..)(?=\\d)/, '$1-')"`;
  const { page, json } = await drive(
    t,
    chromium,
    `<input onkeyup="keys.push(event.key)" ${mask}><script>keys = []</script>${table(1000)}`,
  );
  assert.equal((await json('wu_type', { selector: 'body > input', text: '12345' })).currentValue, '12-345');
  assert.equal(await page.evaluate(() => window.keys.join('')), '12345');
});

test('a store too large to send says which paths to ask for, and a large collection is logged in part', async (t) => {
  const { page, json, refusal } = await drive(t, chromium);
  await page.evaluate(() => {
    wu.store.set('', { user: 'Ada', orders: Array(200_000).fill({ note: 'a long note' }) });
    console.log(new Uint8Array(8e6), new Map(Array.from({ length: 1000 }, (_, at) => [`k${at}`, at])));
  });
  assert.match(await refusal('wu_get_state'), /paths: "user", "orders" \(200000 items\)/);
  assert.match(await refusal('wu_get_state', { path: 'orders' }), /200000 items.*"orders\.0"/);
  assert.match((await json('wu_console')).messages[0].message, /^\[0(,0){100},"…"\] \{"k0":0,.*"k100":100,"…":"…"\}$/);
});
