import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium();

const recordClicks = (page) =>
  page.evaluate(() => {
    window.clicks = [];
    addEventListener('click', (event) => window.clicks.push(event.composedPath().find(({ id }) => id)?.id), true);
  });

test("a click sends the same events, in the same order, as the browser's own", async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    '<input autofocus><button id="a">A</button><button id="b">B</button>',
  );
  await page.evaluate(() => {
    const types =
      'pointerover pointerenter mouseover mouseenter pointermove mousemove pointerdown mousedown focus focusin pointerup mouseup click';
    window.seen = { a: [], b: [] };
    for (const button of document.querySelectorAll('button')) {
      for (const type of types.split(' ')) {
        button.addEventListener(type, (event) => {
          const { bubbles, composed, buttons, detail } = event;
          window.seen[button.id].push([type, event.constructor.name, bubbles, composed, buttons, detail].join());
        });
      }
    }
  });
  await page.click('#a');
  await json('wu_click', { selector: '#b' });
  const { a, b } = await page.evaluate(() => window.seen);
  assert.deepEqual(b, [...new Set(a)]);
});

test('by text, the exact visible match wins', async (t) => {
  const { page, json, refusal } = await drive(
    t,
    chromium,
    `
    <h1>Save</h1><button id="draft">Save draft</button><button id="hidden" hidden>Save</button><button id="upper">SAVE</button>
    <button id="save"><span style="pointer-events:none">Sa<b>ve</b></span></button><button id="icon" aria-label="Close">×</button>
    <input id="send" type="submit" value="Send"><button id="quote">It's "a"&nbsp;[b]</button>
    <div id="one"><button id="first">Delete</button></div><div id="two"><button id="second">Delete</button></div>
    <div><template shadowrootmode="open"><button id="pay"><slot></slot></button></template>Pay</div>`,
  );
  await recordClicks(page);
  for (const text of ['Save', ' save  draft', 'draft', 'Close', 'Send', 'It\'s "a" [b]', 'Pay'])
    await json('wu_click', { text });
  assert.equal((await json('wu_click', { text: 'Delete' })).matches, 2);
  await json('wu_click', { selector: '#two', text: 'Delete' });
  assert.match(await refusal('wu_click', { text: 'Sav' }), /part of several.*ref=e/);
  assert.deepEqual(await page.evaluate(() => window.clicks), [
    'save',
    'draft',
    'draft',
    'icon',
    'send',
    'quote',
    'pay',
    'first',
    'second',
  ]);
});

test('a disabled, hidden, covered or missing target is an error, and nothing is clicked', async (t) => {
  const { page, refusal } = await drive(
    t,
    chromium,
    `
    <button id="off" disabled><b>Off</b></button><button>Off</button><fieldset disabled><button id="inherited">x</button></fieldset>
    <a id="aria" href="#" aria-disabled="true">x</a><label><input type="checkbox" disabled>Locked</label>
    <button id="none" hidden>Gone</button><button id="unseen" style="visibility:hidden">x</button><div inert><button id="inert">x</button></div>
    <div style="height:0;overflow:hidden"><button id="clipped">x</button></div><button id="far" style="position:fixed;left:-999px">x</button>
    <button id="through" style="pointer-events:none">x</button><input id="file" type="file"><select><option id="option">x</select>
    <div style="position:relative"><button id="under">x</button><iframe srcdoc="<button id=framed>x</button>"></iframe>
      <div id="veil" style="position:absolute;inset:0"></div></div>`,
    // Here a refusal comes at once.
    { profile: 'classic' },
  );
  await recordClicks(page);
  const reasons = {
    '#off': /disabled/,
    '#off b': /disabled/,
    '#inherited': /disabled/,
    '#aria': /disabled/,
    label: /disabled/,
    '#none': /hidden/,
    '#unseen': /hidden/,
    '#clipped': /hidden|covered/,
    '#far': /hidden/,
    '#inert': /inert/,
    '#through': /no pointer events/,
    '#under': /covered by div#veil/,
    '#framed': /covered by div#veil/,
    '#file': /file chooser/,
    '#option': /wu_select_option/,
    '#absent': /not found/,
    '##': /neither a CSS selector/,
  };
  for (const [selector, reason] of Object.entries(reasons))
    assert.match(await refusal('wu_click', { selector }), reason, selector);
  assert.match(await refusal('wu_click', { text: 'Off' }), /disabled/);
  assert.match(await refusal('wu_click', { text: 'Gone' }), /not found/);
  assert.deepEqual(await page.evaluate(() => window.clicks), []);
});

test('it scrolls, gets round a sticky header, uses the label of a styled checkbox, and prefers an open dialog', async (t) => {
  const { page, json, refusal } = await drive(
    t,
    chromium,
    `
    <style>html { scroll-behavior: smooth }</style><header style="position:fixed;inset:0 0 auto;height:400px;background:#eee"></header>
    <div style="height:3000px"></div><div style="height:50px;overflow:auto"><div style="height:500px"></div><button id="low">OK</button></div>
    <input id="box" type="checkbox" style="position:absolute;clip:rect(0,0,0,0)"><label id="label" for="box">Agree</label>
    <ul><li id="pick" onmousedown="this.remove()">Suggestion</ul><div style="height:3000px"></div><dialog><button id="modal">OK</button></dialog>`,
  );
  await recordClicks(page);
  for (const selector of ['#low', '#box', '#pick']) await json('wu_click', { selector });
  assert.deepEqual([await page.isChecked('#box'), await page.locator('#pick').count()], [true, 0]);
  await page.evaluate(() => document.querySelector('dialog').showModal());
  await json('wu_click', { text: 'OK' });
  assert.match(await refusal('wu_click', { selector: '#low' }), /covered by dialog/);
  assert.deepEqual(await page.evaluate(() => window.clicks), ['low', 'label', 'box', 'modal']);
});
