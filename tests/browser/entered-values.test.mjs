// What is typed is what the field holds, before anything is submitted and at the answer.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium();

const DIGITS_ONLY = String.raw`oninput="value = value.replace(/\D/g, '')"`;
const form = (handler) =>
  `<form onsubmit="window.sent = amount.value; return false"><input id="amount" ${handler}><button>Pay</button></form>`;
const CHANGED = [
  ['12.50', DIGITS_ONLY],
  ['-5', DIGITS_ONLY],
  ['5k', DIGITS_ONLY],
  ['5', 'onchange="value = Math.max(50, value)"'],
  ['5', 'onblur="value = Math.max(50, value)"'],
];

for (const [value, handler] of CHANGED) {
  test(`${value} is not submitted as another amount by a field with ${handler}`, async (t) => {
    const { page, refusal } = await drive(t, chromium, form(handler));
    const result = JSON.parse(await refusal('wu_fill', { fields: [{ selector: '#amount', value }], submit: true }));
    assert.deepEqual([result.submitted, result.failed, result.filled], [false, '#amount', []]);
    assert.match(result.error, /holds "(1250|5|50)"/);
    assert.equal(await page.evaluate(() => window.sent), undefined);
  });
}

test('wu_type does not submit another amount either', async (t) => {
  const { page, refusal } = await drive(t, chromium, form(DIGITS_ONLY));
  for (const text of ['12.50', '5k'])
    await refusal('wu_type', { selector: '#amount', text, clear: true, submit: true });
  assert.equal(await page.evaluate(() => window.sent), undefined);
});

test('the same amount in another spelling is submitted', async (t) => {
  const money = `onblur="value = Number(value).toLocaleString('en', { style: 'currency', currency: 'USD' })"`;
  const { page, json } = await drive(t, chromium, form(money));
  await json('wu_fill', { fields: [{ selector: '#amount', value: '1234.5' }], submit: true });
  assert.equal(await page.evaluate(() => window.sent), '$1,234.50');
});

/** As on a loaded machine, the editor puts its own selection back after ours was placed. */
const editor = (times) => `<div id="editor" contenteditable>Old draft</div><script>
  let left = ${times};
  const putBack = () => left-- > 0 && getSelection().collapse(editor.firstChild, 0);
  editor.onkeyup = ({ key }) => void (key === 'Control' && putBack());
  editor.onkeydown = ({ key }) => void (key === '!' && putBack());</script>`;

test('a caret that an editor puts back is placed again', async (t) => {
  const { json } = await drive(t, chromium, editor(1));
  assert.equal((await json('wu_type', { selector: '#editor', text: '!' })).currentValue, 'Old draft!');
});

test('a sign that lands elsewhere than at the end is an error', async (t) => {
  const { refusal } = await drive(t, chromium, editor(Infinity));
  assert.match(await refusal('wu_type', { selector: '#editor', text: '!' }), /did not end up as asked.*!Old draft/);
});

const PUTS_BACK = `<input id="city" value="Oslo" onchange="setTimeout(() => (this.value = 'Oslo'), 300)"><input id="street">`;

test('currentValue is the value at the answer', async (t) => {
  const { json } = await drive(t, chromium, PUTS_BACK);
  const { currentValue, note } = await json('wu_type', { selector: '#city', text: 'Bergen', clear: true });
  assert.equal(currentValue, 'Oslo');
  assert.match(note, /has since changed/);
});

test('filled has only the fields that still hold their value', async (t) => {
  const { json } = await drive(t, chromium, PUTS_BACK);
  const fields = [
    { selector: '#city', value: 'Bergen' },
    { selector: '#street', value: 'Quay' },
  ];
  const { filled, note } = await json('wu_fill', { fields });
  assert.deepEqual(filled, ['#street']);
  assert.match(note, /#city.*"Oslo"/);
});
