// Holds each declaration that we take for a winner against the browser. An animation gives the element that value for
// less than a frame, with no change to the DOM. If the declaration is in force, the computed value stays as it is.

import type { Declaration } from './precedence.js';

type Values = [property: string, value: string][];

const usedValue = (element: Element, property: string): string => getComputedStyle(element).getPropertyValue(property);

/** Not the used value, where the browser can give the other: that would cost a layout. */
export function computedValue(element: Element, property: string): string {
  const map = (element as Partial<Element>).computedStyleMap?.call(element);
  return map ? String(map.getAll(property)) : usedValue(element, property);
}

const inKeyframe = (property: string): string =>
  property.startsWith('--')
    ? property
    : property.replace(/^(float|offset)$/, 'css-$1').replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());

function readUnder(element: Element, values: Values, properties: string[], read = computedValue): string[] {
  const keyframe = Object.fromEntries(values.map(([property, value]) => [inKeyframe(property), value]));
  const animation = new Animation(new KeyframeEffect(element, [keyframe, keyframe], { duration: 1, fill: 'both' }));
  animation.currentTime = 0;
  try {
    return properties.map((property) => read(element, property));
  } finally {
    animation.cancel();
  }
}

/** What it claims, as far as that can be tried. A URL counts from its style sheet, and an animation's from the page. */
function claimOf({ text, longhands, values, wins, isImportant }: Declaration): Values {
  if (isImportant || /url\(|^all:|from a shorthand/.test(text)) return [];
  if (values.every(Boolean)) return wins.map((name) => [name, values[longhands.indexOf(name)] ?? '']);
  // The parts of a shorthand with var() have no values of their own.
  const colon = text.indexOf(':');
  return wins.length === longhands.length ? [[text.slice(0, colon), text.slice(colon + 1).trim()]] : [];
}

const COLOUR = /\b(rgba?|color|(ok)?l(ab|ch))\([^()]*\)/g;

/** As it is drawn, whichever space it is written in. */
function channelsOf(colour: string): number[] {
  const context = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = context.getImageData(0, 0, 1, 1).data;
  return [...[red, green, blue].map((channel) => (channel * alpha) / 255), alpha];
}

function looksTheSame(one: string, other: string): boolean {
  if (one === other) return true;
  if (one.replace(COLOUR, '') !== other.replace(COLOUR, '')) return false;
  const [first = [], second = []] = [one, other].map((text) => (text.match(COLOUR) ?? []).flatMap(channelsOf));
  return (
    first.length === second.length && first.every((channel, at) => Math.abs(channel - (second[at] as number)) < 1.5)
  );
}

/** An animation writes some values in another way, so both go through one. */
function isBorneOut(element: Element, declaration: Declaration): boolean {
  const { wins } = declaration;
  const actual: Values = wins.map((name) => [name, computedValue(element, name)]);
  const [claimed, real] = [claimOf(declaration), actual].map((values) => readUnder(element, values, wins, usedValue));
  return looksTheSame(String(claimed), String(real));
}

/** The winners whose values the element does not have. */
export function unconfirmedAmong(element: Element, declarations: Declaration[]): Set<Declaration> {
  const tried = declarations.filter((one) => claimOf(one).length);
  const properties = tried.flatMap(({ wins }) => wins);
  const before = properties.map((property) => computedValue(element, property));
  const after = readUnder(element, tried.flatMap(claimOf), properties);
  const moved = properties.filter((_, index) => before[index] !== after[index]);
  // One wrong font size would move every length in `em`, so each suspect is tried alone.
  return new Set(tried.filter((one) => one.wins.some((name) => moved.includes(name)) && !isBorneOut(element, one)));
}
