import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundle, drive, driveApp, refIn, slowly, useChromium, isWebKit } from './harness.mjs';
import { app, untilConnected } from './page.mjs';

const chromium = useChromium({
  '/app.js': await bundle('address-app.jsx'),
  '/hydrated.js': await bundle('hydrated-app.jsx'),
});
const PEOPLE = '<div id="app"></div><script type="module" src="/app.js"></script>';
const SERVER_RENDERED =
  '<main><button id="outer">outer<!-- --> <!-- -->0</button><!--$--><button id="inner">inner<!-- --> <!-- -->0</button><!--/$--></main>';

for (const name of ['outer', 'inner']) {
  test(`a click on the server's ${name} button waits until React has hydrated it`, async (t) => {
    const { page, json } = await driveApp(
      t,
      chromium,
      `${SERVER_RENDERED}<script type="module" src="/hydrated.js"></script>`,
    );
    await json('wu_click', { selector: `#${name}` });
    assert.equal(await page.textContent(`#${name}`), `${name} 1`);
  });
}

test('a bundle that takes longer than the usual wait is waited for too, whatever the time-out', async (t) => {
  const { page, json, ...relay } = await driveApp(t, chromium, '', '', { env: { WU_MCP_TIMEOUT: '1000' } });
  chromium.routes['/late.js'] = slowly(3500, chromium.routes['/hydrated.js'], 200, 'text/javascript');
  const slow = chromium.publish(
    app(relay, '', `${SERVER_RENDERED}<script type="module" async src="/late.js"></script>`),
  );
  await page.goto(slow, { waitUntil: 'domcontentloaded' });
  await untilConnected(page);
  await json('wu_click', { selector: '#outer', settle: 0 });
  await page.waitForFunction(() => document.querySelector('#outer').textContent === 'outer 1');
});

test('a target is awaited until it is there, enabled and uncovered', async (t) => {
  const { page, json } = await drive(t, chromium, '<div id="veil" style="position:fixed;inset:0"></div>');
  await page.evaluate(() => {
    const field = Object.assign(document.createElement('input'), { disabled: true });
    const steps = [
      () => document.body.append(field),
      () => (field.disabled = false),
      () => document.querySelector('#veil').remove(),
    ];
    steps.forEach((step, index) => setTimeout(step, 200 * (index + 1)));
    field.oninput = () => (window.wasVeiled ||= !!document.querySelector('#veil'));
  });
  assert.equal((await json('wu_type', { selector: 'input', text: 'a' })).currentValue, 'a');
  assert.equal(await page.evaluate(() => window.wasVeiled), false);
});

test('a drawer that slides in, a button that bobs and one that is replaced on every frame are clicked', async (t) => {
  const { page, json } = await drive(
    t,
    chromium,
    `<style>@keyframes bob { to { translate: 0 6px } }</style><p id="box"></p><button id="bob" style="animation: bob .2s infinite alternate">Bob</button>
    <aside style="position:fixed;left:100%"><button id="drawer">Close</button></aside>`,
  );
  await page.evaluate(() => {
    window.clicks = [];
    onclick = ({ target }) =>
      window.clicks.push([target.id, document.querySelector('aside').getAnimations()[0].playState]);
    document.querySelector('aside').animate({ translate: ['0', '-300px'] }, { duration: 700, fill: 'forwards' });
    (function replace() {
      document.querySelector('#box').innerHTML = '<button id="restless">Again</button>';
      requestAnimationFrame(replace);
    })();
  });
  const ids = ['drawer', 'bob', ...Array(20).fill('restless')];
  for (const id of ids) await json('wu_click', { selector: `#${id}` });
  assert.deepEqual(
    await page.evaluate(() => window.clicks),
    ids.map((id) => [id, 'finished']),
  );
});

test('a target that never becomes ready is refused with the condition that failed', async (t) => {
  const cases = [
    ['', /not found: button/],
    ['<button disabled>a</button>', /button is disabled/],
    ['<button>a</button><div class="veil" style="position:fixed;inset:0"></div>', /covered by div.veil/],
    [
      '<style>@keyframes run { to { translate: 600px } }</style><button style="animation: run 9s linear infinite">a</button>',
      /still moving/,
    ],
    [SERVER_RENDERED, /not hydrated/],
  ];
  for (const [body, reason] of cases) {
    // WebKit's boxes stand still while its compositor moves them.
    if (isWebKit && body.includes('animation')) continue;
    const { page, refusal } = await drive(t, chromium, body);
    await page.evaluate(() => (onclick = () => (window.wasClicked = true)));
    assert.match(await refusal('wu_click', { selector: 'button' }), reason);
    assert.equal(await page.evaluate(() => window.wasClicked), undefined);
  }
});

