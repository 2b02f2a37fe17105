// The bridge works beside what an app has done to the browser's own functions, and leaves that as it is.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';
import { connect } from './page.mjs';

const chromium = useChromium();

test("an app's own confirm and open are left alone", async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<button onclick="window.open('Panel'); confirm('Sure?')">Go</button><p id="view"></p><script>
      function open(name) { view.append(name, ' ') }
      function confirm(question) { view.append(question) }</script>`,
  );
  assert.deepEqual((await json('wu_click', { text: 'Go' })).changes, { dom: '+ "Panel Sure?"' });
});

test('a global that is no function fails no act, and leaves no patch', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    '<button>Go</button><script>var print = false, open = 3; window.own = [alert, setTimeout]</script>',
  );
  await json('wu_click', { text: 'Go' });
  assert.deepEqual(await page.evaluate(() => [window.own[0] === alert, window.own[1] === setTimeout, print, open]), [
    true,
    true,
    false,
    3,
  ]);
});

test('an app that fakes the clock does not stop ours', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, `<button onclick="textContent = 'Done'">Go</button>`);
  await page.evaluate(() => {
    window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 1;
    performance.now = Date.now = () => 0;
  });
  assert.match((await json('wu_click', { text: 'Go' }, { timeout: 20_000 })).changes.dom, /"Done"/);
  assert.match(await refusal('wu_wait_for', { text: 'Never', timeout: 50 }), /Timed out/);
});

test('disconnect() drops what was copied, and takes off the patches of the first load', async (t) => {
  const session = await drive(t, chromium, '<input id="from" value="secret plan"><input id="to">');
  const { page, json, refusal } = session;
  for (const key of ['Control+a', 'Control+c']) await json('wu_press_key', { selector: '#from', key });
  await page.evaluate(() => wu.mcp.disconnect());
  const names = await page.evaluate(() =>
    [
      EventTarget.prototype.addEventListener,
      HTMLElement.prototype.attachInternals,
      navigator.sendBeacon,
      URL.createObjectURL,
    ].map((method) => /function (\w*)/.exec(Function.prototype.toString.call(method))[1]),
  );
  assert.deepEqual(names, ['addEventListener', 'attachInternals', 'sendBeacon', 'createObjectURL']);
  await connect(page, session);
  await session.waitForPage();
  assert.match(await refusal('wu_press_key', { selector: '#to', key: 'Control+v' }), /Nothing has been copied/);
});
