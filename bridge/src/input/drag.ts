import { documentOf, matches } from '../read/dom.js';
import { lineage } from '../read/tree.js';
import { builtIn, refuse } from '../util.js';
import { nextFrame } from '../watch/clock.js';
import { approach } from './click.js';
import { HtmlDrag } from './html-drag.js';
import type { Pace } from './pace.js';
import { Press } from './pointer.js';
import { type Offset, type Spot, spotAt } from './reach.js';

export interface Point {
  x: number;
  y: number;
}

export interface Route {
  from?: Offset;
  /** The way in which the pointer sets off, and how far at most. */
  heading: Point;
  /** Asked once the drag has begun, since some targets appear only then. */
  destination(start: Spot): Promise<Point | Spot>;
}

/** Libraries start a drag after a few pixels, and only then look where it goes. */
const FIRST_MOVES = [6, 12];
const STEPS = 8;
/** Where a browser tells a drag from a click. */
const HTML_THRESHOLD = 4;
/** For a library that starts a drag after the button has been held, or that moves its items by an animation. */
const BRIEFLY = 400;

/** Gives `dropped` where this became an HTML drag, which tells whether anything took the drop. */
export async function drag(source: Element, route: Route, pace: Pace): Promise<{ dropped?: boolean }> {
  const start = await approach(source, route.from);
  let owner = documentOf(source);
  const press = new Press(start);
  let html: HtmlDrag | undefined;
  let mayStartHtml = true;
  let at: Point = start;

  async function moveTo({ x, y }: Point): Promise<void> {
    pace.signal.throwIfAborted();
    at = { x, y };
    if (!html) press.move(x, y);
    if (mayStartHtml && Math.max(Math.abs(x - start.x), Math.abs(y - start.y)) >= HTML_THRESHOLD) {
      mayStartHtml = false;
      // In a field, the mouse selects text.
      const line = press.isUnprevented && !matches(start.element, 'input,textarea') ? lineage(start.element) : [];
      const dragged = line.find((one) => builtIn(one as HTMLElement, 'draggable'));
      const attempt = dragged && new HtmlDrag(dragged, dragged);
      if (attempt?.start(start)) html = attempt;
      if (html) press.cancel();
    }
    html?.moveTo(spotAt(owner, x, y));
    await nextFrame();
  }

  try {
    await press.down();
    await pace.lull(BRIEFLY);
    const { x: dx, y: dy } = route.heading;
    const length = Math.hypot(dx, dy);
    for (const far of FIRST_MOVES.filter((one) => one < length))
      await moveTo({ x: start.x + (dx * far) / length, y: start.y + (dy * far) / length });

    const end = await route.destination(start);
    if ('element' in end && documentOf(end.element) !== owner) {
      if (!html) throw refuse('Only an HTML drag can go from one frame to another');
      [owner, at] = [documentOf(end.element), end];
    }
    const from = at;
    for (let step = 1; step <= STEPS; step++) {
      await moveTo({ x: from.x + ((end.x - from.x) * step) / STEPS, y: from.y + ((end.y - from.y) * step) / STEPS });
    }
    await pace.lull(BRIEFLY);
    // A hand rests before it lets go, and a list that was busy with an animation has missed the last move.
    await moveTo(end);
    if (html) return { dropped: html.end(true) };
    await press.up();
    return {};
  } catch (error) {
    html?.end(false);
    press.abandon();
    throw error;
  }
}
