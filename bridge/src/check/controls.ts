// Controls that overlap, or that something covers.

import { builtIn } from '../base/util.js';
import { probe } from '../input/reach.js';
import { inFrontOfModals, isControl } from '../read/controls.js';
import { matches } from '../read/dom.js';
import { labelOf } from '../read/label.js';
import { closest, lineage } from '../read/tree.js';
import { areaOf, commonOf, windowBox } from './boxes.js';
import { type Finding, px, RANKS, type Suspect } from './finding.js';
import { isCurtain, layerOf } from './layers.js';
import { type Drawn, holdersOf, likenessOf, overflowOf, type Survey } from './survey.js';

/** Neighbours often share a border. */
const SLACK = 4;
const PLACE = /^(margin-|top$|left$|right$|bottom$|transform$|translate$)/;
const FIELD = 'input,textarea,select,[role=combobox],[role=textbox],[role=slider],[role=spinbutton]';

const holds = (outer: Drawn, inner: Drawn): boolean => lineage(inner.element).includes(outer.element);

/** The part that the boxes round it leave to be seen. */
const shownPartOf = (drawn: Drawn): DOMRect =>
  holdersOf(drawn)
    .filter((holder) => overflowOf(holder, 'x') !== 'visible' || overflowOf(holder, 'y') !== 'visible')
    .reduce((part, holder) => commonOf(part, holder.box), drawn.box);

/** The parts of one field lie on each other by design: its input, its label, its arrow and its clear button. */
function arePartsOfField(one: Drawn, other: Drawn): boolean {
  const field = [one, other].find(({ element }) => matches(element, FIELD));
  if (!field) return false;
  const part = field === one ? other : one;
  let whole = field.parent;
  while (whole && !holds(whole, part)) whole = whole.parent;
  const isWithin = areaOf(commonOf(part.box, field.box)) > areaOf(part.box) * 0.8;
  const isDrawnForIt = !isControl(part.element) || matches(part.element, '[role=slider],[type=range]');
  return (
    (isWithin && !matches(part.element, FIELD)) ||
    (isDrawnForIt && !!whole && whole.box.height < Math.max(field.box.height * 2, 70))
  );
}

/** The nearest box that was moved out of its place, up to the one that holds both. */
function suspectsFor(moved: Drawn, other: Drawn): Suspect[] {
  const line = lineage(moved.element).filter((one) => !lineage(other.element).includes(one));
  return [PLACE, /^position$/].flatMap((longhands) => line.map((element): Suspect => [element, longhands]));
}

function overlapOf(one: Drawn, other: Drawn, parts: Map<Drawn, DOMRect>): Finding | undefined {
  const common = commonOf(parts.get(one) as DOMRect, parts.get(other) as DOMRect);
  if (Math.min(common.width, common.height) <= SLACK || one.pinnedBy !== other.pinnedBy) return undefined;
  const [small, large] = [one, other].sort((a, b) => areaOf(a.box) - areaOf(b.box)) as [Drawn, Drawn];
  const isRound = ({ style, box }: Drawn): boolean =>
    Math.abs(box.width - box.height) < 1 &&
    (style.borderTopLeftRadius === '50%' || parseFloat(style.borderTopLeftRadius) >= box.width / 2);
  // A link that wraps has a box round all its lines.
  const isWrapped = ({ element }: Drawn): boolean => Element.prototype.getClientRects.call(element).length > 1;
  const isMeant =
    holds(one, other) ||
    holds(other, one) ||
    [one, other].some(isWrapped) ||
    layerOf(one) !== layerOf(other) ||
    // A button on a card, a stack of avatars.
    (areaOf(small.box) * 5 < areaOf(large.box) && areaOf(common) > areaOf(small.box) * 0.2) ||
    [one, other].every(isRound) ||
    arePartsOfField(one, other);
  if (isMeant) return undefined;
  const isMoved = ({ style }: Drawn): boolean =>
    style.position !== 'static' || style.transform !== 'none' || style.margin.includes('-');
  const [moved, still] = isMoved(one) && !isMoved(other) ? [one, other] : [other, one];
  return {
    kind: 'overlap',
    rank: RANKS.serious,
    element: moved.element,
    suspects: [...suspectsFor(moved, still), ...suspectsFor(still, moved)],
    likeness: `${likenessOf(moved)} ${likenessOf(still)}`,
    message: () =>
      `${labelOf(moved.element)} overlaps ${labelOf(still.element)}, by ${Math.round(common.width)} by ${px(common.height)}`,
  };
}

function findOverlaps(controls: Drawn[], parts: Map<Drawn, DOMRect>): Finding[] {
  const byTop = controls.toSorted((one, other) => one.box.top - other.box.top);
  const order = new Map(controls.map((control, index) => [control, index]));
  return byTop.flatMap((one, index) => {
    const found = [];
    for (let at = index + 1, other; (other = byTop[at]) && other.box.top < one.box.bottom; at++) {
      const [first, second] = Number(order.get(one)) < Number(order.get(other)) ? [one, other] : [other, one];
      if (one.isInScope || other.isInScope) found.push(overlapOf(first, second, parts) ?? []);
    }
    return found.flat();
  });
}

