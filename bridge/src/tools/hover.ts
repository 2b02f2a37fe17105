import { act } from '../act/act.js';
import { ours } from '../base/authorship.js';
import { describeElement } from '../base/util.js';
import { toPointAt } from '../input/choose.js';
import { offsetOf, reach } from '../input/reach.js';

export const hover = act({
  args: { selector: 'name', x: 'number?', y: 'number?' },
  aim: ({ selector, x, y }) => ({ selector, choose: (candidates) => toPointAt(candidates, offsetOf(x, y)) }),
  async gesture({ element }, { x, y }, { pointer }) {
    const note = await pointer.hover(reach(element, offsetOf(x, y)));
    return { hovered: ours(describeElement(element)), note: ours(note) };
  },
});
