// A ref stands for what its client was shown.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, refIn, relayFor, useChromium } from './harness.mjs';

const chromium = useChromium();

const PEOPLE = `<table>
  <tr><td id="who">Alice<td><button onclick="window.deleted = who.textContent">Delete</button>
  <tr><td>Carol<td><button>Delete</button></table>`;

async function afterAliceBecameBob(t) {
  const session = await drive(t, chromium, PEOPLE);
  const selector = refIn(await session.snapshot(), 'Alice');
  await session.page.evaluate(() => (window.who.textContent = 'Bob'));
  return { ...session, selector };
}

test("another client's snapshot does not renew a ref", async (t) => {
  const { page, port, token, refusal, selector } = await afterAliceBecameBob(t);
  const other = await relayFor(t, { port, token, env: { WU_MCP_PROFILE: 'agent' } });
  await other.waitForPage();
  const theirs = refIn((await other.json('wu_snapshot')).snapshot, 'Bob');

  assert.match(await refusal('wu_click', { selector }), /stale/);
  assert.equal(await page.evaluate(() => window.deleted), undefined);
  await other.json('wu_click', { selector: theirs });
  assert.equal(await page.evaluate(() => window.deleted), 'Bob');
});

for (const args of [{ interactive: true }, { selector: 'button' }]) {
  test(`a snapshot that does not show the row gives a new ref, and the old one is stale: ${JSON.stringify(args)}`, async (t) => {
    const { page, json, refusal, snapshot, selector } = await afterAliceBecameBob(t);
    const renewed = refIn(await snapshot(args), 'Delete');

    assert.match(await refusal('wu_click', { selector }), /stale/);
    assert.equal(await page.evaluate(() => window.deleted), undefined);
    await json('wu_click', { selector: renewed });
    assert.equal(await page.evaluate(() => window.deleted), 'Bob');
  });
}

const PAY = '<button onclick="window.paid = true">Pay</button>';
const INVOICES = {
  'a later cell': `<table><tr><td>Orchard<td id="which">Invoice 1001<td>${PAY}<tr><td>Mill<td>Invoice 2001<td>${PAY}</table>`,
  'a cell of its own': `<table><tr><td>Orchard<td id="which">1001<td>${PAY}<tr><td>Mill<td>2001<td>${PAY}</table>`,
  'the heading of a pane': `<section><h2 id="which">Invoice 1001</h2><p>Due soon</p><div>${PAY}</div></section>`,
};
for (const [where, body] of Object.entries(INVOICES)) {
  test(`a ref is stale once the number in ${where} is another`, async (t) => {
    const { page, refusal, snapshot } = await drive(t, chromium, body);
    const selector = refIn(await snapshot(), 'Pay');
    await page.evaluate(() => (window.which.textContent = window.which.textContent.replace('1001', '1002')));
    assert.match(await refusal('wu_click', { selector }), /stale.*1002/);
    assert.equal(await page.evaluate(() => window.paid), undefined);
  });
}

test('an element inside one with a cursor of its own is what the snapshot said', async (t) => {
  const { page, json, snapshot } = await drive(
    t,
    chromium,
    `<div style="cursor:move" onpointerdown="void 0">Board
      <div ondblclick="void 0" onclick="window.hit = true">Node<button>Edit</button></div></div>`,
  );
  await json('wu_click', { selector: refIn(await snapshot(), 'dblclick') });
  assert.equal(await page.evaluate(() => window.hit), true);
});

const EDITED = `<table>${['Apple', 'Pear']
  .map((fruit) => `<tr><td><input aria-label="Fruit" value="${fruit}"><td><input aria-label="Crates" value="1">`)
  .join('')}</table>`;
const values = (page) => page.$$eval('input', (inputs) => inputs.map(({ value }) => value).join());

test("a client's own entries leave the other refs of the row as they were", async (t) => {
  const { page, json, snapshot } = await drive(t, chromium, EDITED);
  const [fruit, crates] = (await snapshot()).match(/ref=e\d+/g);
  await json('wu_fill', {
    fields: [
      { selector: fruit, value: 'Plum' },
      { selector: crates, value: '4' },
    ],
  });
  assert.equal(await values(page), 'Plum,4,Pear,1');
});

test("a row whose field the app has given another row's value is another row", async (t) => {
  const { page, refusal, snapshot } = await drive(t, chromium, EDITED);
  const [, crates] = (await snapshot()).match(/ref=e\d+/g);
  await page.$eval('input', (input) => (input.value = 'Fig'));
  assert.match(await refusal('wu_type', { selector: crates, text: '4' }), /stale/);
});

test('disconnect() drops the refs, and their numbers are not used again', async (t) => {
  const session = await drive(t, chromium, '<button>Save</button>');
  const { page, url, token, refusal, snapshot, waitForPage } = session;
  const selector = refIn(await snapshot(), 'Save');
  await page.evaluate(() => wu.mcp.disconnect());
  await page.evaluate(([url, token]) => wu.mcp.connect(url, { token }), [url, token]);
  await page.waitForFunction(() => wu.mcp.isConnected());
  await waitForPage();
  assert.match(await refusal('wu_click', { selector }), /stale/);
  assert.notEqual(refIn(await snapshot(), 'Save'), selector);
});
