// Our screenshot is the real one, within a stated difference.

import { PNG } from 'pngjs';

/** Squares of so many pixels a side are compared by their mean colour, since text is smoothed in different ways. */
const SQUARE = 8;
const LEAST_SHADE = 24;
export const MOST_DIFFERENT = 0.02;

function meanAt({ data, width }, left, top, channel) {
  let sum = 0;
  for (let y = top; y < top + SQUARE; y++)
    for (let x = left; x < left + SQUARE; x++) sum += data[(y * width + x) * 4 + channel];
  return sum / SQUARE ** 2;
}

/** Gives nothing for a page that moved on meanwhile. */
export async function checkPicture({ page, relay }) {
  const before = await page.screenshot({ caret: 'initial' });
  const { isError, content } = await relay.call('wu_screenshot', {});
  if (isError) return [`there is no screenshot: ${content[0].text}`];
  if (!before.equals(await page.screenshot({ caret: 'initial' }))) return undefined;
  const [real, ours] = [before, Buffer.from(content[1].data, 'base64')].map((bytes) => PNG.sync.read(bytes));
  if (real.width !== ours.width || real.height !== ours.height)
    return [`the screenshot is ${ours.width} by ${ours.height}, and the real one ${real.width} by ${real.height}`];
  let [all, different] = [0, 0];
  for (let top = 0; top + SQUARE <= real.height; top += SQUARE) {
    for (let left = 0; left + SQUARE <= real.width; left += SQUARE, all++) {
      const differs = (channel) =>
        Math.abs(meanAt(real, left, top, channel) - meanAt(ours, left, top, channel)) >= LEAST_SHADE;
      if ([0, 1, 2].some(differs)) different++;
    }
  }
  return different / all <= MOST_DIFFERENT
    ? []
    : [`${Math.round((different / all) * 100)}% of the screenshot differs from the real one`];
}
