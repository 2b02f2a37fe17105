import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AWKWARD_TEXT } from './every-command.mjs';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium();

test('text stays text in a textarea and in contenteditable, however long', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<textarea onkeydown="if (event.key === 'Enter') this.value = 'sent'"></textarea>
    <div contenteditable><p>Old</p></div>`,
    { profile: 'classic' },
  );
  assert.equal((await json('wu_type', { selector: 'div p', text: 'er' })).currentValue, 'Older');
  for (const selector of ['textarea', '[contenteditable]']) {
    for (const text of [AWKWARD_TEXT, AWKWARD_TEXT.repeat(500), '']) {
      assert.deepEqual(await json('wu_type', { selector, text, clear: true }), {
        selector,
        typed: text,
        currentValue: text,
        submitted: false,
      });
    }
    assert.match((await json('wu_type', { selector, text: 'one\ntwo' })).currentValue, /^one\n+two$/);
  }
  assert.equal(await page.locator('[contenteditable] b').count(), 0);
});

test('an editor that handles beforeinput itself, and a code spread over boxes, both get the text', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `
    <div contenteditable onbeforeinput="event.preventDefault(); this.textContent += event.data"></div>
    <p oninput="event.target.nextElementSibling?.focus()"><input maxlength="1"><input maxlength="1"><input maxlength="1"></p>`,
  );
  assert.equal((await json('wu_type', { selector: 'div', text: 'once' })).currentValue, 'once');
  await json('wu_type', { selector: 'input', text: '123' });
  assert.deepEqual(await page.$$eval('input', (boxes) => boxes.map(({ value }) => value)), ['1', '2', '3']);
});

test('text that a field cannot take is an error, and the field is left as it was', async (t) => {
  const { page, refusal } = await drive(
    t,
    chromium,
    `
    <input id="ro" readonly><input id="off" disabled><input id="none" hidden><input id="short" maxlength="3"><input id="one" maxlength="1">
    <input id="n" type="number"><input id="day" type="date"><input id="line"><input id="box" type="checkbox" value=""><p>Prose</p>
    <input id="deaf" onkeydown="return false"><select><option>a</select><dialog></dialog>`,
    { profile: 'classic' },
  );
  const reasons = {
    '#ro': /read-only/,
    '#off': /disabled/,
    '#none': /hidden/,
    '#short': /at most 3/,
    '#one': /at most 1/,
    '#n': /type number/,
    '#day': /2030-12-31/,
    '#box': /does not take text/,
    p: /does not take text/,
    select: /wu_select_option/,
    '#deaf': /did not accept/,
  };
  for (const [selector, reason] of Object.entries(reasons))
    assert.match(await refusal('wu_type', { selector, text: 'four' }), reason, selector);
  assert.match(await refusal('wu_type', { selector: '#line', text: 'a\nb' }), /one line/);
  await page.evaluate(() => document.querySelector('dialog').showModal());
  assert.match(await refusal('wu_type', { selector: '#line', text: 'a' }), /dialog/);
  assert.equal(await page.$$eval('input', (fields) => fields.map(({ value }) => value).join('')), '');
});

test('submit respects validation and a disabled button, and says what happened', async (t) => {
  const { page, json, refusal } = await drive(
    t,
    chromium,
    `
    <body onsubmit="(window.sent ??= []).push(event.target.id); return false">
    <form id="a"><input name="mail" type="email" minlength="8"><button type="button">Help</button><button>Go</button></form>
    <form id="b"><input><button disabled>Go</button></form><form id="c" novalidate><input type="email"></form><input id="lone">`,
  );
  const submit = (selector, text) => ({ selector, text, clear: true, submit: true });
  const invalid = JSON.parse(await refusal('wu_type', submit('#a input', 'nope')));
  assert.deepEqual([invalid.submitted, invalid.currentValue], [false, 'nope']);
  assert.match(invalid.error, /not submitted. mail: /);
  assert.match((await json('wu_press_key', { key: 'Enter' })).note, /not submitted/);
  await json('wu_type', { selector: '#a input', text: 'a@b.c', clear: true });
  assert.match((await json('wu_click', { selector: '#a', text: 'Go' })).note, /not submitted. mail: Use at least 8/);
  assert.match(await refusal('wu_type', submit('#b input', 'x')), /button is disabled/);
  assert.equal((await json('wu_type', submit('#a input', 'a@example.com'))).submitted, true);
  assert.equal((await json('wu_type', submit('#c input', 'nope'))).submitted, true);
  assert.equal((await json('wu_type', submit('#lone', 'x'))).submitted, false);
  assert.deepEqual(await page.evaluate(() => window.sent), ['a', 'c']);
});

test("each key does what the browser's own key does", async (t) => {
  const body = `<input id="a"><button id="skip" tabindex="-1">x</button><input hidden><textarea id="b"></textarea>
    <input id="c" type="checkbox"><input id="r1" type="radio" name="r" checked><input id="r2" type="radio" name="r">
    <select id="s"><option>1<option disabled>2<option>3</select><input id="n" type="number" value="5"><input id="v" type="range">
    <button id="open" onclick="d.showModal()">Open</button><dialog id="d"><button id="in">x</button></dialog>`;
  const keys = `a B Shift+C ArrowLeft ArrowLeft Backspace End ! Home Delete Shift+ArrowRight x Control+a z Tab
    1 2 Enter 3 ArrowUp 4 ArrowDown 5 Tab Space Tab ArrowDown Tab ArrowDown Tab ArrowUp Tab ArrowLeft Shift+Tab Tab Tab Enter Escape`;
  const state = (page) =>
    page.evaluate(() => [
      document.activeElement.id,
      document.querySelector('dialog').open,
      ...[...document.querySelectorAll('input,textarea,select')].map(({ value, checked }) => `${value} ${checked}`),
    ]);
  const { page, json } = await drive(t, chromium, body);
  const real = await chromium.open(t, body);
  await real.focus('#a');
  await json('wu_press_key', { key: 'Shift', selector: '#a' });
  for (const key of keys.split(/\s+/)) {
    await Promise.all([real.keyboard.press(key), json('wu_press_key', { key })]);
    assert.deepEqual(await state(page), await state(real), `after ${key}`);
  }
});

test('keys may be written as people write them, and an unknown one is an error', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, '<p>Prose</p><div style="height:3000px"></div>');
  await page.evaluate(() => {
    window.seen = [];
    onkeydown = ({ key, code, keyCode, ctrlKey, metaKey }) =>
      /^(Control|Meta|Shift)$/.test(key) || window.seen.push([key, code, keyCode, ctrlKey, metaKey].join());
  });
  for (const key of ['ctrl + K', 'Cmd++', 'esc', 'page down', 'é']) await json('wu_press_key', { key });
  assert.deepEqual(await page.evaluate(() => window.seen), [
    'k,KeyK,75,true,false',
    '+,Equal,187,false,true',
    'Escape,Escape,27,false,false',
    'PageDown,PageDown,34,false,false',
    'é,,0,false,false',
  ]);
  assert.ok((await page.evaluate(() => scrollY)) > 0);
  for (const key of ['hello', 'Hyper+a']) assert.match(await refusal('wu_press_key', { key }), /Unknown key/);
  assert.match(await refusal('wu_press_key', { key: 'a', selector: 'p' }), /cannot take the focus/);
});

test('options are chosen by value or label, and only those that a person could choose', async (t) => {
  const options = '<option value="s">Small<option value="m">Medium<option value="l" disabled>Large';
  const { json, refusal } = await drive(
    t,
    chromium,
    `<select id="one">${options}</select><select id="many" multiple>${options}</select><div role="combobox">x</div>`,
  );
  const choose = async (selector, ...values) => (await json('wu_select_option', { selector, values })).selected;
  assert.deepEqual(await choose('#one', 'medium'), ['m']);
  assert.deepEqual(await choose('#many', 's', 'Medium'), ['s', 'm']);
  assert.deepEqual(await choose('#many', 'm'), ['m']);
  assert.match(await refusal('wu_select_option', { selector: '#one', values: ['l'] }), /disabled/);
  assert.match(await refusal('wu_select_option', { selector: '#one', values: ['xl'] }), /no option.*Small/);
  assert.match(await refusal('wu_select_option', { selector: '#one', values: ['s', 'm'] }), /exactly one/);
  assert.match(await refusal('wu_select_option', { selector: 'div', values: ['s'] }), /not a select.*wu_click/);
});

test('a key acts once, and its keypress has the character', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<form onsubmit="seen.push('submit'); return false" onkeypress="seen.push(event.charCode)">
      <input><textarea></textarea><button type="button" onclick="seen.push('click')">Go</button><button>Send</button>
    </form><script>window.seen = []</script>`,
  );
  for (const selector of ['input', 'textarea', '[type=button]'])
    for (const key of ['a', 'Enter']) await json('wu_press_key', { selector, key });
  assert.deepEqual(await page.evaluate(() => window.seen), [97, 13, 'submit', 97, 13, 97, 13, 'click']);
  assert.deepEqual([await page.inputValue('input'), await page.inputValue('textarea')], ['a', 'a\n']);
});

test('promises run between a modifier and its key, as they do between real events', async (t) => {
  const body = `<script>window.log = []; for (const type of ['keydown', 'keyup'])
    addEventListener(type, async ({ key }) => { log.push(key); await null; log.push('then'); })</script>`;
  const { page, json } = await drive(t, chromium, body);
  const take = () => page.evaluate(() => window.log.splice(0));
  await page.keyboard.press('Control+Alt+k');
  const real = await take();
  await json('wu_press_key', { key: 'Control+Alt+k' });
  assert.deepEqual(await take(), real);
});
