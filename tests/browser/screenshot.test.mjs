import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, driveLibrary, useChromium } from './harness.mjs';
import { table } from './page.mjs';

const chromium = useChromium({ '/hang.png': () => {} });

/** Takes a screenshot, and reads back its real size and the colours at `points`. */
async function shoot({ page, call }, args, points = []) {
  const { isError, content } = await call('wu_screenshot', args);
  assert.equal(isError, false, content[0].text);
  const picture = await page.evaluate(
    async ([data, points]) => {
      const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(data)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      return {
        size: [image.width, image.height],
        colours: points.map(([x, y]) => context.getImageData(x, y, 1, 1).data.join()),
      };
    },
    [content[1].data, points],
  );
  const { width, height, format } = JSON.parse(content[0].text);
  assert.deepEqual([width, height, format], [...picture.size, 'png']);
  return { ...picture, data: content[1].data };
}

const [RED, GREEN, BLUE, WHITE] = ['255,0,0,255', '0,255,0,255', '0,0,255,255', '255,255,255,255'];

test('it shows what the window shows: scrolled, with fixed and sticky parts and shadow roots', async (t) => {
  const session = await drive(
    t,
    chromium,
    `<body style="margin:0"><div style="position:sticky;top:0;height:20px;background:#0f0"></div>
    <div style="height:2980px"></div><div id="host"><template shadowrootmode="open"><div style="height:100px;background:red"></div></template></div>
    ${table(2000)}<div><div style="position:fixed;right:0;bottom:0;width:50px;height:50px;background:blue"></div></div>`,
  );
  await session.page.evaluate(() => scrollTo(0, 2900));
  const { size, colours } = await shoot(session, {}, [
    [400, 10],
    [400, 90],
    [400, 110],
    [400, 190],
    [775, 575],
  ]);
  assert.deepEqual(size, [800, 600]);
  assert.deepEqual(colours, [GREEN, WHITE, RED, RED, BLUE]);
  const part = await shoot(session, { selector: '#host' }, [
    [0, 0],
    [799, 99],
  ]);
  assert.deepEqual(
    [part.size, part.colours],
    [
      [800, 100],
      [RED, RED],
    ],
  );
  assert.match(await session.refusal('wu_screenshot', { selector: 'table' }), /Choose a part/);
});

test('a slot shows its fallback or what was passed on to it, and nothing when it is hidden', async (t) => {
  const band = (colour, slot = '') => `<div slot="${slot}" style="height:50px;background:${colour}"></div>`;
  const shadow = (content) => `<template shadowrootmode="open">${content}</template>`;
  const session = await drive(
    t,
    chromium,
    `<body style="margin:0"><div id="host" style="height:200px">${shadow(
      `<slot name="unused">${band('red')}</slot><slot name="closed" hidden></slot>
      <div>${shadow('<slot></slot>')}<slot>${band('red')}</slot></div>`,
    )}${band('#0f0')}${band('blue', 'closed')}</div>`,
  );
  const points = [25, 75, 125].map((y) => [400, y]);
  for (const args of [{}, { selector: '#host' }])
    assert.deepEqual((await shoot(session, args, points)).colours, [RED, GREEN, WHITE]);
  const ownKeys = await session.page.$$eval('slot', (slots) => slots.map(Object.getOwnPropertyNames));
  assert.deepEqual(ownKeys, [[], [], [], []]);
});

test('a scrolled panel keeps its place, and a fixed dialog inside it stays on top', async (t) => {
  const session = await drive(
    t,
    chromium,
    `<body style="margin:0"><main style="height:300px;overflow:auto"><div><div style="height:1000px"></div>
    <div style="height:500px;background:red"></div><p style="position:fixed;inset:400px 0 0;margin:0;background:blue"></p></div></main>`,
  );
  await session.page.$eval('main', (main) => main.scrollTo(0, 900));
  assert.deepEqual(
    (
      await shoot(session, {}, [
        [400, 90],
        [400, 110],
        [400, 350],
        [400, 500],
      ])
    ).colours,
    [WHITE, RED, WHITE, BLUE],
  );
  assert.equal(await session.page.$eval('main', (main) => main.getAttributeNames().join()), 'style');
});

test('an element fills its own picture, wherever its margins and a transform put it in the page', async (t) => {
  const session = await drive(
    t,
    chromium,
    `<dialog open style="inset:50%;transform:translate(-50%,-50%);padding:0;border:0">
    <p style="width:100px"><b style="display:block;height:50px;background:red"></b></p></dialog>`,
  );
  assert.deepEqual(
    (
      await shoot(session, { selector: 'p' }, [
        [0, 0],
        [99, 49],
      ])
    ).colours,
    [RED, RED],
  );
  assert.deepEqual(
    (
      await shoot(session, { selector: 'dialog' }, [
        [0, 0],
        [0, 17],
        [99, 64],
      ])
    ).colours,
    [WHITE, RED, RED],
  );
});

