import { documentOf, isConnected, matches } from '../read/dom.js';
import { lineage } from '../read/tree.js';
import { describeElement, refuse } from '../util.js';
import { nextTask } from '../watch/clock.js';
import { leaveHover } from './css-hover.js';
import { holding } from './keyboard.js';
import type { Modifiers } from './keys.js';
import { type Button, isTwin, moveTo, Press } from './pointer.js';
import { type Offset, probe, reach, type Spot, spotAt } from './reach.js';

export interface Manner {
  button?: Button;
  count?: number;
  modifiers?: Modifiers;
  offset?: Offset;
}

/** Moves to the element, and gives the spot as it is once the page has seen the pointer come. */
export async function approach(target: Element, offset?: Offset, modifiers: Modifiers = {}): Promise<Spot> {
  const spot = reach(target, offset);
  leaveHover(spot.element, () => 'element' in probe(target, offset));
  moveTo(spot, modifiers);
  await nextTask();
  if (isConnected(target)) return reach(target, offset);
  const now = spotAt(documentOf(target), spot.x, spot.y);
  if (lineage(now.element).some((one) => isTwin(one, target))) return now;
  throw refuse(`${describeElement(target)} left the page as the pointer came to it`);
}

export function click(target: Element, { button, count = 1, modifiers = {}, offset }: Manner = {}): Promise<void> {
  return holding(modifiers, async () => {
    let spot = await approach(target, offset, modifiers);
    for (let clicks = 1; clicks <= count; clicks++) {
      if (clicks > 1) {
        await nextTask();
        spot = spotAt(documentOf(target), spot.x, spot.y);
      }
      const press = new Press(spot, button, clicks, modifiers);
      await press.down();
      const wasDisabled = matches(target, ':disabled');
      await press.up();
      if (wasDisabled && clicks === 1)
        throw refuse(`${describeElement(target)} was disabled before the click was complete`);
    }
  });
}
