// Results that once claimed more than had happened.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium();

test('wu_navigate is an error unless something listens, to the event or to the store', async (t) => {
  const { page, json, refusal } = await drive(t, chromium);
  assert.match(await refusal('wu_navigate', { route: '/a' }), /nothing listens.*wu_goto/);
  assert.equal((await json('wu_get_state', { path: 'currentPath' })).value, undefined);
  await page.evaluate(() => void wu.store.on('currentPath', (route) => (window.route = route)));
  assert.deepEqual(await json('wu_navigate', { route: '/b' }), { navigated: '/b' });
  assert.equal(await page.evaluate(() => window.route), '/b');

  const classic = await drive(t, chromium, '', { profile: 'classic' });
  assert.match((await classic.json('wu_navigate', { route: '/a' })).note, /Nothing listens/);
});

test('wu_set_state says when no app reads the store, and how to attach one', async (t) => {
  const { page, json } = await drive(t, chromium);
  await json('wu_get_state');
  assert.match(
    (await json('wu_set_state', { path: 'a', value: 1 })).note,
    /No app store is attached.*wu\.attachStore\(store\)/,
  );
  await page.evaluate(() => wu.store.get('a'));
  assert.deepEqual(await json('wu_set_state', { path: 'a', value: 2 }), { path: 'a', value: 2, updated: true });
});

test("the browser's own shortcuts point to the tool for them, unless the app handles them", async (t) => {
  const { page, json, refusal } = await drive(t, chromium, '<input>');
  const shortcuts = {
    F5: 'reload',
    'Control+r': 'reload',
    'Meta+Shift+R': 'reload',
    'Alt+ArrowLeft': 'back',
    'Alt+Right': 'forward',
  };
  for (const [key, history] of Object.entries(shortcuts))
    assert.match(
      JSON.parse(await refusal('wu_press_key', { key })).error,
      new RegExp(`wu_goto with history "${history}"`),
    );
  assert.match((await json('wu_press_key', { key: 'Control+p' })).note, /only a real key/);
  assert.match(await refusal('wu_press_key', { key: 'Control+v', selector: 'input' }), /Nothing has been copied/);
  await page.evaluate(() => (onkeydown = (event) => event.preventDefault()));
  assert.equal((await json('wu_press_key', { key: 'F5' })).note, undefined);
});

test('PageDown, Control+Backspace, Shift+1 and Enter before an image button do what real keys do', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<body style="margin:0;height:100vh;overflow:hidden"><main style="height:100%;overflow:auto">
    <form onsubmit="window.sentBy = event.submitter.type; return false"><input id="a" value="two words"><input><input type="image" alt="Go"></form>
    <div style="height:3000px"></div></main>`,
  );
  await json('wu_press_key', { key: 'PageDown' });
  assert.equal(await page.$eval('main', ({ scrollTop }) => scrollTop), 525);
  for (const key of ['Control+Backspace', 'Shift+1', 'Enter']) await json('wu_press_key', { key, selector: '#a' });
  assert.deepEqual([await page.inputValue('#a'), await page.evaluate(() => window.sentBy)], ['two !', 'image']);
});