test('it is at most 2000 pixels a side, and shrinks to fit the payload limit', async (t) => {
  const body =
    '<div style="width:1000px;height:8000px;background:red;margin:50px"></div><canvas width="700" height="700"></canvas>';
  const session = await drive(t, chromium, body, { env: { WU_MCP_MAX_PAYLOAD: '100000' } });
  const tall = await shoot(session, { selector: 'div' }, [
    [1, 1],
    [248, 1998],
  ]);
  assert.deepEqual(
    [tall.size, tall.colours],
    [
      [250, 2000],
      [RED, RED],
    ],
  );
  await session.page.$eval('canvas', (canvas) => {
    const noise = Uint8ClampedArray.from({ length: 700 * 700 * 4 }, () => Math.random() * 256);
    canvas.getContext('2d').putImageData(new ImageData(noise, 700), 0, 0);
  });
  const { size, data } = await shoot(session, { selector: 'canvas' });
  assert.ok(size[0] > 50 && size[0] < 700 && data.length < 100_000, `${size}, ${data.length} bytes`);
});

test('it shows what each control holds now, and never a password', async (t) => {
  const session = await drive(
    t,
    chromium,
    `<p><input type="checkbox"><input id="line"><textarea>Old</textarea>
    <select><option selected>One<option>Two</select><input id="pw" autocomplete="current-password" value="first-one"></p>`,
  );
  let last = (await shoot(session, { selector: 'p' })).data;
  async function changesPicture(selector, properties) {
    await session.page.$eval(selector, (control, properties) => void Object.assign(control, properties), properties);
    const before = last;
    last = (await shoot(session, { selector: 'p' })).data;
    return last !== before;
  }
  assert.equal(await changesPicture('#pw', { value: 'OTHER-TWO' }), false);
  assert.equal(await changesPicture('[type=checkbox]', { checked: true }), true);
  for (const selector of ['#line', 'textarea', 'select'])
    assert.equal(await changesPicture(selector, { value: 'Two' }), true, selector);
});

test('it answers when an image never loads, and says why when it cannot draw', async (t) => {
  const session = await drive(t, chromium, '<body style="background:blue"><p hidden></p>');
  await session.page.evaluate(() => document.body.append(Object.assign(new Image(), { src: '/hang.png' })));
  assert.deepEqual((await shoot(session, {}, [[400, 300]])).colours, [BLUE]);
  assert.match(await session.refusal('wu_screenshot', { selector: 'p' }), /hidden/);
  const strict = await drive(t, chromium, `<meta http-equiv="Content-Security-Policy" content="img-src 'self'">`);
  assert.match(await strict.refusal('wu_screenshot'), /img-src data:/);
});

const shade = (row) => `${row % 256},${row >> 8},0`;
const LISTS = {
  table: ['<table style="width:100%">', (style) => `<tr><td style="${style}">`],
  'list with margins': ['<div style="display:flow-root">', (style) => `<p style="${style};margin:7px"></p>`],
  column: ['<div style="display:flex;flex-direction:column;gap:3px">', (style) => `<b style="${style}"></b>`],
  grid: ['<div style="display:grid;grid-template-columns:1fr 1fr 1fr;gap:3px">', (style) => `<b style="${style}"></b>`],
};

for (const [name, [opening, row]] of Object.entries(LISTS)) {
  test(`far down a long ${name}, each row is where the window has it`, async (t) => {
    const rows = Array.from({ length: 3000 }, (_, at) =>
      row(`height:${30 + (at % 5) * 4}px;background:rgb(${shade(at)})`),
    );
    const closing = `</${/\w+/.exec(opening)}><footer style="height:200px;background:blue"></footer>`;
    const session = await drive(t, chromium, `<h1>Rows</h1>${opening}${rows.join('')}${closing}`);
    for (const top of [0, 20_000, 1e9]) {
      const expected = await session.page.evaluate((top) => {
        scrollTo(0, top);
        const parts = [...document.querySelectorAll('[style*=background]')].map((part) => [
          part,
          part.getBoundingClientRect(),
        ]);
        return parts
          .filter(([, { top, bottom }]) => top > 0 && bottom < innerHeight)
          .flatMap(([part, { left, top, bottom }]) =>
            [top + 2, bottom - 3].map((y) => [
              [left + 20, y],
              `${getComputedStyle(part).backgroundColor.match(/\d+/g)},255`,
            ]),
          );
      }, top);
      assert.ok(expected.length > 10);
      const { colours } = await shoot(
        session,
        {},
        expected.map(([point]) => point),
      );
      assert.deepEqual(
        colours,
        expected.map(([, colour]) => colour),
        `scrolled to ${top}`,
      );
    }
  });
}

