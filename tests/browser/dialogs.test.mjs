import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium();

test('dialogs that an act raises are answered as asked, and reported', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<button onclick="alert('Hi'); setTimeout(() => (answers = [confirm('Delete it?'), prompt('Name?', 'usual')]), 100)">Ask</button>
    <iframe srcdoc="<button onclick='confirm(1)'>Framed</button>"></iframe>`,
  );
  const ask = async (args) => [
    (await json('wu_click', { text: 'Ask', ...args })).changes.dialogs,
    await page.evaluate(() => window.answers),
  ];
  const dialogs = (answer) =>
    [
      ['alert', 'Hi'],
      ['confirm', 'Delete it?'],
      ['prompt', 'Name?'],
    ].map(([type, message]) => ({ type, message, answer }));
  assert.deepEqual(await ask(), [dialogs('dismiss'), [false, null]]);
  assert.deepEqual(await ask({ dialog: 'accept' }), [dialogs('accept'), [true, 'usual']]);
  assert.deepEqual(await ask({ dialog: 'accept', promptText: '' }), [dialogs('accept'), [true, '']]);
  assert.equal((await json('wu_click', { text: 'Framed' })).changes.dialogs.length, 1);

  const shown = page.waitForEvent('dialog').then((dialog) => dialog.accept());
  await page.evaluate(() => void setTimeout(() => (window.answers = confirm('For the person'))));
  await shown;
  assert.equal(await page.evaluate(() => window.answers), true);
});

test('an act cannot approve an action that awaits the user', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    '<button onclick="wu.ai.execute(`pay`).then((outcome) => (window.outcome = outcome))">Pay</button>',
  );
  await page.evaluate(() => {
    wu.ai.action('pay', { confirm: true, handler: () => 'paid' });
    wu.on('ai:tool:confirm', ({ data: { callId } }) =>
      confirm('Allow?') ? wu.ai.confirmTool(callId) : wu.ai.rejectTool(callId),
    );
  });
  const shown = page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
  assert.deepEqual((await json('wu_click', { text: 'Pay', dialog: 'accept' })).changes, {});
  await shown;
  assert.deepEqual(await page.evaluate(() => window.outcome), { success: false, reason: 'User denied action' });
});

test('a page that asks until it is told yes does not hang the act', async (t) => {
  const { json } = await drive(t, chromium, '<button onclick="while (!confirm(`Sure?`));">Go</button>');
  assert.match((await json('wu_click', { text: 'Go' })).changes.errors[0], /at most 100 dialogs/);
});