/** Where the control would be at each end of all the scrolling that moves it and not the bar. */
function staysUnder(control: Drawn, bar: Drawn): boolean {
  const scrollers = holdersOf(control).filter(
    (one) => /auto|scroll/.test(overflowOf(one, 'y')) || /auto|scroll/.test(overflowOf(one, 'x')),
  );
  const elements = [
    ...scrollers.map(({ element }) => element),
    ...(control.pinnedBy?.style.position === 'fixed' ? [] : [document.scrollingElement ?? document.documentElement]),
  ];
  const sum = (read: (element: Element) => number): number => elements.reduce((total, one) => total + read(one), 0);
  const [back, range] = [
    sum((one) => builtIn(one, 'scrollTop')),
    sum((one) => builtIn(one, 'scrollHeight') - builtIn(one, 'clientHeight')),
  ];
  const [middle, across] = [control.box.y + control.box.height / 2, control.box.x + control.box.width / 2];
  const [lowest, highest] = [Math.min(middle + back, innerHeight), Math.max(middle + back - range, 0)];
  return (
    across > bar.box.left &&
    across < bar.box.right &&
    highest >= bar.box.top &&
    lowest <= bar.box.bottom &&
    highest < innerHeight &&
    lowest > 0
  );
}

function coverOf(control: Drawn, part: DOMRect, { of }: Survey): Drawn | undefined {
  const inView = commonOf(part, windowBox());
  if (areaOf(inView) < areaOf(control.box) / 2) return undefined;
  const [x, y] = [inView.x + inView.width / 2 - control.box.x, inView.y + inView.height / 2 - control.box.y];
  const isWrapped = Element.prototype.getClientRects.call(control.element).length > 1;
  const found = probe(control.element, isWrapped ? undefined : { x, y });
  const cover =
    'cover' in found &&
    found.cover &&
    lineage(found.cover)
      .map((one) => of.get(one))
      .find(Boolean);
  return cover && !holds(cover, control) ? cover : undefined;
}

function findCovered(controls: Drawn[], parts: Map<Drawn, DOMRect>, survey: Survey): Finding[] {
  const bars = survey.all.filter(
    ({ style, isSeen, box }) =>
      style.position === 'fixed' &&
      isSeen &&
      style.pointerEvents !== 'none' &&
      style.zIndex[0] !== '-' &&
      box.height < innerHeight / 3 &&
      box.bottom >= innerHeight - 1,
  );
  return controls.flatMap((control) => {
    const part = parts.get(control) as DOMRect;
    const isBelow = !control.pinnedBy && part.top >= innerHeight;
    const cover = isBelow ? bars.find((bar) => staysUnder(control, bar)) : coverOf(control, part, survey);
    if (!cover || !control.isInScope) return [];
    const bar = cover.pinnedBy !== control.pinnedBy ? cover.pinnedBy : undefined;
    const layer = layerOf(cover);
    const isMeant =
      (layer && !holds(layer, control)) ||
      isCurtain(cover, survey) ||
      (bar && (bar.style.position === 'sticky' || !staysUnder(control, bar))) ||
      (closest(cover.element, 'label') as HTMLLabelElement | undefined)?.control === control.element ||
      arePartsOfField(control, cover);
    const top =
      bar ??
      [cover, ...holdersOf(cover)].find((one) => one.style.position !== 'static' && !holds(one, control)) ??
      cover;
    // Two controls on each other are told as an overlap.
    if (
      isMeant ||
      (!bar && closest(cover.element, 'a[href],button') && controls.includes(top) && overlapOf(control, top, parts))
    )
      return [];
    return {
      kind: 'covered',
      rank: RANKS.critical,
      element: top.element,
      suspects: [[top.element, /^position$/], ...suspectsFor(cover, control)],
      likeness: likenessOf(top),
      message: () =>
        `${labelOf(top.element)} covers ${labelOf(control.element)}${bar ? ', however the page is scrolled' : ''}. A click there does not reach it`,
    };
  });
}

export function findControlFaults(survey: Survey): Finding[] {
  const usable = survey.all.filter(
    ({ element, isSeen, style, box }) =>
      isSeen &&
      Math.min(box.width, box.height) > SLACK &&
      style.pointerEvents !== 'none' &&
      isControl(element) &&
      !matches(element, ':disabled,[aria-disabled=true],[aria-hidden=true]'),
  );
  const inFront = new Set(inFrontOfModals(usable.map(({ element }) => element)));
  const parts = new Map(
    usable.filter(({ element }) => inFront.has(element)).map((control) => [control, shownPartOf(control)]),
  );
  const controls = [...parts.keys()];
  const unseen = controls.filter(
    (one) => one.isInScope && !areaOf(commonOf(parts.get(one) as DOMRect, windowBox())),
  ).length;
  if (unseen) survey.skipped.push(`whether anything covers the ${unseen} controls that are out of view`);
  return [...findCovered(controls, parts, survey), ...findOverlaps(controls, parts)];
}
