// An act that answers `{}`, and of which nothing is told later, has changed neither the page nor its picture.

import { PNG } from 'pngjs';
import { without } from './changes.mjs';

/** For a focus ring and its shadow. */
const MARGIN = 12;
const LEAST_SHADE = 24;
const LEAST_PIXELS = 30;

export const isSilent = ({ changes, scrolled, error }, meanwhile) =>
  !!changes && !Object.keys(changes).length && !scrolled && !error && !meanwhile.length;

export async function takeLook(page, control) {
  const read = (ref) => ({
    facts: window.witness.digest().facts,
    boxes: window.witness.restlessBoxes(ref),
    scrolls: window.witness.scrolls(),
  });
  const session = await page.context().newCDPSession(page);
  const { data } = await session.send('Page.captureScreenshot', { optimizeForSpeed: true });
  await session.detach();
  return { ...(await page.evaluate(read, control?.ref)), picture: data };
}

function changedPixels(before, after) {
  const [one, other] = [before, after].map(({ picture }) => PNG.sync.read(Buffer.from(picture, 'base64')));
  const boxes = [...before.boxes, ...after.boxes];
  const isPassedOver = (x, y) =>
    boxes.some(
      ({ left, right, top, bottom }) =>
        x > left - MARGIN && x < right + MARGIN && y > top - MARGIN && y < bottom + MARGIN,
    );
  const changed = [];
  for (let at = 0; at < one.data.length; at += 4) {
    const shade = Math.max(...[0, 1, 2].map((channel) => Math.abs(one.data[at + channel] - other.data[at + channel])));
    const [x, y] = [(at / 4) % one.width, Math.floor(at / 4 / one.width)];
    if (shade >= LEAST_SHADE && !isPassedOver(x, y)) changed.push([x, y]);
  }
  return changed;
}

/** The picture is no evidence where our tool scrolled to its target, or where `:hover` came or went. */
export function checkSilence(before, after, isHoverChanged) {
  const facts = [...without(after.facts, before.facts), ...without(before.facts, after.facts)];
  if (facts.length) return [`the answer was {}, and these changed: ${facts.slice(0, 3).join(' ¦ ')}`];
  if (before.picture === after.picture || before.scrolls !== after.scrolls || isHoverChanged) return [];
  const changed = changedPixels(before, after);
  return changed.length < LEAST_PIXELS
    ? []
    : [`the answer was {}, and ${changed.length} pixels changed, from ${changed[0]} to ${changed.at(-1)}`];
}
