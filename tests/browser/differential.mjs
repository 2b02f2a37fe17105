// Plays a job with the browser's real input, and again through our tools, and compares what the page saw.

import assert from 'node:assert/strict';
import { app, untilConnected } from './page.mjs';

/** Every box has an even size at a whole position, so that its middle is the same pixel for both. */
const BODY = `<style>body { margin: 0; font: 16px monospace } body > *, form > * { position: absolute; box-sizing: border-box; width: 160px; height: 40px; margin: 0 }
  form { position: static } b { display: block; margin: 10px; height: 20px }</style>
  <button id="button" style="left:20px;top:20px"><b id="inner">Button</b></button>
  <div id="plain" style="left:200px;top:20px;user-select:none">Plain</div>
  <div id="guard" style="left:380px;top:20px" onmousedown="return false" tabindex="0">No focus</div>
  <div id="grip" style="left:560px;top:20px;user-select:none" onpointerdown="setPointerCapture(event.pointerId)">Captures</div>
  <form id="form" onsubmit="return false"><input id="field" style="left:20px;top:80px"><button id="send" style="left:560px;top:80px">Send</button></form>
  <textarea id="area" style="left:200px;top:80px;height:60px;width:340px;resize:none;white-space:pre"></textarea>
  <input id="box" type="checkbox" style="left:20px;top:160px;width:40px"><label id="label" for="box" style="left:80px;top:160px;width:100px;user-select:none">Label</label>
  <div id="rich" contenteditable style="left:200px;top:160px;width:340px;overflow:hidden"></div>
  <input id="range" type="range" step="10" style="left:560px;top:160px">
  <div id="scroller" style="left:20px;top:220px;height:100px;overflow:auto;user-select:none" tabindex="-1"><div id="tall" style="height:2000px"></div></div>
  <div id="card" draggable="true" style="left:200px;top:220px" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div>
  <div id="bin" style="left:380px;top:220px" ondragover="return false" ondrop="title = event.dataTransfer.getData('text/plain'); return false"></div>
  <input id="last" style="left:560px;top:220px">`;

function record() {
  const types = `pointerover pointerenter pointerout pointerleave pointermove pointerdown pointerup pointercancel gotpointercapture
    lostpointercapture mouseover mouseenter mouseout mouseleave mousemove mousedown mouseup click dblclick auxclick contextmenu wheel
    dragstart dragenter dragover dragleave drop dragend keydown keypress keyup beforeinput input focus blur focusin focusout submit`;
  window.seen = [];
  for (const type of types.split(/\s+/)) {
    const note = (event) => {
      const { target, clientX, clientY, key, code, inputType, data } = event;
      // A capture is announced with whichever event comes next, and the browser may slip in a move of its own.
      const { button, buttons } = type.endsWith('capture') ? {} : event;
      const held = ['shift', 'ctrl', 'alt', 'meta'].filter((name) => event[`${name}Key`]).join('+');
      const point = clientX === undefined ? '' : `${Math.floor(clientX)},${Math.floor(clientY)}`;
      const detail = /^(mousedown|mouseup|click|dblclick)$/.test(type) ? event.detail : undefined;
      if (target.id)
        window.seen.push({
          type,
          target: target.id,
          point,
          button,
          buttons,
          held,
          detail,
          key,
          code,
          inputType,
          data,
          deltaY: event.deltaY,
        });
    };
    document.addEventListener(type, note, { capture: true, passive: false });
  }
  // The browser's own menu would take the keys.
  addEventListener('contextmenu', (event) => event.preventDefault());
}

function readState() {
  const { activeElement } = document;
  const fields = [...document.querySelectorAll('input,textarea')].map(
    ({ id, value, checked }) => `${id} ${JSON.stringify(value)} ${checked}`,
  );
  const [rich, scroller, bin] = ['#rich', '#scroller', '#bin'].map((selector) => document.querySelector(selector));
  const caret = `${activeElement.selectionStart}-${activeElement.selectionEnd}`;
  return {
    focus: activeElement.id,
    caret,
    fields,
    rich: rich.innerText.replaceAll('\u00a0', ' '),
    scrolled: scroller.scrollTop,
    bin: bin.title,
  };
}

