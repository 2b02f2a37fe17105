import { act } from '../act/act.js';
import { ours } from '../base/authorship.js';
import { describeElement, type Fields, refuse } from '../base/util.js';
import { toPointAt, toSee } from '../input/choose.js';
import type { Pointer } from '../input/hands.js';
import { probe, reach, spotAt } from '../input/reach.js';
import { mainScroller, roomIn, scrollBy, scrollerFor, scrollersOf } from '../input/scrolling.js';
import { documentOf, scrollTo } from '../read/dom.js';
import { type Axis, extentOf } from '../read/scroll-extent.js';
import { nextFrame } from '../watch/clock.js';

/** The values are read at the end, since a list may grow when it is scrolled. */
function positionOf(box: Element, axis: Axis, sign: number): Fields {
  return {
    scrolled: ours(box === documentOf(box).scrollingElement ? 'the page' : describeElement(box)),
    x: () => Math.round(extentOf(box, 'x').position),
    y: () => Math.round(extentOf(box, 'y').position),
    [axis === 'x' ? 'maxX' : 'maxY']: () => Math.round(extentOf(box, axis).most),
    atEnd: () => roomIn(box, axis, sign) < 1,
  };
}

const thePage = (): Element => document.scrollingElement ?? document.documentElement;

async function turnWheel(
  element: Element | undefined,
  distances: Record<Axis, number>,
  pointer: Pointer,
): Promise<Fields> {
  const main: Axis = Math.abs(distances.x) > Math.abs(distances.y) ? 'x' : 'y';
  const meant = element ?? mainScroller(main) ?? thePage();
  const spot = meant === thePage() ? spotAt(document, innerWidth / 2, innerHeight / 2) : reach(meant);
  // The box that was named is the one to move and to tell of, also where it is at its end or holds another.
  const boxFor = (axis: Axis): Element | undefined =>
    scrollersOf(meant, axis)[0] === meant
      ? meant
      : (scrollerFor(spot.element, axis, distances[axis]) ?? scrollersOf(spot.element, axis)[0]);
  const box = boxFor(main);
  const isLeftToUs = await pointer.turnWheel(spot, distances, () => {
    for (const axis of ['x', 'y'] as const) {
      const moved = distances[axis] ? boxFor(axis) : undefined;
      if (moved) scrollBy(moved, axis, distances[axis]);
    }
  });
  await nextFrame();
  if (!isLeftToUs)
    return { ...(box && positionOf(box, main, distances[main])), note: ours('The page handled the wheel itself') };
  return {
    ...positionOf(box ?? thePage(), main, distances[main]),
    note: box ? undefined : ours('Nothing there scrolls that way'),
  };
}

export const scroll = act({
  tellsOf: 'scrolling',
  args: { selector: 'name?', x: 'number?', y: 'number?' },
  aim({ selector, x, y }) {
    if ((selector ?? x ?? y) === undefined) throw refuse('Give "selector", "x" or "y"');
    return selector ? { selector, choose: (candidates) => (x || y ? toPointAt : toSee)(candidates) } : undefined;
  },
  async gesture(target, { x = 0, y = 0 }, { pointer }) {
    if (x || y || !target) return turnWheel(target?.element, { x, y }, pointer);
    const { element } = target;
    scrollTo(element, 'nearest');
    if (!('element' in probe(element))) scrollTo(element, 'center');
    await nextFrame();
    return positionOf(scrollersOf(element, 'y').find((box) => box !== element) ?? thePage(), 'y', 1);
  },
});
