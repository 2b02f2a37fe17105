// Pointing, dragging, scrolling and filling, in real component libraries.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, driveLibrary, refIn, useChromium } from './harness.mjs';

const chromium = useChromium();

test('a react-select that is not searchable opens by its ref, and both kinds are filled', async (t) => {
  const { json, refusal, snapshot, state } = await driveLibrary(t, chromium, 'pickers');
  const outline = await snapshot();
  const { changes } = await json('wu_click', { selector: refIn(outline, '"Tea"') });
  await json('wu_click', { selector: refIn(changes.dom, 'option "Bancha"') });
  assert.equal((await state()).tea, 'Bancha');
  const [tea, blend] = ['"Tea"', '"Blend"'].map((name) => refIn(outline, name));
  await json('wu_fill', {
    fields: [
      { selector: tea, value: 'ceylon' },
      { selector: blend, value: ['Ceylon', 'Assam'] },
    ],
  });
  assert.deepEqual(await state(), { saved: 20, tea: 'Ceylon', blend: ['Ceylon', 'Assam'] });
  assert.match(await refusal('wu_fill', { fields: [{ selector: tea, value: 'Mate' }] }), /no option.*Assam.*Bancha/);
});

test('a Radix slider saves what it shows, after a click, a drag and a fill', async (t) => {
  const { page, json, state } = await driveLibrary(t, chromium, 'pickers');
  const shownAndSaved = async () => [
    Number(await page.getAttribute('[role=slider]', 'aria-valuenow')),
    (await state()).saved,
  ];
  await json('wu_click', { selector: '#track' });
  assert.deepEqual(await shownAndSaved(), [50, 50]);
  await json('wu_drag', { selector: '[role=slider]', dx: 100 });
  assert.deepEqual(await shownAndSaved(), [75, 75]);
  await json('wu_fill', { fields: [{ selector: '#track', value: 13 }] });
  assert.deepEqual(await shownAndSaved(), [13, 13]);
});

test('a dnd-kit list is sorted by refs', async (t) => {
  const { json, snapshot, state } = await driveLibrary(t, chromium, 'dnd-kit');
  const outline = await snapshot();
  const { changes } = await json('wu_drag', { selector: refIn(outline, 'Assam'), to: refIn(outline, 'Ceylon') });
  assert.deepEqual(await state(), ['Bancha', 'Ceylon', 'Assam', 'Darjeeling']);
  assert.match(changes.dom, /"Assam".*\(moved\)/);
});

test('SortableJS moves items between lists, into an empty one too', async (t) => {
  const { json, snapshot, state } = await driveLibrary(t, chromium, 'sortable');
  const outline = await snapshot();
  await json('wu_drag', { selector: refIn(outline, 'Assam'), to: refIn(outline, 'Oolong') });
  await json('wu_drag', { selector: refIn(outline, 'Ceylon'), to: /ref=e\d+/.exec(outline.split('\n').at(-1))[0] });
  assert.deepEqual(
    (await state()).map((list) => list.toSorted()),
    [['Bancha'], ['Assam', 'Oolong'], ['Ceylon']],
  );
});

test('a list is known to sort its items by what its controller handles, and not by a name', async (t) => {
  const { snapshot } = await drive(
    t,
    chromium,
    `<div id="a"><div>Assam</div></div><div id="b"><div>Bancha</div></div>
    <script>
      a.reorderer = new (class { _onDragStart = () => {}; _onDrop = () => {} })();
      b.sortableColumns = ['name'];
    </script>`,
  );
  assert.match(await snapshot(), /^- droppable.*\n +- draggable "Assam".*\n- "Bancha"$/);
});

test('row 200 of a virtual list is clicked in three calls', async (t) => {
  const { json, snapshot, state } = await driveLibrary(t, chromium, 'virtual-list');
  const outline = await snapshot();
  assert.match(outline, /^- scrollable \[scroll=0\/34650\] \[ref=e\d+\]/);
  const selector = refIn(outline, 'scrollable');
  const { changes, ...position } = await json('wu_scroll', { selector, y: 195 * 35 });
  assert.deepEqual(position, { scrolled: 'div', x: 0, y: 6825, maxY: 34650, atEnd: false });
  await json('wu_click', { selector: refIn(changes.dom, '"Row 200"') });
  assert.equal(await state(), 200);
  assert.equal((await json('wu_scroll', { selector, y: 1e6 })).atEnd, true);
});

test('react-dropzone gets a file through its input, and by a drop', async (t) => {
  const { json, snapshot, state } = await driveLibrary(t, chromium, 'dropzone');
  const refs = (await snapshot()).match(/(?<=droppable.*)ref=e\d+/g);
  for (const [index, zone] of ['Drop or pick', 'Drop only'].entries()) {
    await json('wu_upload', { selector: refs[index], files: [{ name: 'teas.csv', text: 'é,1' }] });
    assert.deepEqual(await state(), [[zone, 'teas.csv', 'text/csv', 'é,1']]);
  }
});

test('a MUI date field takes typed digits', async (t) => {
  const { json, snapshot, state } = await driveLibrary(t, chromium, 'mui-form');
  const { currentValue } = await json('wu_type', {
    selector: refIn(await snapshot(), 'spinbutton "Month"'),
    text: '11232031',
  });
  assert.deepEqual([currentValue, (await state()).start], ['11/23/2031', '2031-11-23']);
  await json('wu_type', { selector: '.MuiPickersTextField-root input', text: '01022030', clear: true });
  assert.equal((await state()).start, '2030-01-02');
});

test('a MUI form of twelve fields takes one snapshot, with no nameless ref, and one wu_fill', async (t) => {
  const { json, snapshot, state } = await driveLibrary(t, chromium, 'mui-form');
  const outline = await snapshot();
  assert.deepEqual(
    outline.split('\n').filter((line) => /ref=/.test(line) && !/^ *- \w+ "/.test(line)),
    [],
  );
  const values = {
    '"Name"': 'Ada',
    '"Age"': 36,
    '"Notes"': 'a\nb',
    'combobox "Plan': 'Pro',
    'combobox "Tags': ['Red', 'Blue'],
    '"Country"': 'China',
    'spinbutton "Month"': '2031-11-23',
    '"End"': '2032-01-31',
    '"Terms"': true,
    '"Size M"': true,
    '"News"': true,
    '"Volume"': 70,
  };
  const fields = Object.entries(values).map(([name, value]) => ({ selector: refIn(outline, name), value }));
  const { filled, submitted, note } = await json('wu_fill', { fields, submit: true });
  assert.deepEqual([filled.length, submitted, note], [12, true, undefined]);
  assert.deepEqual(await state(), {
    name: 'Ada',
    age: '36',
    notes: 'a\nb',
    plan: 'Pro',
    tags: ['Red', 'Blue'],
    country: 'China',
    start: '2031-11-23',
    end: '2032-01-31',
    terms: true,
    size: 'M',
    news: true,
    volume: 70,
    isSent: true,
  });
});
