// Answers that were once wrong on a real library's components.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { refIn, withoutRefs } from '../browser/harness.mjs';
import { openCourt } from './court.mjs';
import { serveGalleries } from './galleries/serve.mjs';

let galleries, court;
before(async () => {
  galleries = await serveGalleries();
  court = await openCourt([{ url: galleries.urlOf('mui') }]);
});
after(() => Promise.all([court?.close(), galleries?.close()]));

async function open(t, gallery, section) {
  const { relay, page, close } = await court.openOurs(galleries.urlOf(gallery, section));
  t.after(close);
  return { ...relay, page, snapshot: async () => (await relay.json('wu_snapshot')).snapshot };
}

test('a Radix modal that closes gives one line for the page, and the toast', async (t) => {
  const { json } = await open(t, 'radix', 'overlays');
  await json('wu_click', { text: 'Edit' });
  const { dom } = (await json('wu_click', { text: 'Save' })).changes;
  assert.match(dom, /^\+ .*"Order saved"/m);
  assert.equal(dom.match(/^~ the page/gm)?.length, 1);
  assert.doesNotMatch(dom, /Orders|Options|Filter/);
});

test('AG Grid is read in the order of the screen, with the column that is sorted', async (t) => {
  const { json, snapshot } = await open(t, 'ag-grid');
  for (let clicks = 0; clicks < 2; clicks++) await json('wu_click', { text: 'Crates' });
  const text = await snapshot();
  assert.match(text, /columnheader.*\[sort=descending\]/);
  assert.deepEqual(text.match(/\b10\d\d\b/g), ['1004', '1007', '1010', '1002', '1005', '1008']);
});

test('xterm.js takes a command, and its output is read', async (t) => {
  const { json, snapshot } = await open(t, 'xterm');
  const { changes } = await json('wu_type', { selector: 'textarea', text: 'ls', submit: true });
  assert.match(changes.dom, /apples.txt pears.txt/);
  assert.match(await snapshot(), /"\$ ls"\n.*"apples.txt pears.txt"/);
});

test("Fluent's controls have their roles and states", async (t) => {
  const { json, snapshot } = await open(t, 'fluent');
  const text = await snapshot();
  assert.match(text, /checkbox "Gift" \[checked\]/);
  const { dom } = (await json('wu_click', { selector: refIn(text, '"Express"') })).changes;
  assert.equal(withoutRefs(dom), '~ switch "Express" [checked] [ref]');
  await json('wu_fill', { fields: [{ selector: '#gift', value: false }] });
  assert.match(await snapshot(), /checkbox "Gift" (\[focused\] )?\[ref/);
});

test("a day of MUI's calendar has a ref", async (t) => {
  const { json, snapshot } = await open(t, 'mui', 'dates');
  const [, selector] = /gridcell "21" \[(ref=e\d+)\]/.exec(await snapshot());
  assert.match((await json('wu_click', { selector })).changes.dom, /gridcell "21" \[selected\]/);
});

test("Element Plus's select is opened and filled by its ref", async (t) => {
  const { json, snapshot } = await open(t, 'element-plus');
  const selector = refIn(await snapshot(), 'combobox "Fruit"');
  await json('wu_fill', { fields: [{ selector, value: 'Cherry' }] });
  assert.match(await snapshot(), /"Cherry"/);
  assert.match((await json('wu_click', { selector })).changes.dom, /option "Banana"/);
});

test("an option of Ant Design's that is an invisible copy is chosen through the drawn one", async (t) => {
  const { page, json, snapshot } = await open(t, 'antd');
  await json('wu_click', { selector: refIn(await snapshot(), 'combobox "Fruit"') });
  await json('wu_click', { selector: refIn(await snapshot(), 'option "Banana"') });
  assert.equal(await page.textContent('.ant-select'), 'Banana');
});
