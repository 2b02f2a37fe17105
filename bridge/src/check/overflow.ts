// What makes the page scroll sideways.

import { computedValue } from '../inspect/confirm.js';
import { matches, tagOf } from '../read/dom.js';
import { labelOf } from '../read/label.js';
import { type Finding, px, RANKS, type Suspect } from './finding.js';
import { type Drawn, holdersOf, likenessOf, overflowOf, type Survey, windowOverflow } from './survey.js';
import { linesOf } from './text-lines.js';

const SLACK = 1;
const SIZE = /^((min-)?(width|inline-size)|flex-basis)$/;
const PLACE = /^(margin-(left|right)|left|right|transform|translate)$/;
const CONTENT = /^(text-wrap-mode|white-space|grid-template-columns|grid-auto-columns)$/;

/** The window, or the box that scrolls an app's main part. */
interface Scroller {
  drawn?: Drawn;
  /** By how much a box passes the edge at which lines end. */
  excessOf(box: DOMRect): number;
  distance: number;
  width: number;
}

function scrollerOf(drawn: Drawn | undefined): Scroller {
  const element = drawn?.element ?? document.scrollingElement ?? document.documentElement;
  const { clientWidth, scrollWidth, scrollLeft } = element;
  const left = (drawn ? drawn.box.left + element.clientLeft : 0) - scrollLeft;
  const isLeftward = getComputedStyle(drawn?.element ?? document.body ?? element).direction === 'rtl';
  return {
    drawn,
    excessOf: (box) => (isLeftward ? left - box.left : box.right - left - clientWidth),
    distance: scrollWidth - clientWidth,
    width: clientWidth,
  };
}

function scrollersIn({ all }: Survey): Scroller[] {
  const main = all.find(({ element }) => matches(element, 'main,[role=main]'));
  const inner = (main ? [main, ...holdersOf(main)] : []).filter((one) => /auto|scroll/.test(overflowOf(one, 'x')));
  const scrollers = [...(/hidden|clip/.test(windowOverflow('x')) ? [] : [undefined]), ...inner].map(scrollerOf);
  return scrollers.filter(({ distance }) => distance > SLACK);
}

function isScrolledBy(drawn: Drawn, scroller: Scroller): boolean {
  const line = [drawn, ...holdersOf(drawn)];
  const clipper = line.slice(1).find((one) => overflowOf(one, 'x') !== 'visible');
  return clipper === scroller.drawn && (!!clipper || line.at(-1)?.style.position !== 'fixed');
}

const hasOwnWidth = ({ element, box }: Drawn): boolean =>
  ['width', 'min-width'].some((property) => {
    const length = /^[\d.]+(?=px$)/.exec(computedValue(element, property))?.[0];
    // Without computed values, every width reads as a fixed one.
    return (property !== 'width' || 'computedStyleMap' in element) && Number(length) > box.width * 0.8;
  });

const isRow = ({ style }: Drawn): boolean =>
  style.display.includes('grid') || (style.display.includes('flex') && style.flexDirection.startsWith('row'));

/** A box that only wraps its content is as wide as that makes it. */
function widestWithin(drawn: Drawn): Drawn {
  if (hasOwnWidth(drawn) || tagOf(drawn.element) === 'table') return drawn;
  const fills = ({ box, style }: Drawn): boolean =>
    box.width > drawn.box.width * 0.75 && !/absolute|fixed/.test(style.position);
  const inner = drawn.children.filter(fills).map(widestWithin);
  const isRigid = (one: Drawn): boolean =>
    hasOwnWidth(one) ||
    matches(one.element, 'table,img,video,canvas,svg') ||
    (isRow(one) && (one.children.at(-1)?.box.right ?? 0) > one.box.right - 20 && one.children.length > 1) ||
    linesOf(one.element).some(({ width }) => width > one.box.width - 2 * parseFloat(one.style.paddingLeft) - 2);
  return inner.find(isRigid) ?? drawn;
}

interface Culprit {
  drawn: Drawn;
  excess: number;
  what: string;
  suspects: Suspect[];
}

