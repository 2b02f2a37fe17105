// What the browser does for a real mouse and real keys, it seems to do for ours.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, driveApp, useChromium } from './harness.mjs';

const chromium = useChromium();

for (const [tool, type] of [
  ['wu_hover', 'mouseenter'],
  ['wu_click', 'click'],
]) {
  test(`a script that asks for :hover is told of our pointer during ${tool}`, async (t) => {
    const { page, json } = await drive(
      t,
      chromium,
      `<button id="trigger" on${type}="setTimeout(() => (menu.hidden = !(this.matches(':hover') && document.querySelector('button:hover'))), 50)">File</button>
      <p id="menu" hidden>Open</p>`,
    );
    assert.equal((await json(tool, { selector: '#trigger' })).changes.dom, '+ "Open"');
    await page.evaluate(() => wu.mcp.disconnect());
    assert.equal(await page.$eval('#trigger', (trigger) => trigger.matches(':hover')), false);
  });
}

const openOnes = (page) => page.$$eval('[open],:popover-open', (all) => all.map(({ id }) => id).join());

test('Escape closes the dialog that was opened last, wherever it is in the document', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    '<dialog id="upper">Sure?</dialog><dialog id="lower">Edit</dialog><script>lower.showModal(); upper.showModal()</script>',
  );
  await json('wu_press_key', { key: 'Escape' });
  assert.equal(await openOnes(page), 'lower');
});

const POPOVERS = `<style>[popover] { inset: 200px auto auto 0; margin: 0 } #inner { left: 300px }</style>
  <p id="outside">Outside</p><button id="opener" popovertarget="outer">Open</button>
  <div id="inner" popover>Inner</div>
  <div id="outer" popover><span id="within">Outer</span><button id="more" popovertarget="inner">More</button></div>
  <div id="manual" popover="manual" style="left:600px">Manual</div><script>manual.showPopover()</script>`;

for (const last of ['#outside', '#within', '#inner', '#opener', '#more', '#manual', 'Escape']) {
  test(`with two popovers open, ${last} leaves open what it does for real input`, async (t) => {
    const steps = ['#opener', '#more', last];
    const real = await chromium.open(t, POPOVERS);
    for (const step of steps) await (step === 'Escape' ? real.keyboard.press(step) : real.click(step));
    const { page, json } = await drive(t, chromium, POPOVERS);
    for (const step of steps)
      await json(...(step === 'Escape' ? ['wu_press_key', { key: step }] : ['wu_click', { selector: step }]));
    assert.equal(await openOnes(page), await openOnes(real));
  });
}

test('a click outside closes a dialog that allows that', async (t) => {
  const body =
    '<dialog id="note" closedby="any">Note</dialog><p id="outside" style="margin-top:200px">Outside</p><script>note.show()</script>';
  const { page, json } = await drive(t, chromium, body);
  await json('wu_click', { selector: '#outside' });
  assert.equal(await openOnes(page), '');
});

test('hold keeps the button down for a long press', async (t) => {
  const { json, refusal } = await drive(
    t,
    chromium,
    `<button onpointerdown="window.timer = setTimeout(() => (this.textContent = 'Held'), 1200)" onpointerup="clearTimeout(timer)">Press</button>`,
  );
  assert.deepEqual((await json('wu_click', { selector: 'button' })).changes, {});
  assert.match((await json('wu_click', { selector: 'button', hold: 1500 })).changes.dom, /"Held"/);
  assert.match(await refusal('wu_click', { selector: 'button', hold: 10_001 }), /hold/);
});