test('copying only the properties that a page sets draws the same as copying all', async (t) => {
  const styled = `<style>@media screen { h1 { background: linear-gradient(red, blue) 9px 4px / 40px 20px repeat-x } }</style>
    <h1>Tea</h1><table style="border-spacing:9px 4px"><td style="border:2px dotted;text-decoration:wavy underline">Assam</table>
    <p><template shadowrootmode="open"><style>:host { padding-inline: 3em; white-space: pre }</style>a   b</template></p>
    <ol><li id="turned">Ceylon</ol><dialog>Bancha <button>Buy</button></dialog>
    <script>turned.animate({ letterSpacing: ['9px', '9px'] }, 1e9); document.querySelector('dialog').showModal()</script>`;
  const libraries = ['mui-form', 'pickers', 'sortable'].map((name) => () => driveLibrary(t, chromium, name));
  for (const start of [() => drive(t, chromium, styled), ...libraries]) {
    const session = await start();
    const { data } = await shoot(session);
    await session.page.evaluate(() => document.head.insertAdjacentHTML('beforeend', '<style>x-y{all:unset}</style>'));
    assert.ok(data === (await shoot(session)).data, await session.snapshot());
  }
});

/** Changes what happens to the image of the whole picture, which the browser draws last. */
const withLastImage = (script) => `<body style="background:red"><script>
  const { set } = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'src');
  Object.defineProperty(HTMLImageElement.prototype, 'src', { set(url) { ${script} } });
</script><div style="height:50px;background:blue"></div>`;
const IS_LAST = "url.includes('foreignObject')";

test('a picture that is slow to draw is waited for', async (t) => {
  const slow = `if (!${IS_LAST}) return set.call(this, url);
    Object.defineProperties(this, { currentSrc: { value: url }, complete: { value: false } });
    setTimeout(() => set.call(this, url), 3500)`;
  assert.deepEqual((await shoot(await drive(t, chromium, withLastImage(slow)), {}, [[20, 20]])).colours, [BLUE]);
});

test('a picture that cannot be drawn is an error', async (t) => {
  const broken = `set.call(this, ${IS_LAST} ? 'data:image/svg+xml,broken' : url);
    Object.defineProperty(this, 'currentSrc', { value: url })`;
  const { refusal } = await drive(t, chromium, withLastImage(broken));
  assert.match(await refusal('wu_screenshot'), /could not draw/);
});

test('a table keeps its rows and columns, and a box has no scrollbar that the real one lacks', async (t) => {
  const row =
    '<tr><td>a</td><td style="width: 60%; max-width: 0; background: red"></td><td style="background: blue">b</td></tr>';
  const session = await drive(
    t,
    chromium,
    `<style>body { margin: 0 } tr { height: 50px } tr:nth-child(2) td { background: #0f0 !important }</style>
    <div style="height: 100px; overflow: auto"><div style="height: 900px; width: 900px; background: blue"></div></div>
    <table style="width: 100%; border-spacing: 0">${row.repeat(20)}</table>`,
  );
  const gutter = await session.page.$eval('div', (box) => box.offsetWidth - box.clientWidth);
  const { colours } = await shoot(session, {}, [
    [600, 145],
    [600, 155],
    [600, 205],
    [795 - gutter, 50],
  ]);
  assert.deepEqual(colours, [RED, GREEN, RED, BLUE]);
});

test('an attribute whose name XML does not allow spoils no picture', async (t) => {
  const session = await drive(
    t,
    chromium,
    '<p @click="a" !p-2 2xl w-1/2 hover:op-5 style="height: 50px; background: red"></p>',
  );
  assert.deepEqual((await shoot(session, {}, [[400, 40]])).colours, [RED]);
});

test('a placeholder is as pale as it is on the screen, and <noscript> takes no room', async (t) => {
  const field =
    '<input placeholder="███" style="font-size: 60px; color: red; border: 0; -webkit-text-fill-color: currentcolor">';
  const style =
    '<style>body { margin: 0; font-size: 200px } input { display: block } ::placeholder { color: blue }</style>';
  const session = await drive(t, chromium, `${style}<body><noscript>Switch scripts on</noscript>${field}`);
  assert.deepEqual((await shoot(session, {}, [[30, 35]])).colours, [BLUE]);
});

test('a rule that holds descriptors, and no properties, spoils no picture', async (t) => {
  const rules = '@position-try --up { top: 0 } @page { margin: 1cm } @font-face { font-family: a; src: local(a) }';
  const session = await drive(t, chromium, `<style>${rules}</style><p style="height: 50px; background: red"></p>`);
  assert.deepEqual((await shoot(session, {}, [[400, 40]])).colours, [RED]);
});
