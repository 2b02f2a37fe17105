// Text that its box cuts off, with nothing to show that there is more.

import { builtIn } from '../base/util.js';
import { matches, within } from '../read/dom.js';
import { labelOf } from '../read/label.js';
import { type Finding, px, RANKS, type Suspect } from './finding.js';
import {
  type Axis,
  type Drawn,
  holdersOf,
  isTransparent,
  likenessOf,
  overflowOf,
  spanOf,
  type Survey,
  windowOverflow,
} from './survey.js';
import { linesOf } from './text-lines.js';

const SLACK = 2;
/** A line's box is taller than its letters, so this much of it may go unnoticed. */
const LEADING = 0.3;
const SIZES = { x: /^(max-)?(width|inline-size)$/, y: /^(max-)?(height|block-size)$/ };

interface Cut {
  clipper: Drawn;
  axis: Axis;
  lost: number;
}

function frameOf({ element, box, style }: Drawn, axis: Axis): [start: number, end: number] {
  if (element === document.documentElement) return [-scrollX, element.clientWidth - scrollX];
  const [start, end] = spanOf(box, axis);
  const [before, after] =
    axis === 'x' ? [style.borderLeftWidth, style.borderRightWidth] : [style.borderTopWidth, style.borderBottomWidth];
  return [start + parseFloat(before), end - parseFloat(after)];
}

/** The boxes that clip it, up to one in which a person can scroll to it. */
function clippersOf(line: Drawn[], axis: Axis): Drawn[] {
  const clippers = [];
  for (const one of line) {
    const isWindow = one.element === document.documentElement && axis === 'x';
    const overflow = isWindow ? windowOverflow(axis) : overflowOf(one, axis);
    if (/auto|scroll/.test(overflow)) break;
    if (overflow !== 'visible') clippers.push(one);
  }
  return clippers;
}

/** Nothing where all of it shows, or none: text that is wholly out of its box is kept there on purpose. */
function lossOf(lines: DOMRect[], clipper: Drawn, axis: Axis): number | 'all' {
  const [start, end] = frameOf(clipper, axis);
  const spans = lines.map((line) => spanOf(line, axis));
  if (spans.every(([from, to]) => to <= start + SLACK || from >= end - SLACK)) return 'all';
  const losses = spans.map(([from, to]) => {
    const lost = Math.max(start - from, to - end);
    return lost > (axis === 'x' ? SLACK : (to - from) * LEADING) ? lost : 0;
  });
  return Math.max(...losses);
}

const isMoved = ({ element, style }: Drawn): boolean =>
  /^matrix\((1, 0, 0, 1, )|^matrix3d/.test(style.transform) ||
  style.translate !== 'none' ||
  Element.prototype.getAnimations.call(element).length > 0;

/** As a carousel, a strip of tabs, a map or a grid is: the app itself moves the content. */
function isMovedByApp(between: Drawn[], { clipper, axis }: Cut): boolean {
  const [start, end] = frameOf(clipper, axis);
  const isOutside = ({ box }: Drawn): boolean =>
    spanOf(box, axis)[0] >= end - SLACK || spanOf(box, axis)[1] <= start + SLACK;
  const firstClassOf = ({ element }: Drawn): string =>
    builtIn(element, 'localName') + builtIn(element, 'classList').item(0);
  const isSlide = (one: Drawn): boolean =>
    axis === 'x' &&
    !!one.parent?.children.some(
      (other) => other.box.width > 0 && firstClassOf(other) === firstClassOf(one) && isOutside(other),
    );
  return (
    builtIn(clipper.element, axis === 'x' ? 'scrollLeft' : 'scrollTop') !== 0 ||
    [clipper, ...holdersOf(clipper)].some(({ element }) => matches(element, '[aria-roledescription]')) ||
    between.some(
      (one) => isMoved(one) || isSlide(one) || matches(one.element, '[role=tab],[aria-colindex],[aria-rowindex]'),
    )
  );
}

function showsThereIsMore(between: Drawn[], { clipper, axis }: Cut): boolean {
  const { style, element, parent } = clipper;
  const isInItsLines =
    !/flex|grid/.test(style.display) && between.every((one) => /^(inline|contents)$/.test(one.style.display));
  const fades = ({ backgroundImage }: CSSStyleDeclaration): boolean => backgroundImage.includes('gradient');
  if (style.maskImage !== 'none' || fades(getComputedStyle(element, '::after'))) return true;
  if (axis === 'x') return style.textOverflow !== 'clip' && isInItsLines;
  return (
    [clipper, ...between].some((one) => /\d/.test(one.style.webkitLineClamp)) ||
    [...clipper.children, ...(parent?.children ?? [])].some(
      (one) => one.style.position === 'absolute' && fades(one.style),
    ) ||
    (!!parent && within(parent.element, ':scope > [aria-expanded=false]').length > 0)
  );
}

function cutOf(drawn: Drawn): Cut | undefined {
  const line = [drawn, ...holdersOf(drawn)];
  const clippers = (['x', 'y'] as const).flatMap((axis) =>
    clippersOf(line, axis).map((clipper) => ({ clipper, axis })),
  );
  const lines = clippers.length ? linesOf(drawn.element) : [];
  if (!lines.length) return undefined;
  const losses = clippers.map(({ clipper, axis }) => ({ clipper, axis, lost: lossOf(lines, clipper, axis) }));
  if (losses.some(({ lost }) => lost === 'all')) return undefined;
  const cut = losses.find(({ lost }) => lost) as Cut | undefined;
  const between = line.slice(0, cut && line.indexOf(cut.clipper));
  return cut && !showsThereIsMore(between, cut) && !isMovedByApp(between, cut) ? cut : undefined;
}

export function findCutText({ all }: Survey): Finding[] {
  const looked = all.filter(({ isSeen, isInScope, style }) => isSeen && isInScope && !isTransparent(style.color));
  return looked.flatMap((drawn) => {
    const cut = cutOf(drawn);
    if (!cut) return [];
    const [{ element }, { clipper, axis, lost }] = [drawn, cut];
    const suspects: Suspect[] = [
      [clipper.element, SIZES[axis]],
      [clipper.element, /^overflow/],
    ];
    const by = (): string => (clipper === drawn ? 'its own box' : labelOf(clipper.element));
    return {
      kind: 'cut-text',
      rank: RANKS.serious,
      element,
      suspects,
      likeness: likenessOf(drawn),
      cause: clipper === drawn ? undefined : clipper,
      message: () =>
        `The text of ${labelOf(element)} is cut off ${axis === 'x' ? 'at the side' : 'in height'} by ${by()}, with no ellipsis. ${px(lost)} of it are hidden`,
    };
  });
}
