// Typing into real editors and masked fields.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, driveLibrary, refIn, useChromium } from './harness.mjs';

const chromium = useChromium();
const CODE = 'if (a) {\n  say("b");\n}';

test('CodeMirror takes a line at the end of a long file, and code as it is written', async (t) => {
  const { json, state } = await driveLibrary(t, chromium, 'codemirror');
  await json('wu_type', { selector: '.cm-content', text: '\nfresh' });
  const lines = (await state()).split('\n');
  assert.deepEqual([lines.length, ...lines.slice(-3)], [501, 'row 499', 'row 500', 'fresh']);
  for (const text of [CODE, 'plain words', `${CODE}\n`.repeat(200), '']) {
    await json('wu_type', { selector: '.cm-editor', text, clear: true });
    assert.equal(await state(), text);
  }
});

test('Lexical gets a paragraph for each line, and its keys work', async (t) => {
  const { json, state } = await driveLibrary(t, chromium, 'lexical');
  await json('wu_type', { selector: '#app', text: 'One\nTwo' });
  await json('wu_type', { selector: '#app', text: ' more!' });
  for (const key of ['Backspace', 'Enter', 'x']) await json('wu_press_key', { key });
  assert.deepEqual(await state(), ['One', 'Two more', 'x']);
  await json('wu_type', { selector: '#app', text: 'New', clear: true });
  assert.deepEqual(await state(), ['New']);
});

test('CKEditor has its text replaced, on a CPU ten times slower', async (t) => {
  const { page, json, state, snapshot } = await driveLibrary(t, chromium, 'ckeditor');
  const selector = refIn(await snapshot(), 'textbox');
  await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: 10 });
  await json('wu_type', { selector, text: 'New words', clear: true });
  assert.equal(await state(), '<p>New words</p>');
});

test('Monaco is read, replaced, added to and keyed into', async (t) => {
  const { json, state, snapshot } = await driveLibrary(t, chromium, 'monaco');
  await json('wu_wait_for', { text: 'second line' });
  const outline = await snapshot();
  assert.match(outline, /textbox.*: "old line\\nsecond line"/);
  const selector = refIn(outline, 'textbox');
  assert.equal((await json('wu_type', { selector, text: CODE, clear: true })).currentValue, CODE);
  await json('wu_type', { selector: '.monaco-editor', text: ' end' });
  for (const key of ['Backspace', 'x']) await json('wu_press_key', { key });
  assert.equal(await state(), `${CODE} enx`);
});

test('masked fields and codes in boxes take their text, and the report is true', async (t) => {
  const { json, state } = await driveLibrary(t, chromium, 'masks');
  const type = async (selector, text, clear) => (await json('wu_type', { selector, text, clear })).currentValue;
  assert.equal(await type('#code', '407193'), '407-193');
  assert.equal(await type('#code', '555111', true), '555-111');
  assert.equal(await type('#phone', '555111'), '+1 (555) 111');
  assert.equal(await type('#otp', '407193'), '407193');
  for (const text of ['407193', '112233']) {
    const { currentValue, note } = await json('wu_type', { selector: '#boxes input', text });
    assert.deepEqual([currentValue, note], [text, undefined]);
  }
  assert.deepEqual(await state(), { code: '555-111', phone: '+1 (555) 111', otp: '407193', boxes: '112233' });
});

test('text that does not end up as asked is an error that shows what is there', async (t) => {
  const { json, refusal } = await drive(
    t,
    chromium,
    `<input id="jumps" oninput="setSelectionRange(0, 0)"><input id="cuts" oninput="value = value.slice(0, 3)">
    <input id="keeps" value="Old draft" onbeforeinput="selectionEnd = selectionStart"><input id="upper" oninput="value = value.toUpperCase()">
    <div id="rich" contenteditable onbeforeinput="event.preventDefault(); this.prepend(event.data)">Old</div>
    <p><input id="tags" oninput="if (value.endsWith(',')) { this.before(value.slice(0, -1)); value = '' }"></p>`,
  );
  const outcomes = { jumps: 'sdrow', cuts: 'wor', keeps: 'wordsOld draft', rich: 'sdrowOld' };
  for (const [id, value] of Object.entries(outcomes)) {
    const { error, currentValue } = JSON.parse(
      await refusal('wu_type', { selector: `#${id}`, text: 'words', clear: true }),
    );
    assert.deepEqual([error.endsWith(`now holds "${value}"`), currentValue], [true, value], id);
  }
  for (const [selector, text] of [
    ['#upper', 'words'],
    ['#tags', 'red,blue,'],
  ])
    assert.match((await json('wu_type', { selector, text })).note, /changed the text/);
});

test('a long textarea is scrolled to its caret', async (t) => {
  const { page, json } = await drive(t, chromium, `<textarea>${'line\n'.repeat(200)}</textarea>`);
  const room = () =>
    page.$eval('textarea', ({ scrollTop, scrollHeight, clientHeight }) => [
      scrollTop,
      scrollHeight - clientHeight - scrollTop,
    ]);
  await json('wu_type', { selector: 'textarea', text: 'end' });
  assert.ok((await room())[1] < 5);
  await json('wu_press_key', { key: 'Control+Home' });
  assert.ok((await room())[0] < 5);
});

test('a formatter explains a prefix and decimals, but not digits that are out of order', async (t) => {
  const { json, refusal } = await drive(
    t,
    chromium,
    `<input id="sum" onchange="value = '$' + Number(value).toFixed(2)"><input id="turned" onchange="value = value.slice(1) + value[0]">
    <input id="day" value="dd/mm" onkeypress="const at = value.search(/[dm]/); if (selectionStart <= at) { setRangeText(event.key, at, at + 1, 'end') } return false">`,
  );
  assert.equal((await json('wu_type', { selector: '#sum', text: '77' })).currentValue, '$77.00');
  assert.equal((await json('wu_type', { selector: '#day', text: '2311' })).currentValue, '23/11');
  assert.match(await refusal('wu_type', { selector: '#turned', text: '1234' }), /now holds .*2341/);
});
