// Finds what an act is aimed at, and waits until a person could use it.

import { clock } from '../base/native-clock.js';
import { describeElement, refuse } from '../base/util.js';
import type { Call } from '../page/page.js';
import { buildError } from '../read/build-error.js';
import { boxOf } from '../read/dom.js';
import { findByText } from '../read/find-by-text.js';
import { type Candidates, findAll } from '../read/find.js';
import { NotYet } from '../read/not-yet.js';
import { parseRef } from '../read/refs.js';
import { shownTo } from '../read/shown.js';
import { closest, lineage, wholePage } from '../read/tree.js';
import { FRAME, nextFrame, pause } from '../watch/clock.js';
import { dormancyOf } from '../watch/hydration.js';
import { isPassing } from '../watch/signs.js';

const LONGEST_WAIT = 2000;
/** A development bundle can be many megabytes. */
const LONGEST_WAKING = 8000;
/** Less than this is rounding. */
const STILL = 0.5;
const FRAMES_IF_ANIMATED = 10;
const MOVES = /transform|translate|scale|left|right|top|bottom|inset|margin|width|height|grid|flex/i;

export interface Aim {
  selector?: string;
  text?: string;
  /** In place of those two, for a part of something that has been found. */
  search?(): Candidates;
  /** It need not be watched for a frame to be sure that it stands still, unless an animation moves it. */
  isHasty?: boolean;
  /** Picks the element to act on. It throws `NotYet` for what waiting may mend. */
  choose(candidates: Candidates, isAgent: boolean): Element;
}

export interface Target {
  element: Element;
  /** How many elements fitted. */
  matches: number;
}

export function locate(aim: Aim, { isAgent, client }: Call): Target {
  const { selector, text } = aim;
  const scopes = selector ? findAll(selector) : aim.search?.();
  const ref = selector && parseRef(selector);
  if (scopes && ref) shownTo(client).demand(ref, scopes[0]);
  const candidates = text ? findByText(text, scopes ?? [wholePage()]) : scopes;
  if (!candidates) throw refuse('Give "selector" or "text"');
  return { element: aim.choose(candidates, isAgent), matches: candidates.length };
}

export function locateIfReady(aim: Aim, call: Call): Target | undefined {
  try {
    return locate(aim, call);
  } catch (error) {
    if (error instanceof NotYet) return undefined;
    throw error;
  }
}

function animationsMoving(element: Element): Animation[] {
  const moves = ({ effect }: Animation): boolean =>
    (effect as KeyframeEffect)
      .getKeyframes()
      .some((frame) => Object.keys(frame).some((property) => MOVES.test(property)));
  const animations = lineage(element).flatMap((one) => Element.prototype.getAnimations.call(one));
  return animations.filter((animation) => animation.playState === 'running' && moves(animation));
}

function distance(one: DOMRect, other: DOMRect): number {
  return (
    Math.hypot(one.left + one.right - other.left - other.right, one.top + one.bottom - other.top - other.bottom) / 2
  );
}

/** An animation may not have moved it yet, or be at a turn. One that only pulses or spins never does. */
function isStill(element: Element, places: DOMRect[]): boolean {
  const animations = animationsMoving(element);
  const frames = animations.length ? FRAMES_IF_ANIMATED : 2;
  const [first, ...later] = places.slice(-frames);
  if (!first || later.length < frames - 1 || animations.some((animation) => animation.pending || isPassing(animation)))
    return false;
  return later.every((place) => distance(place, first) < STILL);
}

/** In the classic profile there is one try. The element is found anew each time, since a render may replace it. */
export async function awaitTarget(aim: Aim, call: Call): Promise<Target> {
  const { isAgent, signal, page } = call;
  if (!isAgent) return locate(aim, call);
  const begun = clock.now();
  let deadline = begun + LONGEST_WAIT;
  let places: DOMRect[] = [];
  for (;;) {
    signal.throwIfAborted();
    const started = clock.now();
    const isLastTry = (): boolean => started >= deadline - FRAME;
    try {
      const target = locate(aim, call);
      const { element } = target;
      const dormancy = dormancyOf(element);
      if (dormancy === 'waking') {
        deadline = Math.min(started + LONGEST_WAIT, begun + LONGEST_WAKING);
        // The relay allows for the usual wait alone, and progress starts its time-out again.
        call.progress(started - begun, LONGEST_WAKING, 'Waiting for the page to be hydrated');
      }
      // A link works without the page's scripts.
      if (dormancy && !(isLastTry() && (dormancy === 'likely' || closest(element, 'a[href]')))) {
        throw new NotYet(
          `${describeElement(element)} is not hydrated yet: the server drew it, and no script has taken it over`,
        );
      }
      const place = boxOf(element);
      places.push(place);
      if ((aim.isHasty && !animationsMoving(element).length) || isStill(element, places)) return target;
      // A button that only bobs or shakes in its place would never be still, and a person hits it.
      if (isLastTry() && places.every((one) => distance(one, place) <= Math.min(place.width, place.height)))
        return target;
      if (isLastTry()) throw new NotYet(`${describeElement(element)} is still moving`);
      await nextFrame();
    } catch (error) {
      if (!(error instanceof NotYet)) throw error;
      if (isLastTry()) {
        const details = { buildError: page.host.allows('readDOM') ? buildError() : undefined };
        throw refuse(`${error.message} (waited ${Math.round((deadline - begun) / 1000)} s)`, details);
      }
      places = [];
      // A large page must not spend itself on being searched.
      const cost = clock.now() - started;
      await pause(Math.min(Math.max(FRAME, cost * 3), deadline - clock.now()), signal);
    }
  }
}
