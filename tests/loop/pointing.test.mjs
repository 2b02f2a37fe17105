import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { driveApp, useChromium } from '../browser/harness.mjs';
import { untilConnected } from '../browser/page.mjs';

const chromium = useChromium();
const BODY = `<a href="/away"><b>Link</b></a><button disabled>Off</button>
  <span><button disabled style="pointer-events: none">Through</button></span><div class="card" style="width: 99px">Card</div>
  <dialog><button>Inside</button></dialog>
  <script>window.heard = []; for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
    document.addEventListener(type, () => heard.push(type), true)</script>`;

async function open(t) {
  const session = await driveApp(t, chromium, BODY);
  const { page, json } = session;
  await json('wu_history');
  async function point(text) {
    const { x, y, width, height } = await page.getByText(text).boundingBox();
    for (const key of ['Alt', 'Shift']) await page.keyboard.down(key);
    await page.mouse.click(x + width / 2, y + height / 2);
    for (const key of ['Alt', 'Shift']) await page.keyboard.up(key);
    return (await json('wu_status')).meanwhile.pointed;
  }
  return { ...session, point };
}

test('Alt+Shift+click points in place of clicking, also at what is disabled and inside a modal', async (t) => {
  const { page, json, refusal, point } = await open(t);
  assert.match(await refusal('wu_inspect', { selector: 'pointed' }), /pointed at nothing.*Alt\+Shift\+click/);
  assert.equal((await point('Link')).line, 'link "Link": "/away"');
  assert.equal((await point('Off')).line, 'button "Off" [disabled]');
  assert.equal((await point('Through')).line, 'button "Through" [disabled]');
  await page.evaluate(() => document.querySelector('dialog').showModal());
  const { line, ref } = await point('Inside');
  assert.equal(line, 'button "Inside"');
  assert.deepEqual(await page.evaluate(() => window.heard), []);
  assert.equal((await json('wu_history')).steps.length, 1);
  assert.equal((await json('wu_status')).meanwhile, undefined);
  for (const selector of ['pointed', ref]) assert.equal((await json('wu_click', { selector })).text, 'Inside');
});

test('the person sees the outline, and no snapshot or screenshot has it', async (t) => {
  const { page, call, json, snapshot, point } = await open(t);
  const read = async () => [
    await snapshot(),
    (await call('wu_screenshot')).content[1].data,
    (await json('wu_inspect', { selector: '.card', styles: ['outline-style'] })).styles,
  ];
  const isOutlined = async () => PNG.sync.read(await page.screenshot()).data.includes(Buffer.from('e0309aff', 'hex'));
  const before = await read();
  await point('Card');
  assert.deepEqual(await read(), before);
  assert.equal(await isOutlined(), true);
  await page.evaluate(() => wu.mcp.disconnect());
  assert.equal(await isOutlined(), false);
});

test('`pointed` finds the element again after it is drawn anew, and after a reload', async (t) => {
  const { page, json, point } = await open(t);
  await point('Card');
  await page.evaluate(
    () => (document.querySelector('.card').outerHTML = '<div class="card" style="width: 120px">Card</div>'),
  );
  assert.equal((await json('wu_inspect', { selector: 'pointed' })).box.width, 120);
  await page.reload();
  await untilConnected(page);
  const { box, meanwhile } = await json('wu_inspect', { selector: 'pointed' });
  assert.deepEqual([box.width, meanwhile], [99, undefined]);
});

test("a script's Alt+Shift+click points at nothing", async (t) => {
  const { json, refusal } = await open(t);
  await json('wu_click', { text: 'Card', modifiers: ['Alt', 'Shift'] });
  assert.match(await refusal('wu_inspect', { selector: 'pointed' }), /pointed at nothing/);
});
