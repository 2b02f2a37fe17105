// Where an element is, the styles that put it there, and what is in its way.

import { describeElement, type Fields } from '../base/util.js';
import { probe } from '../input/reach.js';
import { scrub } from '../privacy/redact.js';
import { boxOf, is, viewOf } from '../read/dom.js';
import { isVisible, lineage, parentOf } from '../read/tree.js';

const ALWAYS = ['display', 'position', 'box-sizing', 'width', 'height'];
const IF_SET =
  `min-width max-width min-height max-height margin padding border-width inset z-index float overflow transform opacity
  visibility pointer-events flex align-self grid-area aspect-ratio white-space`.split(/\s+/);
export const OF_CONTAINER = 'flex-flow justify-content align-items gap grid-template-columns grid-template-rows'.split(
  ' ',
);
const UNSET = /^(|auto|none|normal|visible|0px|0 1 auto|row( nowrap)?)$/;

/** An element that is in the way, and the property by which it is. */
export interface Obstacle {
  element: Element;
  property?: string;
}

export function stylesOf(element: Element, asked: string[] = []): Fields {
  const style = getComputedStyle(element);
  const valueOf = (name: string): string => style.getPropertyValue(name);
  const candidates = [...IF_SET, ...(/flex|grid/.test(style.display) ? OF_CONTAINER : [])];
  const isSet = (name: string): boolean =>
    name === 'pointer-events'
      ? valueOf(name) === 'none'
      : !UNSET.test(valueOf(name)) && !(name === 'opacity' && valueOf(name) === '1');
  const names = [...ALWAYS, ...candidates.filter(isSet), ...asked];
  return Object.fromEntries(
    names.map((name) => [
      name,
      scrub(valueOf(name), 300) || (name.startsWith('--') ? '[not set]' : '[no such property]'),
    ]),
  );
}

export function placeOf(element: Element): Fields {
  const { x, y, width, height } = boxOf(element);
  return Object.fromEntries(
    Object.entries({ x, y, width, height }).map(([key, value]) => [key, Math.round(value * 100) / 100]),
  );
}

/** The flex or grid container that sizes the element, if one does. */
export function containerOf(element: Element): Element | undefined {
  const parent = lineage(element)
    .slice(1)
    .find((one) => getComputedStyle(one).display !== 'contents');
  return parent && /flex|grid/.test(getComputedStyle(parent).display) ? parent : undefined;
}

function hiderOf(element: Element): Obstacle | undefined {
  const line = lineage(element);
  const has = (property: string, value: RegExp) => (one: Element) =>
    value.test(getComputedStyle(one).getPropertyValue(property));
  const isInvisible = has('visibility', /hidden|collapse/);
  const suspects: [string | undefined, Element | undefined][] = [
    ['display', line.findLast(has('display', /^none$/))],
    [
      'visibility',
      isInvisible(element) ? line.find((one) => !isInvisible(parentOf(one) ?? one) || !parentOf(one)) : undefined,
    ],
    ['opacity', line.find(has('opacity', /^0$/))],
    ['content-visibility', line.slice(1).find(has('content-visibility', /hidden/))],
    [undefined, isVisible(element) ? undefined : line.find((one) => is(one, 'details') && !one.open)],
  ];
  const [property, hider] = suspects.find(([, suspect]) => suspect) ?? [];
  return hider && { element: hider, property };
}

function clipperOf(element: Element): Obstacle | undefined {
  const box = boxOf(element);
  let position = getComputedStyle(element).position;
  for (const one of lineage(element).slice(1)) {
    if (is(one, 'body') || is(one, 'html')) break;
    const style = getComputedStyle(one);
    // A positioned box escapes the ancestors that do not contain it.
    const holdsFixed = style.transform !== 'none' || /paint|strict|content/.test(style.contain);
    if (
      (position === 'fixed' && !holdsFixed) ||
      (position === 'absolute' && style.position === 'static' && !holdsFixed)
    )
      continue;
    ({ position } = style);
    const frame = boxOf(one);
    const sticksOut = {
      x: box.left < frame.left - 1 || box.right > frame.right + 1,
      y: box.top < frame.top - 1 || box.bottom > frame.bottom + 1,
    };
    const axis = (['x', 'y'] as const).find(
      (way) => sticksOut[way] && style.getPropertyValue(`overflow-${way}`) !== 'visible',
    );
    if (axis) return { element: one, property: `overflow-${axis}` };
  }
  return undefined;
}

/** It scrolls nothing, so only what is in view can be found covered. */
export function obstaclesOf(element: Element): {
  obstacles: Record<string, Obstacle | undefined>;
  isOffScreen: boolean;
} {
  const hiddenBy = hiderOf(element);
  if (hiddenBy) return { obstacles: { hiddenBy }, isOffScreen: false };
  const { left, top, right, bottom } = boxOf(element);
  const { innerWidth, innerHeight } = viewOf(element);
  const found = probe(element, {});
  const cover = 'element' in found || !found.cover || lineage(element).includes(found.cover) ? undefined : found.cover;
  const clippedBy = clipperOf(element);
  // Where it is clipped away, whatever lies there is no cover.
  const coveredBy =
    cover && (!clippedBy || lineage(cover).includes(clippedBy.element) || getComputedStyle(cover).position === 'fixed')
      ? { element: cover, property: 'position' }
      : undefined;
  return {
    obstacles: { clippedBy, coveredBy },
    isOffScreen: right < 0 || bottom < 0 || left > innerWidth || top > innerHeight,
  };
}

export const describeObstacle = ({ element, property }: Obstacle): string =>
  describeElement(element) +
  (property ? ` (${property}: ${getComputedStyle(element).getPropertyValue(property)})` : ' (closed)');