const frames = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

function pointOn(page, { selector, x, y }) {
  return page.$eval(
    selector,
    (element, [x, y]) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      return [left + (x ?? width / 2), top + (y ?? height / 2)];
    },
    [x, y],
  );
}

async function holding(page, keys, action) {
  for (const key of keys) await page.keyboard.down(key);
  await action();
  for (const key of keys.toReversed()) await page.keyboard.up(key);
}

/** Each tool, as a person does it. */
const REAL = {
  wu_hover: async (page, args) => page.mouse.move(...(await pointOn(page, args))),
  async wu_click(page, { button = 'left', count = 1, modifiers = [], ...args }) {
    const point = await pointOn(page, args);
    // Playwright has the first name for the count, and puppeteer the second.
    const options = page.browser ? { button, count } : { button, clickCount: count };
    await holding(page, modifiers, () => page.mouse.click(...point, options));
  },
  async wu_press_key(page, { key }) {
    // WebDriver's Enter is the number pad's, and its Return the usual one.
    const keys = key
      .replace('Space', ' ')
      .replace('Enter', page.browser ? '\ue006' : 'Enter')
      .split('+');
    await holding(page, keys.slice(0, -1), () => page.keyboard.press(keys.at(-1)));
  },
  async wu_type(page, { selector, text }) {
    await page.$eval(selector, (element) => {
      element.setSelectionRange(element.value.length, element.value.length);
      element.focus();
    });
    await page.keyboard.type(text);
  },
  async wu_scroll(page, { y, selector }) {
    const before = await page.$eval(selector, ({ scrollTop }) => scrollTop);
    await REAL.wu_hover(page, { selector });
    await (page.browser ? page.mouse.wheel({ deltaY: y }) : page.mouse.wheel(0, y));
    await page.waitForFunction(`document.querySelector('${selector}').scrollTop === ${before + y}`);
  },
  async wu_drag(page, { to, dx = 0, dy = 0, ...args }) {
    const [x, y] = await pointOn(page, args);
    const [endX, endY] = to ? await pointOn(page, { selector: to }) : [x + dx, y + dy];
    const length = Math.hypot(endX - x, endY - y);
    const path = [6, 12, ...Array.from({ length: 8 }, (_, step) => 12 + ((length - 12) * (step + 1)) / 8), length];
    await page.mouse.move(x, y);
    await page.mouse.down();
    for (const far of path) {
      await page.mouse.move(x + ((endX - x) * far) / length, y + ((endY - y) * far) / length);
      await frames(page);
    }
    await page.mouse.up();
  },
};

/** How often a mouse reports its place is up to the device, so of a run of moves only the last counts. */
function lines(events) {
  const isMove = ({ type } = {}) => /move$|^dragover$/.test(type);
  const kept = events.filter((event, index) => {
    const run = events.slice(index + 1, events.findIndex((later, at) => at > index && !isMove(later)) >>> 0);
    return !isMove(event) || !run.some(({ type, target }) => type === event.type && target === event.target);
  });
  return kept.map((event) =>
    Object.entries(event)
      .filter(([, value]) => (value ?? '') !== '')
      .map(([name, value]) => (/^(type|target)$/.test(name) ? value : `${name}=${value}`))
      .join(' '),
  );
}

