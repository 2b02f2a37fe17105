// Which of a snapshot's controls the pointer could not get at. Nothing is scrolled to find out.

import { inFrontOfModals } from '../read/controls.js';
import { boxOf, matches, viewOf } from '../read/dom.js';
import type { Entry } from '../read/items.js';
import { type Axis, canScroll, extentOf } from '../read/scroll-extent.js';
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
    const { overflow, direction } = getComputedStyle(one);
    // What a canvas of nodes has panned out past its start is beyond any scrolling.
    const mayGoBack = (axis: Axis): boolean => canScroll(one, axis) || extentOf(one, axis).position > 0;
    const isBefore = (x < left && (direction === 'rtl' || mayGoBack('x'))) || (y < top && mayGoBack('y'));
    return width > 0 && overflow !== 'visible' && (isBefore || x > right || y > bottom);
  };
  const isPinned = (one: Element): boolean => /fixed|sticky/.test(getComputedStyle(one).position);
  const bar = lineage(cover).find((one) => !line.includes(one) && isPinned(one));
  const isUnderBar = !!bar && boxOf(bar).height < viewOf(bar).innerHeight / 2;
  return line.slice(1, -2).some(isClipping) || (isUnderBar && line.some((one) => canScroll(one, 'y')));
}

/** What covers it, or `false` if nothing does. Nothing where scrolling would have to tell. */
function coverOf(element: Element): Element | false | undefined {
  if ('element' in probe(element)) return false;
  const verdicts = facesOf(element).map((face) => {
    const found = probe(face);
    return 'element' in found ? false : found.cover && !mayScrollClear(face, found.cover) ? found.cover : undefined;
  });
  return verdicts.includes(false) ? false : verdicts.find(Boolean);
}

/** Raised over the whole window, however the page is scrolled. */
function isVeil(element: Element): boolean {
  const { position, zIndex } = getComputedStyle(element);
  const { left, top, right, bottom } = boxOf(element);
  const { clientWidth, clientHeight } = viewOf(element).document.documentElement;
  const { innerHeight } = viewOf(element);
  const fillsWindow = left <= 0 && top <= 0 && right >= clientWidth && bottom >= Math.min(clientHeight, innerHeight);
  return position === 'fixed' && Number(zIndex) > 0 && fillsWindow;
}

/** Elements with the same one lie under the same veils. */
const layerOf = (element: Element): Element | undefined =>
  lineage(element).find((one) => getComputedStyle(one).zIndex !== 'auto' || matches(one, ':is(:modal,:popover-open)'));

export function coveredAmong(controls: Entry[]): Set<Element> {
  const open = controls
    .filter(({ marks }) => !marks.some((mark) => HAS_REASON.test(mark)))
    .map(({ element }) => element);
  const inView = open.filter(isInView).slice(0, MOST_PROBED);
  const covers = new Map(inView.map((element) => [element, coverOf(element)]));
  const covered = inView.filter((element) => covers.get(element));
  // What is out of view cannot be probed, but a modal or a veil that covers its like would cover it too.
  const far = covered.length ? open.filter((element) => covers.get(element) === undefined) : [];
  const inFront = new Set(inFrontOfModals(far));
  const veiled = new Set(covered.filter((element) => isVeil(covers.get(element) as Element)).map(layerOf));
  const isShutOff = (element: Element): boolean =>
    !inFront.has(element) || (veiled.size > 0 && veiled.has(layerOf(element)));
  return new Set([...covered, ...far.filter(isShutOff)]);
}
