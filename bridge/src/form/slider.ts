import { describeElement, refuse } from '../base/util.js';
import { takeFocus } from '../input/focus.js';
import { APP_ONLY } from '../input/hands.js';
import { namedKey } from '../input/keys.js';
import { demandFit, typeText } from '../input/typing.js';
import { attributeOf, is } from '../read/dom.js';
import { oneText, type Value } from './control.js';
import type { FormHands } from './form-hands.js';

const MOST_KEYS = 500;
const BRIEFLY = 200;

/** A custom slider is moved by its keys, since only it knows where on its track a value lies. */
export async function setSlider(slider: Element, value: Value, hands: FormHands): Promise<void> {
  const wanted = Number(oneText(value, slider).trim() || NaN);
  if (Number.isNaN(wanted)) throw refuse(`${describeElement(slider)} takes a number`);
  const read = (): number => Number(is(slider, 'input') ? slider.value : attributeOf(slider, 'aria-valuenow'));
  if (is(slider, 'input')) {
    demandFit(slider, String(wanted), true);
    if (read() !== wanted) await typeText(slider, String(wanted), { clear: true }, hands);
  } else {
    const [least, most] = ['min', 'max'].map((end) => Number(attributeOf(slider, `aria-value${end}`) ?? NaN)) as [
      number,
      number,
    ];
    if (wanted < least || wanted > most) throw refuse(`${describeElement(slider)} goes from ${least} to ${most}`);
    takeFocus(slider);
    for (const kind of ['Page', 'Arrow']) {
      const sign = Math.sign(wanted - read());
      for (let keys = 0; keys < MOST_KEYS && sign && Math.sign(wanted - read()) === sign; keys++) {
        hands.signal.throwIfAborted();
        const before = read();
        await hands.keyboard.stroke(namedKey(kind + (sign > 0 ? 'Up' : 'Down')), APP_ONLY);
        if (read() === before) await hands.lull(BRIEFLY);
        if (read() === before) break;
      }
    }
  }
  if (read() !== wanted) throw refuse(`${describeElement(slider)} is now at ${read()}, the nearest that it would go`);
}
