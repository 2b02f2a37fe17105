import { ours } from '../base/authorship.js';
import type { Fields } from '../base/util.js';

/** The window's size, for `wu_open`. */
export function measureView(): Fields {
  const hasTag = !!document.querySelector('meta[name=viewport i]');
  const cause = hasTag ? 'its content or its viewport tag is wider' : 'it has no viewport tag';
  const note = `The screen is ${screen.width} wide. The page is zoomed out, as on a real device, because ${cause}`;
  const isZoomedOut = innerWidth > screen.width + 1;
  return { width: innerWidth, height: innerHeight, note: isZoomedOut ? ours(note) : undefined };
}
