// What a walk does next, and the same done with real input.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { OBSTACLES } from './snapshot.mjs';

const KEYS = 'Escape Escape Escape Tab Tab Shift+Tab ArrowDown ArrowDown ArrowUp ArrowRight ArrowLeft Enter Space';
const TEXTS = ['a', 'an', 'Ch', '12', '7'];

/** Gives what picks one of some items. The same seed gives the same picks. */
export function picking(seed) {
  let draws = 0;
  return (items) => items[createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32LE() % items.length];
}

/** Gives a function from the page's controls to the next step. The same seed and pages give the same steps. */
export function randomSteps(seed, length) {
  let taken = 0;
  const pick = picking(seed);
  const times = (count, step) => Array(count).fill(step);

  function actsFor({ role, marks, place }) {
    const has = (mark) => marks.some((one) => one.startsWith(mark));
    const isNumber = role === 'spinbutton';
    const text = pick(isNumber ? TEXTS.filter(Number) : TEXTS);
    return [
      ...times(8, ['wu_click', {}]),
      ['wu_hover', {}],
      ...times(place.takesText && !has('readonly') ? 10 : 0, ['wu_type', { text }]),
      ...times(has('dblclick') || role === 'gridcell' ? 3 : 0, ['wu_click', { count: 2 }]),
      ...times(has('contextmenu') ? 6 : 0, ['wu_click', { button: 'right' }]),
      ...times(has('draggable') || /draggable|slider/.test(role) ? 10 : 0, [
        'wu_drag',
        { dx: pick([-60, 45]), dy: pick([0, 30]) },
      ]),
      ...times(has('scroll=') ? 10 : 0, ['wu_scroll', { y: pick([120, -120]) }]),
    ];
  }

  return (controls) => {
    if (taken++ === length) return undefined;
    const usable = controls.filter(
      ({ marks, place }) =>
        place && !place.leaves && !place.isNative && !marks.some((mark) => OBSTACLES.includes(mark)),
    );
    if (!usable.length || pick([true, false, false, false, false]))
      return { tool: 'wu_press_key', args: { key: pick(KEYS.split(' ')) } };
    // What has just opened is tried more often than its share.
    const fresh = usable.filter(({ isNew }) => isNew);
    const control = pick(fresh.length && pick([true, false]) ? fresh : usable);
    const [tool, args] = pick(actsFor(control));
    const nth = controls.filter(({ line }) => line === control.line).indexOf(control);
    return { tool, args, target: { line: control.line, nth } };
  };
}

const frame = (page) => page.evaluate(() => new Promise(requestAnimationFrame));

/** Each is given what our tool was seen to do: the pointer's `points`, and the keys' `receiver`. */
const REAL = {
  wu_hover: (page, _args, { points }) => page.mouse.move(...points.at(-1)),
  async wu_click(page, { button, count = 1 }, { points }, rest) {
    await page.mouse.move(...points.at(-1));
    await sleep(rest);
    // No hand is quicker than a frame.
    for (let clickCount = 1; clickCount <= count; clickCount++) {
      await frame(page);
      await page.mouse.down({ button, clickCount });
      await page.mouse.up({ button, clickCount });
    }
  },
  async wu_press_key(page, { key }, { isReal }) {
    await page.keyboard.press(key);
    // Past the page's end, a real Tab stops at the browser's own controls before it comes round.
    if (!isReal && key.endsWith('Tab') && (await page.evaluate(() => document.activeElement === document.body)))
      await page.keyboard.press(key);
  },
  async wu_type(page, { text }, { receiver }) {
    await page.evaluate((path) => window.witness.atPath(path)?.focus(), receiver);
    await page.evaluate((path) => {
      const field = window.witness.atPath(path);
      if (field?.maxLength === 1) return field.select();
      if (typeof field?.selectionStart === 'number')
        return field.setSelectionRange(field.value.length, field.value.length);
      if (field?.role !== 'spinbutton' || field.localName === 'input')
        getSelection().modify('move', 'forward', 'documentboundary');
    }, receiver);
    for (const character of text) await page.keyboard.type(character).then(() => frame(page));
  },
  async wu_scroll(page, { y }, { points }) {
    await page.mouse.move(...points.at(-1));
    await page.mouse.wheel(0, y);
  },
  async wu_drag(page, _args, { points: [start, ...way] }) {
    await page.mouse.move(...start);
    await page.mouse.down();
    for (const point of way) await page.mouse.move(...point).then(() => frame(page));
    await page.mouse.up();
  },
};

/** `rest` is for how many ms the pointer rests before it clicks. */
export async function playForReal(page, { tool, args }, input, rest = 0) {
  await page.evaluate(
    (scrolls) => {
      for (const [path, left, top] of scrolls)
        window.witness.atPath(path)?.scrollTo({ left, top, behavior: 'instant' });
    },
    tool === 'wu_press_key' ? [] : input.scrolls,
  );
  await REAL[tool](page, args, input, rest);
}
