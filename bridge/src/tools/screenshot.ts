import { ours } from '../base/authorship.js';
import { clock } from '../base/native-clock.js';
import { ownBrowser } from '../base/own-browser.js';
import { describeElement, type Fields } from '../base/util.js';
import { withoutOutline } from '../history/pointing.js';
import { withBadge } from '../mock/badge.js';
import type { Call } from '../page/page.js';
import { tool } from '../page/tool.js';
import { photograph } from '../picture/photograph.js';
import { boxOf } from '../read/dom.js';
import { find } from '../read/find.js';
import { isVisible } from '../read/tree.js';

const LONGEST_SIDE = 2000;
/** Below the relay's default time-out, so that the caller learns the cause. */
const DEADLINE = 25_000;
/** Room in the frame for all but the image. */
const ENVELOPE = 400;
const ROOM_FOR_MEANWHILE = 4500;
const NOT_A_PHOTO = 'Drawn from the DOM, since it is in a frame or the screen does not show all of it';

function scaled(canvas: HTMLCanvasElement, factor: number): HTMLCanvasElement {
  const smaller = document.createElement('canvas');
  smaller.width = Math.max(1, canvas.width * factor);
  smaller.height = Math.max(1, canvas.height * factor);
  const context = smaller.getContext('2d');
  if (context) context.imageSmoothingQuality = 'high';
  context?.drawImage(canvas, 0, 0, smaller.width, smaller.height);
  return smaller;
}

async function capture(target: Element | undefined, { page, maxPayload, isAgent }: Call): Promise<Fields> {
  const browser = ownBrowser();
  const photo = browser && (await photograph(browser, target, LONGEST_SIDE, page.secrets));
  const full = photo ?? (await (await import('../picture/render.js')).render(target, LONGEST_SIDE, page.secrets));
  const note = browser && !photo ? ours(NOT_A_PHOTO) : undefined;
  const room = maxPayload - ENVELOPE - (isAgent ? Math.min(ROOM_FOR_MEANWHILE, maxPayload >> 2) : 0);
  for (let canvas = full, factor = 1; ; canvas = scaled(full, factor)) {
    const base64 = canvas.toDataURL('image/png').split(',')[1];
    if (!base64) throw new Error('The browser could not encode the screenshot');
    if (base64.length <= room) {
      const sizeKB = Math.ceil((base64.length * 3) / 4 / 1024);
      const { width, height } = canvas;
      return { width, height, format: 'png', base64: ours(base64), sizeKB, timestamp: Date.now(), note };
    }
    factor *= 0.9 * Math.sqrt(room / base64.length);
  }
}

async function captureInTime(selector: string | undefined, call: Call): Promise<Fields> {
  const target = selector ? find(selector) : undefined;
  if (target) {
    const { width, height } = boxOf(target);
    if (!isVisible(target) || width < 1 || height < 1)
      throw new Error(`${describeElement(target)} is hidden or has no size`);
  }
  let timer: number | undefined;
  const late = new Promise<never>((_resolve, reject) => {
    timer = clock.startTimer(
      () => reject(new Error('The screenshot took too long. Give a selector for a smaller part')),
      DEADLINE,
    );
  });
  return Promise.race([capture(target, call), late]).finally(() => clock.stopTimer(timer));
}

export const screenshot = tool({
  needs: 'readDOM',
  // The quality is for formats other than ours.
  args: { selector: 'name?', quality: 'number?' },
  run: ({ selector }, call) => withBadge('hidden', () => withoutOutline(() => captureInTime(selector, call))),
});
