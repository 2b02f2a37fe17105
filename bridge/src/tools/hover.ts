import { act } from '../act/act.js';
import { toPointAt } from '../input/choose.js';
import { applyHover } from '../input/css-hover.js';
import { moveTo } from '../input/pointer.js';
import { reach } from '../input/reach.js';
import { describeElement } from '../util.js';
import { nextTask } from '../watch/clock.js';

export const hover = act({
  args: { selector: 'name' },
  aim: ({ selector }) => ({ selector, choose: toPointAt }),
  async gesture({ element }, _args, { page }) {
    const spot = reach(element);
    const unread = applyHover(spot.element, page.stop);
    moveTo(spot);
    await nextTask();
    const note = `The :hover rules of ${unread} style sheets from other origins cannot be applied`;
    return { hovered: describeElement(element), note: unread ? note : undefined };
  },
});