/** `open` gives a tab that shows a document. `allow` rewrites the events of both, for the browser's known differences. */
export async function compare(open, relay, steps, allow = (events) => events) {
  const page = await open(app(relay, `(${record})()`, BODY));
  const outcomes = [];
  for (const isReal of [true, false]) {
    if (!isReal) {
      // Or the real mouse would hover over the second play too.
      await page.mouse.move(790, 590);
      await page.goto(`${page.url()}?again`);
    }
    await untilConnected(page);
    const outcome = [];
    for (const [tool, args] of steps) {
      if (isReal) await REAL[tool](page, args).then(() => frames(page));
      else await relay.json(tool, args);
      const events = allow(await page.evaluate(() => window.seen.splice(0)));
      outcome.push({ events: lines(events), state: await page.evaluate(readState) });
    }
    outcomes.push(outcome);
  }
  await page.evaluate(() => wu.mcp.disconnect());
  const [real, ours] = outcomes;
  assert.ok(real.some(({ events }) => events.length));
  steps.forEach((step, index) => {
    const job = JSON.stringify(steps.slice(Math.max(0, index - 5), index + 1));
    assert.deepEqual({ job, ...ours[index] }, { job, ...real[index] });
  });
}

const click = (selector, more) => ['wu_click', { selector, ...more }];
const keys = (names) => names.split(' ').map((key) => ['wu_press_key', { key }]);

export const JOBS = {
  hover: ['#plain', '#inner', '#field', '#plain'].map((selector) => ['wu_hover', { selector }]),
  click: [
    ...['#button', '#field', '#guard', '#plain', '#box', '#label', '#grip', '#send'].map((selector) => click(selector)),
    click('#plain', { count: 2, x: 5, y: 7 }),
    click('#button', { count: 3 }),
    click('#plain', { button: 'right' }),
    click('#plain', { button: 'middle' }),
    click('#button', { modifiers: ['Control', 'Shift'] }),
    click('#range', { x: 123 }),
  ],
  type: [
    ['wu_type', { selector: '#field', text: 'tea 4 two.' }],
    ['wu_type', { selector: '#area', text: 'a-b' }],
    ['wu_type', { selector: '#field', text: 'x' }],
    click('#field', { x: 16, count: 2 }),
    ...keys('z'),
  ],
  keys: [
    click('#field'),
    ...keys(
      'a b Space c Shift+Digit1 Home Delete Control+ArrowRight Shift+End Backspace x Space y Control+Backspace Enter Control+a Control+x Control+v Escape',
    ),
    ...keys(
      'Tab Enter Space Tab a Enter b ArrowUp Shift+Tab Tab Tab Space Tab a Space b ArrowLeft Backspace Enter Shift+Enter Tab ArrowRight End PageDown',
    ),
  ],
  drag: [
    ['wu_drag', { selector: '#grip', dx: -332 }],
    ['wu_drag', { selector: '#plain', dy: 28, x: 4, y: 4 }],
    ['wu_drag', { selector: '#range', dx: 44 }],
    ['wu_drag', { selector: '#plain', dx: 172 }],
  ],
  wheel: [120, 240, -120].map((y) => ['wu_scroll', { selector: '#scroller', y }]),
};

export const HTML_DRAG = [
  ['wu_drag', { selector: '#card', dx: 172 }],
  ['wu_drag', { selector: '#card', dy: 92 }],
];

/** The same steps for the same seed. */
export function randomJob(seed, length) {
  const pick = (items) => items[((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % items.length];
  const targets = ['#button', '#plain', '#guard', '#grip', '#field', '#area', '#box', '#label'];
  const names =
    'a b Space Backspace Delete Home End ArrowLeft ArrowRight Shift+ArrowLeft Shift+Home Control+ArrowLeft Control+Backspace Shift+Digit2 Escape';
  let last;
  // Two clicks on one spot would be a double click, if they came quickly enough.
  const elsewhere = () => (last = pick(targets.filter((target) => target !== last)));
  const kinds = [
    () => [['wu_hover', { selector: elsewhere() }]],
    () => [
      click(elsewhere(), { button: pick(['left', 'left', 'left', 'right']), modifiers: pick([[], [], ['Control']]) }),
    ],
    () => [
      ['wu_type', { selector: pick(['#field', '#area']), text: pick(['a', 'to b', '1.5']) }],
      ...[1, 2, 3].flatMap(() => keys(pick(names.split(' ')))),
    ],
  ];
  return Array.from({ length }, () => pick(kinds)()).flat();
}