for (const profile of ['agent', 'classic']) {
  test(`a ref whose node a list has handed to another row is refused, naming both (${profile})`, async (t) => {
    const { page, json, refusal, snapshot } = await drive(t, chromium, PEOPLE, { profile });
    await page.waitForSelector('button');
    const before = await snapshot();
    await page.evaluate(() => window.dropFirst());
    await page.waitForFunction(() => window.names.length === 2);
    assert.match(
      await refusal('wu_click', { selector: refIn(before, 'Delete Alice') }),
      /stale.*Delete Alice.*Delete Bob/,
    );
    assert.match(await refusal('wu_click', { selector: refIn(before, 'Remove') }), /stale.*Alice.*Bob/);
    assert.deepEqual(await page.evaluate(() => window.names), ['Bob', 'Carol']);
    await json('wu_click', { selector: refIn(await snapshot(), 'Remove') });
    await page.waitForFunction(() => window.names.join() === 'Carol');
  });
}

test('a ref follows what changes showed, and outlasts a price that ticks in its row', async (t) => {
  const row = (name) => `<tr><td>${name}<td class="price">1<td><button>Buy</button>`;
  const { page, json, snapshot } = await drive(
    t,
    chromium,
    `<button onclick="this.textContent += '!'">Play</button><table>${row('Tin')}${row('Zinc')}</table>`,
  );
  const shown = await snapshot();
  for (const text of ['Play', 'Play!'])
    assert.equal((await json('wu_click', { selector: refIn(shown, 'Play') })).text, text);
  await page.evaluate(() => (document.querySelector('.price').textContent = 2));
  assert.equal((await json('wu_click', { selector: refIn(shown, 'Tin') })).text, 'Buy');
});

test("an element is found by, and reported under, the snapshot's name", async (t) => {
  const { json, snapshot } = await drive(
    t,
    chromium,
    `<button><svg width="9" height="9"><title>Close</title></svg></button><p id="l">Archive</p><button aria-labelledby="l">□</button>
    <a href="#"><img alt="Home"> page</a><button><i aria-label="Star">*</i></button>`,
  );
  const names = [...(await snapshot({ interactive: true })).matchAll(/^- \w+ "(.*?)"/gm)].map(([, name]) => name);
  assert.deepEqual(names.slice(0, 3), ['Close', 'Archive', 'Home page']);
  for (const text of names)
    assert.deepEqual(
      await json('wu_click', { text }).then((result) => [result.text, /^(button|a)$/.test(result.clicked)]),
      [text, true],
    );
});

test('of two buttons with one name, the one in front of a modal is the only match', async (t) => {
  for (const shutOff of ['inert', 'aria-hidden="true"', '']) {
    const { json } = await drive(
      t,
      chromium,
      `<main ${shutOff}><button>Delete</button></main><div role="dialog" aria-modal="true"><button id="yes">Delete</button></div>`,
    );
    for (const args of [{ text: 'Delete' }, { selector: 'button' }])
      assert.deepEqual(await json('wu_click', args), { clicked: 'button#yes', text: 'Delete', changes: {} });
  }
});

test("a form works although its fields are named after every one of a form's properties", async (t) => {
  const { page, json, snapshot } = await drive(
    t,
    chromium,
    '<h2 id="h">Order</h2><form aria-labelledby="h"><input aria-label="Tea"><button>Send</button></form>',
  );
  await page.evaluate(() => {
    const [form] = document.forms;
    const names = [];
    for (const name in form) names.push(name);
    form.append(...names.map((name) => Object.assign(document.createElement('input'), { type: 'hidden', name })));
    window.sent = 0;
    addEventListener('submit', (event) => (window.sent++, event.preventDefault()));
  });
  assert.match(await snapshot(), /- form "Order"\n {2}- textbox "Tea"/);
  assert.equal((await json('wu_type', { selector: 'form input', text: 'a', submit: true })).submitted, true);
  for (const key of ['Enter', 'Tab', 'PageDown']) await json('wu_press_key', { key });
  await json('wu_click', { text: 'Send' });
  await json('wu_hover', { selector: 'form' });
  assert.equal(await page.evaluate(() => window.sent), 3);
});

test('changes never hands a ref to another row without saying which', async (t) => {
  const { page, json, refusal, snapshot } = await drive(t, chromium, PEOPLE);
  await page.waitForSelector('button');
  const [alice, bob] = (await snapshot()).match(/(?<=Remove" \[)ref=e\d+/g);
  assert.doesNotMatch((await json('wu_click', { selector: alice })).changes.dom, /moved|Remove" \[/);
  assert.match(await refusal('wu_click', { selector: bob }), /stale.*Bob.*Carol/);

  const rows = ['Tin', 'Zinc'].map(
    (name) => `<li><span>${name}</span><button onclick="previousSibling.append('!')">Buy</button>`,
  );
  const list = await drive(t, chromium, `<ul>${rows.join('')}</ul>`);
  const selector = refIn(await list.snapshot(), 'Buy');
  assert.equal(
    (await list.json('wu_click', { selector })).changes.dom,
    `~ "Tin!"\n~ button "Buy" [${selector}] (now in the row "Tin! Buy")`,
  );
});
