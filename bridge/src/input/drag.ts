import { documentOf } from '../read/dom.js';
import { approach } from './click.js';
import type { Hands, Point, Press } from './hands.js';
import type { Modifiers } from './keys.js';
import type { Offset, Spot } from './reach.js';

export interface Route {
  from?: Offset;
  modifiers?: Modifiers;
  /** The way in which the pointer sets off, and how far at most. */
  heading: Point;
  /** Asked once the drag has begun, since some targets appear only then. */
  destination(start: Spot): Promise<Point | Spot>;
}

/** Libraries start a drag after a few pixels, and only then look where it goes. */
const FIRST_MOVES = [6, 12];
const STEPS = 8;
/** For a library that starts a drag after the button has been held, or that moves its items by an animation. */
const BRIEFLY = 400;

async function carry(press: Press, start: Spot, route: Route, hands: Hands): Promise<void> {
  let at: Point = start;
  function moveTo(place: Point | Spot): Promise<void> {
    hands.signal.throwIfAborted();
    return press.moveTo((at = place));
  }
  await hands.lull(BRIEFLY);
  const { x: dx, y: dy } = route.heading;
  const length = Math.hypot(dx, dy);
  for (const far of FIRST_MOVES.filter((one) => one < length))
    await moveTo({ x: start.x + (dx * far) / length, y: start.y + (dy * far) / length });

  const end = await route.destination(start);
  if ('element' in end && documentOf(end.element) !== documentOf(start.element)) await moveTo(end);
  const from = at;
  for (let step = 1; step <= STEPS; step++)
    await moveTo({ x: from.x + ((end.x - from.x) * step) / STEPS, y: from.y + ((end.y - from.y) * step) / STEPS });
  await hands.lull(BRIEFLY);
  // A hand rests before it lets go, and a list that was busy with an animation has missed the last move.
  await moveTo(end);
}

/** Gives `dropped` where this became an HTML drag, which tells whether anything took the drop. */
export function drag(source: Element, route: Route, hands: Hands): Promise<{ dropped?: boolean }> {
  const { from: offset, modifiers = {} } = route;
  return hands.keyboard.holding(modifiers, async () => {
    const start = await approach(source, hands, { offset, modifiers });
    const press = await hands.pointer.press(start, { modifiers });
    try {
      await carry(press, start, route, hands);
    } catch (error) {
      press.abandon();
      throw error;
    }
    return press.release();
  });
}
