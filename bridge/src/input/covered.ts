// Which of a snapshot's controls the pointer could not get at. Nothing is scrolled to find out.

import { inFrontOfModals } from '../read/controls.js';
import { boxOf, viewOf } from '../read/dom.js';
import type { Entry } from '../read/items.js';
import { canScroll } from '../read/scroll-extent.js';
import { lineage } from '../read/tree.js';
import { facesOf } from './faces.js';
import { probe } from './reach.js';

/** More than any window shows. */
const MOST_PROBED = 500;
const HAS_REASON = /^(disabled|invisible|offscreen)$/;

function isInView(element: Element): boolean {
  const { left, top, width, height } = boxOf(element);
  const [x, y] = [left + width / 2, top + height / 2];
  const { innerWidth, innerHeight } = viewOf(element);
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

/** Scrolling brings an element out from under a bar, and into the box that clips it. */
function mayScrollClear(element: Element, cover: Element): boolean {
  const [line, own] = [lineage(element), boxOf(element)];
  const [x, y] = [own.left + own.width / 2, own.top + own.height / 2];
  const isClipping = (one: Element): boolean => {
    const { left, top, right, bottom, width } = boxOf(one);
    return (
      width > 0 && (x < left || x > right || y < top || y > bottom) && getComputedStyle(one).overflow !== 'visible'
    );
  };
  const isPinned = (one: Element): boolean => /fixed|sticky/.test(getComputedStyle(one).position);
  const bar = lineage(cover).find((one) => !line.includes(one) && isPinned(one));
  const isUnderBar = !!bar && boxOf(bar).height < viewOf(bar).innerHeight / 2;
  return line.slice(1, -2).some(isClipping) || (isUnderBar && line.some((one) => canScroll(one, 'y')));
}

/** Nothing where scrolling would have to tell. */
function isCovered(element: Element): boolean | undefined {
  if ('element' in probe(element)) return false;
  const verdicts = facesOf(element).map((face) => {
    const found = probe(face);
    return 'element' in found ? false : (found.cover && !mayScrollClear(face, found.cover)) || undefined;
  });
  return verdicts.includes(false) ? false : verdicts.includes(true) || undefined;
}

export function coveredAmong(controls: Entry[]): Set<Element> {
  const open = controls
    .filter(({ marks }) => !marks.some((mark) => HAS_REASON.test(mark)))
    .map(({ element }) => element);
  const inView = open.filter(isInView).slice(0, MOST_PROBED);
  const verdicts = new Map(inView.map((element) => [element, isCovered(element)]));
  const covered = inView.filter((element) => verdicts.get(element));
  // What is out of view cannot be probed, but a modal that covers the rest would cover it too.
  const far = covered.length ? open.filter((element) => verdicts.get(element) === undefined) : [];
  const inFront = new Set(inFrontOfModals(far));
  return new Set([...covered, ...far.filter((element) => !inFront.has(element))]);
}
