import { act } from '../act/act.js';
import { locate } from '../act/target.js';
import { ours } from '../base/authorship.js';
import { describeElement, refuse } from '../base/util.js';
import { toPress, toSee } from '../input/choose.js';
import { drag as dragFrom } from '../input/drag.js';
import type { Point } from '../input/hands.js';
import { heldKeys } from '../input/keys.js';
import { offsetOf, probe, type Spot, spotAt } from '../input/reach.js';
import type { Call } from '../page/page.js';
import { boxOf, documentOf, scrollTo, viewOf } from '../read/dom.js';
import { NotYet } from '../read/not-yet.js';
import { isVisible } from '../read/tree.js';

function middleOf(element: Element): Point {
  const { left, top, width, height } = boxOf(element);
  return { x: left + width / 2, y: top + height / 2 };
}

/** What is being dragged may well cover the place, so it is enough that the place is in view. */
function spotOn(target: Element): Spot {
  const owner = documentOf(target);
  const isUnder = ({ x, y }: Point): boolean => owner.elementsFromPoint(x, y).includes(target);
  if (!isUnder(middleOf(target)) && !('element' in probe(target))) scrollTo(target, 'center');
  const [middle, found] = [middleOf(target), probe(target)];
  if (!isUnder(middle) && 'element' in found) return found;
  const { innerWidth, innerHeight } = viewOf(target);
  if (middle.x < 0 || middle.y < 0 || middle.x > innerWidth || middle.y > innerHeight)
    throw refuse(`${describeElement(target)} is off the screen`);
  return spotAt(owner, middle.x, middle.y);
}

/** The destination, if it is there before the drag. A stale ref is refused now, before anything is pressed. */
function destinationNow(selector: string, call: Call): Element | undefined {
  try {
    return locate({ selector, choose: toSee }, call).element;
  } catch (error) {
    if (error instanceof NotYet) return undefined;
    throw error;
  }
}

export const drag = act({
  args: {
    selector: 'name',
    to: 'name?',
    dx: 'number?',
    dy: 'number?',
    modifiers: 'array?',
    x: 'number?',
    y: 'number?',
  },
  aim({ selector, to, dx, dy, modifiers, x, y }) {
    heldKeys(modifiers);
    if (!to === ((dx ?? dy) === undefined)) throw refuse('Give "to", or else "dx" and "dy"');
    return { selector, choose: (candidates) => toPress(candidates, offsetOf(x, y)) };
  },
  async gesture({ element }, { to, dx = 0, dy = 0, modifiers, x, y }, stage) {
    const known = to ? destinationNow(to, stage) : undefined;
    const [here, there] = [middleOf(element), known && middleOf(known)];
    const heading = to ? { x: there ? there.x - here.x : 0, y: there ? there.y - here.y : 20 } : { x: dx, y: dy };
    async function destination(start: Spot): Promise<Point> {
      if (!to) return { x: start.x + dx, y: start.y + dy };
      return spotOn(known && isVisible(known) ? known : await stage.find({ selector: to, choose: toSee }));
    }
    const dragged = ours(describeElement(element));
    const route = { from: offsetOf(x, y), modifiers: heldKeys(modifiers), heading, destination };
    const { dropped } = await dragFrom(element, route, stage);
    return { dragged, dropped, note: dropped === false ? ours('Nothing there took the drop') : undefined };
  },
});
