import { describeElement, refuse } from '../base/util.js';
import { documentOf, isConnected, matches } from '../read/dom.js';
import { lineage } from '../read/tree.js';
import { nextTask, pause } from '../watch/clock.js';
import type { Button, Hands } from './hands.js';
import type { Modifiers } from './keys.js';
import { isTwin, type Offset, probe, reach, type Spot, spotAt } from './reach.js';

export interface Manner {
  button?: Button;
  count?: number;
  modifiers?: Modifiers;
  offset?: Offset;
  /** For how many ms the last click keeps the button down. */
  hold?: number;
}

/** Moves to the element, and gives the spot as it is once the page has seen the pointer come. */
export async function approach(target: Element, { pointer }: Hands, { offset, modifiers }: Manner): Promise<Spot> {
  const spot = reach(target, offset);
  await pointer.moveTo(spot, modifiers, () => 'element' in probe(target, offset));
  if (isConnected(target)) return reach(target, offset);
  const now = spotAt(documentOf(target), spot.x, spot.y);
  if (lineage(now.element).some((one) => isTwin(one, target))) return now;
  throw refuse(`${describeElement(target)} left the page as the pointer came to it`);
}

export function click(target: Element, hands: Hands, manner: Manner = {}): Promise<void> {
  const { button, count = 1, modifiers = {}, hold } = manner;
  return hands.keyboard.holding(modifiers, async () => {
    let spot = await approach(target, hands, manner);
    for (let clicks = 1; clicks <= count; clicks++) {
      if (clicks > 1) {
        await nextTask();
        spot = spotAt(documentOf(target), spot.x, spot.y);
      }
      const press = await hands.pointer.press(spot, { button, clicks, modifiers });
      const wasDisabled = matches(target, ':disabled');
      try {
        if (hold && clicks === count) await pause(hold, hands.signal);
      } catch (error) {
        press.abandon();
        throw error;
      }
      await press.release();
      if (wasDisabled && clicks === 1)
        throw refuse(`${describeElement(target)} was disabled before the click was complete`);
    }
  });
}