test('a hover has a point, and a drag has modifiers', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<div id="pad" style="width:300px;height:100px" onmousemove="window.at = [event.offsetX, event.offsetY]"
      onpointerdown="window.held = [event.shiftKey]" onpointerup="held.push(event.shiftKey)">Pad</div>`,
  );
  await json('wu_hover', { selector: '#pad', x: 20, y: 70 });
  assert.deepEqual(await page.evaluate(() => window.at), [20, 70]);
  await json('wu_drag', { selector: '#pad', dx: 50, modifiers: ['Shift'] });
  assert.deepEqual(await page.evaluate(() => window.held), [true, true]);
});

test('Escape reaches a CloseWatcher, the newest first', async (t) => {
  const script = `for (const name of ['Lower', 'Upper']) new CloseWatcher().onclose = () => document.body.append(name, ' closed. ')`;
  const { json } = await driveApp(t, chromium, '', script);
  assert.equal((await json('wu_press_key', { key: 'Escape' })).changes.dom, '+ "Upper closed."');
});

test('Tab goes on from where the focus was, once that element has gone', async (t) => {
  const body =
    '<button id="a">A</button><p><button onclick="parentNode.remove()">Remove</button></p><button id="b">B</button><button>C</button>';
  for (const [key, next] of [
    ['Tab', /^button#b/],
    ['Shift+Tab', /^button#a/],
  ]) {
    const { json } = await drive(t, chromium, body);
    await json('wu_click', { text: 'Remove' });
    assert.match((await json('wu_press_key', { key })).focused, next);
  }
});

test('Shift+Tab goes back from where the last press was, inside what took the focus and lost it', async (t) => {
  const body = `<button>A</button><div id="card" tabindex="0" onclick="this.blur()"><p id="part">Part</p></div>`;
  const focusIn = (page) => page.evaluate(() => document.activeElement.localName);
  const real = await chromium.open(t, body);
  await real.click('#part');
  await real.keyboard.press('Shift+Tab');
  const { page, json } = await drive(t, chromium, body);
  await json('wu_click', { selector: '#part' });
  await json('wu_press_key', { key: 'Shift+Tab' });
  assert.equal(await focusIn(page), await focusIn(real));
});

for (const field of [
  'type="number" value="0.3"',
  'type="number" value="1.1"',
  'type="number"',
  'type="number" value="4.5" min="4" max="5"',
  'type="number" min="4" max="9"',
  'type="range" value="1" max="2"',
]) {
  test(`the arrows step <input step="any" ${field}> as real ones do`, async (t) => {
    const body = `<input step="any" ${field}>`;
    const [real, { page, json }] = [await chromium.open(t, body), await drive(t, chromium, body)];
    for (const key of ['ArrowUp', 'ArrowDown', 'ArrowDown', 'ArrowDown']) {
      await real.press('input', key);
      await json('wu_press_key', { selector: 'input', key });
      assert.equal(await page.inputValue('input'), await real.inputValue('input'), key);
    }
  });
}

test('a combobox whose list is open gets its change event only when it is left', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<input role="combobox" oninput="requestAnimationFrame(() => (this.ariaExpanded = true))" onchange="changes.push(this.value)">
    <button>Next</button><script>window.changes = []</script>`,
  );
  await json('wu_type', { selector: 'input', text: 'a' });
  await json('wu_press_key', { key: 'n' });
  assert.deepEqual(await page.evaluate('changes'), []);
  await json('wu_click', { text: 'Next' });
  assert.deepEqual(await page.evaluate('changes'), ['an']);
});

test('the focus is :focus-visible after our click and our Tab where it is after real ones', async (t) => {
  const body = '<input><button>Send</button><button>Next</button>';
  const [real, { page, json }] = [await chromium.open(t, body), await drive(t, chromium, body)];
  const isRinged = (tab) => tab.evaluate(() => document.activeElement.matches(':focus-visible'));
  for (const step of ['input', 'button', 'Tab']) {
    await (step === 'Tab' ? real.keyboard.press(step) : real.click(`${step} >> nth=0`));
    await json(...(step === 'Tab' ? ['wu_press_key', { key: step }] : ['wu_click', { selector: step }]));
    assert.equal(await isRinged(page), await isRinged(real), step);
  }
});

test("a click on a dialog's text leaves the focus where a real one does", async (t) => {
  const body = '<dialog id="box"><p>Filters</p><button>Close</button></dialog><script>box.showModal()</script>';
  const [real, { page, json }] = [await chromium.open(t, body), await drive(t, chromium, body)];
  await real.click('p');
  await json('wu_click', { selector: 'p' });
  const focusIn = (tab) => tab.evaluate(() => document.activeElement.localName);
  assert.equal(await focusIn(page), await focusIn(real));
});

test('Tab stops once in a focusgroup, as a real one does', async (t) => {
  const body = `<button id="a">A</button>
    <div focusgroup="toolbar"><button id="b">B</button><button id="c">C</button></div>
    <div focusgroup="toolbar"><button id="d">D</button><button id="e" focusgroupstart>E</button></div><button id="f">F</button>`;
  const [real, { page, json }] = [await chromium.open(t, body), await drive(t, chromium, body)];
  const focusIn = (tab) => tab.evaluate(() => document.activeElement.id);
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Shift+Tab', 'Shift+Tab', 'Shift+Tab']) {
    await real.keyboard.press(key);
    await json('wu_press_key', { key });
    assert.equal(await focusIn(page), await focusIn(real));
  }
});

test('an element is left when another comes between it and the resting pointer', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<button onclick="veil.hidden = false" onmouseleave="textContent = 'Left'">Open</button><div id="veil" hidden style="position:fixed;inset:0"></div>`,
  );
  assert.match((await json('wu_click', { text: 'Open' })).changes.dom, /button "Left"/);
});
