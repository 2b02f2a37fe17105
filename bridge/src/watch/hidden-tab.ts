import { ours } from '../base/authorship.js';
import type { Fields } from '../base/util.js';

const HELD_BACK =
  'The tab is hidden, so the browser draws no frames and slows its timers. What waits for an animation frame, a ' +
  'transition or to be scrolled into view may not come until the person shows the tab';

/** For a result that lacks what was hoped for. `note` is what else there is to say. */
export const ifHidden = (note?: string): Fields =>
  document.hidden ? { hidden: true, note: ours(note ? `${note}. ${HELD_BACK}` : HELD_BACK) } : { note: ours(note) };
