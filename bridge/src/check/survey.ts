// One walk over what the page draws, from which each layout check reads.

import { builtIn, describeElement } from '../base/util.js';
import { boxOf, isElement, tagOf } from '../read/dom.js';
import { ifLarge, nearRows } from '../read/near.js';
import { type Concealment, concealmentWithin } from '../read/sight.js';
import { childrenOf, lineage, renderingOf } from '../read/tree.js';

const MOST_ELEMENTS = 15_000;

export type Axis = 'x' | 'y';

export interface Drawn {
  element: Element;
  style: CSSStyleDeclaration;
  box: DOMRect;
  parent?: Drawn;
  children: Drawn[];
  /** The box that it is laid out in. A positioned one escapes the ancestors in between. */
  holder?: Drawn;
  /** The nearest box round it that is fixed or sticky, or itself. */
  pinnedBy?: Drawn;
  concealment?: Concealment;
  /** Whether a person can see it, once they have scrolled to it. */
  isSeen: boolean;
  /** Whether it is a part of what was asked for. */
  isInScope: boolean;
}

export interface Survey {
  all: Drawn[];
  of: Map<Element, Drawn>;
  /** What was not looked at, in words. */
  skipped: string[];
}

export const isTransparent = (colour: string): boolean => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);

export const spanOf = (box: DOMRect, axis: Axis): [start: number, end: number] =>
  axis === 'x' ? [box.left, box.right] : [box.top, box.bottom];

/** The window takes over the overflow of `html`, or else that of `body`. */
export function overflowOf({ element, style }: Drawn, axis: Axis): string {
  const isWindows =
    element === document.documentElement ||
    (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible');
  if (isWindows || /^(inline|contents|table-row.*)$/.test(style.display)) return 'visible';
  const overflow = axis === 'x' ? style.overflowX : style.overflowY;
  return overflow === 'visible' && /paint|strict|content/.test(style.contain) ? 'clip' : overflow;
}

export function windowOverflow(axis: Axis): string {
  const [ofRoot, ofBody] = [document.documentElement, document.body ?? document.documentElement].map((one) =>
    getComputedStyle(one),
  );
  return (ofRoot?.overflow === 'visible' ? ofBody : ofRoot)?.getPropertyValue(`overflow-${axis}`) ?? 'visible';
}

/** Each box that it is laid out in, the nearest first. */
export function holdersOf(drawn: Drawn): Drawn[] {
  const holders = [];
  for (let one = drawn.holder; one; one = one.holder) holders.push(one);
  return holders;
}

/** The same for the elements that draw alike, as those of a list do. */
export const likenessOf = ({ element, parent }: Drawn): string =>
  [element, parent?.element ?? element].map((one) => `${tagOf(one)}.${builtIn(one, 'classList').value}`).join(' in ');

function holderOf({ position }: CSSStyleDeclaration, parent: Drawn | undefined): Drawn | undefined {
  if (position !== 'absolute' && position !== 'fixed') return parent;
  const holdsFixed = ({ style }: Drawn): boolean =>
    [style.transform, style.translate, style.filter].some((value) => value !== 'none') ||
    /paint|layout|strict|content/.test(style.contain);
  let holder = parent;
  while (holder && !holdsFixed(holder) && (position === 'fixed' || holder.style.position === 'static'))
    holder = holder.parent;
  return holder;
}

export function survey(scope: Element | undefined): Survey {
  const [all, skipped] = [[] as Drawn[], [] as string[]];
  const [narrowing, aboveScope] = [ifLarge(nearRows), scope ? lineage(scope) : []];
  let [rows, frames] = [0, 0];
  const waiting: [Element, Drawn?][] = [[document.documentElement]];
  for (let next; all.length < MOST_ELEMENTS && (next = waiting.pop());) {
    const [element, parent] = next;
    const rendering = renderingOf(element);
    if (!rendering) continue;
    const { style, isShown } = rendering;
    const concealment = concealmentWithin(element, style, parent?.concealment);
    const drawn: Drawn = {
      ...{ element, style, parent, concealment, box: boxOf(element), children: [] },
      holder: holderOf(style, parent),
      isSeen: isShown && !concealment,
      isInScope: !scope || element === scope || !!parent?.isInScope,
    };
    drawn.pinnedBy = /fixed|sticky/.test(style.position) ? drawn : parent?.pinnedBy;
    parent?.children.push(drawn);
    all.push(drawn);
    const tag = tagOf(element);
    if (tag === 'iframe' && drawn.isInScope && drawn.isSeen) frames++;
    if (tag === 'iframe' || tag === 'svg' || style.contentVisibility === 'hidden') continue;
    const near = narrowing?.(element);
    if (near && drawn.isInScope) rows += builtIn(element, 'childElementCount') - near.length;
    const wanted = aboveScope[aboveScope.indexOf(element) - 1];
    const children = near
      ? [...new Set([...near, ...(wanted ? [wanted] : [])])]
      : [...childrenOf(element)].filter(isElement);
    for (const child of children.reverse()) waiting.push([child, drawn]);
  }
  if (rows) skipped.push(`${rows} rows of long lists that are far from the view`);
  if (frames) skipped.push(`the inside of ${frames} frames`);
  const [unreached] = waiting.at(-1) ?? [];
  if (unreached) skipped.push(`all from ${describeElement(unreached)} on, after ${MOST_ELEMENTS} elements`);
  return { all, of: new Map(all.map((drawn) => [drawn.element, drawn])), skipped };
}
