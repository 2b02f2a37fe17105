// Signs that the page is still busy with an act. No event tells when they end, so they are looked at again and again.

import { describeElement } from '../base/util.js';
import { fallbacksOf, reactRoots, transitionsOf } from '../read/react.js';
import { isInSight } from '../read/sight.js';
import { lineage, matchingNear, type Root } from '../read/tree.js';
import { isOrnamental, targetOf } from './ornaments.js';

/** Describes what is still going on, if anything is. */
export type Sign = () => string | undefined;

const BUSY = '[aria-busy=true],[role=progressbar]:not([aria-valuenow],[aria-hidden=true]),progress:not([value])';
/** A longer one counts down a toast's time, or decorates. */
const LONGEST_ANIMATION = 2000;
/** A change of these moves nothing and hides nothing. */
const ONLY_PAINT = /color|shadow|background|outline|radius|^(fill|stroke|filter|border)/;

/** Whether it runs now, will end soon, and may change what a person can see or reach. */
export function isPassing(animation: Animation): boolean {
  const end = Number(animation.effect?.getComputedTiming().endTime);
  return (
    animation.playState === 'running' &&
    end - Number(animation.currentTime) <= LONGEST_ANIMATION &&
    !ONLY_PAINT.test((animation as CSSTransition).transitionProperty ?? '')
  );
}

export function newAnimations(roots: Root[], isNoise: () => (element: Element) => boolean): Sign {
  const all = (): Animation[] => roots.flatMap((root) => root.getAnimations());
  const earlier = new Set(all());
  return () => {
    // A hidden tab has nobody to wait for, and sends no event at an animation's end.
    if (document.hidden) return undefined;
    const targets = all()
      .filter((animation) => !earlier.has(animation) && isPassing(animation) && !isOrnamental(animation))
      .map(targetOf);
    const isNoisy = targets.length ? isNoise() : undefined;
    const target = targets.find((element) => element && !isNoisy?.(element));
    return target ? `an animation of ${describeElement(target)}` : undefined;
  };
}

/** `isNewPage` counts those that are there already too. */
export function newBusyIndicators(
  roots: Root[],
  isNewPage: boolean,
  isNoise: () => (element: Element) => boolean,
): Sign {
  const all = (): Element[] => matchingNear(roots, BUSY).filter(isInSight);
  const earlier = new Set(isNewPage ? [] : all());
  return () => {
    const busy = all().find((element) => !earlier.has(element) && !isNoise()(element));
    return busy && `${describeElement(busy)} is busy`;
  };
}

/** A transition or a fallback that waits for code or data that we cannot see being fetched. */
export function newSuspense(target: Element | undefined, isNewPage: boolean): Sign {
  const line = target ? lineage(target) : [];
  const earlier = new Map(
    reactRoots(line).map((root) => [root, isNewPage ? [] : [transitionsOf(root), fallbacksOf(root)]]),
  );
  return () => {
    const isSuspended = reactRoots(line).some((root) => {
      const [transitions = 0, fallbacks = 0] = earlier.get(root) ?? [];
      return transitionsOf(root) & ~transitions || fallbacksOf(root) > fallbacks;
    });
    return isSuspended ? 'React is suspended or in a transition' : undefined;
  };
}