function culpritOf(outermost: Drawn, scroller: Scroller): Culprit {
  const { parent, style, box } = outermost;
  const excess = scroller.excessOf(box);
  const isInFlow = style.position === 'static' && style.transform === 'none';
  const beside =
    parent?.children.filter((one) => one.box.top < box.bottom && one.box.bottom > box.top && one.box.width) ?? [];
  // An item that would fit by itself is only the last of too many.
  if (
    parent &&
    isInFlow &&
    beside.length > 1 &&
    box.width <= parent.box.width &&
    (isRow(parent) || parent.style.whiteSpace === 'nowrap')
  ) {
    const suspects: Suspect[] = [
      [parent.element, CONTENT],
      [outermost.element, SIZE],
      [parent.element, /^(flex-wrap|display)$/],
    ];
    return { drawn: parent, excess, what: 'has items in a row that do not fit', suspects };
  }
  const drawn = widestWithin(outermost);
  const isTooWide =
    hasOwnWidth(drawn) &&
    drawn.box.width > excess &&
    (drawn !== outermost || drawn.box.width > (parent?.box.width ?? 0) - 40);
  const order = isTooWide ? [SIZE, PLACE, CONTENT] : [CONTENT, PLACE, SIZE];
  return {
    drawn,
    excess,
    what: `is ${px(drawn.box.width)} wide`,
    suspects: order.map((longhands) => [drawn.element, longhands]),
  };
}

function culpritsOf({ all }: Survey, scroller: Scroller): Culprit[] {
  const sticksOut = (drawn: Drawn | undefined): boolean =>
    !!drawn && drawn.box.height > 0 && scroller.excessOf(drawn.box) > SLACK && isScrolledBy(drawn, scroller);
  const isInside = (drawn: Drawn): boolean => !!drawn.parent && (sticksOut(drawn.parent) || isInside(drawn.parent));
  const boxes = all.filter((drawn) => sticksOut(drawn) && !isInside(drawn)).map((drawn) => culpritOf(drawn, scroller));
  const spills = (drawn: Drawn): boolean =>
    drawn.element.scrollWidth > drawn.element.clientWidth &&
    scroller.excessOf(new DOMRect(drawn.box.x, 0, drawn.box.width, 0)) +
      drawn.element.scrollWidth -
      drawn.element.clientWidth >
      SLACK &&
    overflowOf(drawn, 'x') === 'visible' &&
    !sticksOut(drawn) &&
    !isInside(drawn) &&
    isScrolledBy(drawn, scroller);
  const spilling = all.filter(spills);
  const texts = spilling.flatMap((drawn): Culprit[] => {
    const excess = Math.max(...linesOf(drawn.element).map((line) => scroller.excessOf(line)));
    const suspects = [drawn, ...holdersOf(drawn)]
      .slice(0, 4)
      .map(({ element }): Suspect => [element, /^(text-wrap-mode|white-space)$/]);
    return excess > SLACK ? [{ drawn, excess, what: 'has text that does not wrap', suspects }] : [];
  });
  const found = [...boxes, ...texts];
  const last = spilling.at(-1);
  if (found.length || !last) return found;
  return [
    {
      drawn: last,
      excess: scroller.distance,
      what: 'holds something too wide, perhaps its ::before or ::after',
      suspects: [],
    },
  ];
}

export function findOverflow(survey: Survey): Finding[] {
  return scrollersIn(survey).flatMap((scroller) => {
    const culprits = culpritsOf(survey, scroller).sort((one, other) => other.excess - one.excess);
    const scrolls = (): string =>
      `${scroller.drawn ? labelOf(scroller.drawn.element) : 'The page'} scrolls sideways by ${px(scroller.distance)}`;
    const common = { kind: 'overflow', rank: RANKS.critical };
    if (!culprits.length && survey.all[0]?.isInScope)
      return [
        { ...common, likeness: '', message: () => `${scrolls()}. The cause is in a part that was not looked at` },
      ];
    const firsts = culprits.filter(
      ({ drawn }, index) => drawn.isInScope && culprits.findIndex((one) => one.drawn === drawn) === index,
    );
    return firsts.map(({ drawn, excess, what, suspects }) => ({
      ...common,
      element: drawn.element,
      suspects,
      likeness: likenessOf(drawn),
      message: () =>
        `${scrolls()}. ${labelOf(drawn.element)} ${what}, and passes the edge of ${px(scroller.width)} by ${px(excess)}`,
    }));
  });
}
