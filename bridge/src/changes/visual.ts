// What an act changed on the screen, but not in the snapshot.

import { builtIn } from '../base/util.js';
import { activeItemOf } from '../read/controls.js';
import { boxOf, isConnected, matches, tagOf } from '../read/dom.js';
import { isEntry } from '../read/items.js';
import { labelOf } from '../read/label.js';
import { concealmentOf, isInSight } from '../read/sight.js';
import { closest, focused, isVisible, lineage, nearElements, parentOf } from '../read/tree.js';
import { isOrnament } from '../watch/ornaments.js';
import type { Watch } from '../watch/watch.js';
import type { Comparison } from './dom-changes.js';
import { describeRestyling } from './restyling.js';
import { UntoldText } from './untold-text.js';

const MOST_LINES = 5;
const ROOM = 500;
/** Less than this is rounding. */
const LEAST_PIXELS = 2;
/** Of a page that restyles itself whole, only so many elements are looked at. */
const MOST_EXAMINED = 1000;
/** The target and so many elements round it, such as its row or its card. */
const NEAR_TARGET = 4;

/** What an act's own result tells already. */
export type Omission = 'scrolling' | 'focus';

interface Placement {
  box: DOMRect;
  scroll: [left: number, top: number];
}

/** A line is written only if it is among the few that are told, since that gives its element a ref. */
type Finding = () => string;

const scrollOf = (element: Element): Placement['scroll'] => [
  builtIn(element, 'scrollLeft'),
  builtIn(element, 'scrollTop'),
];
const pair = (values: number[], sign = ','): string => values.map(Math.round).join(sign);
const differ = (these: number[], those: number[]): boolean =>
  these.some((value, index) => Math.abs(value - (those[index] ?? 0)) >= LEAST_PIXELS);
const isRoot = (element: Element): boolean => element === document.documentElement || element === document.body;

/** What a style sheet that is swapped or edited shows in. */
function pageColours(): string {
  const styles = [document.documentElement, document.body].filter(Boolean).map((one) => getComputedStyle(one));
  return styles.map(({ color, backgroundColor, colorScheme }) => color + backgroundColor + colorScheme).join();
}

export class Visual {
  readonly #watch: Watch;
  readonly #target?: Element;
  readonly #omission?: Omission;
  readonly #before = new Map<Element, Placement>();
  readonly #focus = focused();
  readonly #activeItem = activeItemOf(focused());
  readonly #colours = pageColours();
  readonly #untoldText: UntoldText;

  constructor(watch: Watch, target: Element | undefined, omission: Omission | undefined) {
    [this.#watch, this.#target, this.#omission] = [watch, target, omission];
    this.#untoldText = new UntoldText([target, this.#focus]);
    for (const element of nearElements()) this.#before.set(element, { box: boxOf(element), scroll: scrollOf(element) });
  }

  /** Counted within its parent, so that a box which only went along with the rest has not moved. */
  #movement(element: Element): Finding | undefined {
    const parent = parentOf(element);
    const [own, outer] = [this.#before.get(element), parent && this.#before.get(parent)];
    if (!own?.box.width || !parent || !outer) return undefined;
    const [was, now] = [own.box, boxOf(element)];
    const within = (box: DOMRect, { box: frame, scroll }: Placement): number[] =>
      isRoot(parent) && getComputedStyle(element).position === 'fixed'
        ? [box.left, box.top]
        : [
            box.left - frame.left + (isRoot(parent) ? 0 : scroll[0]),
            box.top - frame.top + (isRoot(parent) ? 0 : scroll[1]),
          ];
    const isMoved = differ(within(was, outer), within(now, { box: boxOf(parent), scroll: scrollOf(parent) }));
    const [oldSize, size] = [was, now].map(({ width, height }) => [width, height]) as [number[], number[]];
    const isResized = differ(oldSize, size);
    const how = [
      isMoved &&
        differ([was.x, was.y], [now.x, now.y]) &&
        `moved from ${pair([was.x, was.y])} to ${pair([now.x, now.y])}`,
      isResized && `went from ${pair(oldSize, '×')} to ${pair(size, '×')}`,
    ].filter(Boolean);
    return how.length && now.width ? () => `${labelOf(element)} ${how.join(' and ')}` : undefined;
  }

  #scrolling(): Finding[] {
    if (this.#omission === 'scrolling') return [];
    return [...this.#before].flatMap(([element, { scroll }]) => {
      const now = scrollOf(element);
      if (!differ(scroll, now) || matches(element, 'input,textarea') || !isConnected(element) || !isVisible(element))
        return [];
      const name = (): string => (element === document.scrollingElement ? 'the page' : labelOf(element));
      return () => `${name()} scrolled from ${pair(scroll)} to ${pair(now)}`;
    });
  }

  /** Elements that came or went and have no line, such as a chart's shapes. */
  #shapes({ touched, doingOf }: Comparison): Finding[] {
    const isDrawn = (element: Element): boolean =>
      isConnected(element) && isInSight(element) && boxOf(element).width + boxOf(element).height > 0;
    const isShape = (element: Element): boolean =>
      !!closest(element, 'svg,img,picture') ||
      !(hasOwnWords(element) || [element, ...builtIn(element, 'children')].some(isOrnament));
    const come = [...touched.added]
      .slice(0, MOST_EXAMINED)
      .filter((one) => doingOf(one) === 'act' && isDrawn(one) && isShape(one));
    const gone = [...touched.removed]
      .slice(0, MOST_EXAMINED)
      .filter(
        ([one, from]) =>
          !isConnected(one) && this.#before.get(one)?.box.width && doingOf(from) === 'act' && isDrawn(from),
      )
      .filter(
        ([one]) => one instanceof SVGElement || matches(one, 'img,picture,canvas') || !!one.querySelector('svg,img'),
      );
    const outermost = come.filter((one) => !come.includes(parentOf(one) as Element));
    return [
      ...outermost.map((one) => () => `${tagOf(one)} added in ${labelOf(parentOf(one) as Element)}`),
      ...gone.map(
        ([one, from]): Finding =>
          () =>
            `${tagOf(one)} removed from ${labelOf(from)}`,
      ),
    ];
  }

  #focusing(): Finding[] {
    const now = focused();
    const target = this.#target;
    const isExpected = !target || isRoot(now) || lineage(target).includes(now) || lineage(now).includes(target);
    return this.#omission === 'focus' || now === this.#focus || isExpected
      ? []
      : [() => `the focus moved to ${labelOf(now)}`];
  }

  #activating(): Finding[] {
    const item = activeItemOf(focused());
    return item && item !== this.#activeItem ? [() => `the active item is now ${labelOf(item)}`] : [];
  }

  report(comparison: Comparison): { text: string; omitted: number } {
    const { after, origins, changed, moved, removed, touched, doingOf } = comparison;
    const { mutations, canvases } = this.#watch;
    const told = [...after.filter((line) => !origins.has(line) || changed.has(line) || moved.has(line)), ...removed]
      .map(({ item }) => item.element)
      .filter((element) => doingOf(element) !== 'page');
    const [toldOnes, aroundTold] = [new Set(told), new Set(told.slice(0, MOST_EXAMINED).flatMap(lineage))];
    // The lines in `dom` stand for what happens in and round their elements.
    const isTold = (element: Element): boolean =>
      aroundTold.has(element) || lineage(element).some((one) => toldOnes.has(one) && !isRoot(one));
    const isOurs = (element: Element): boolean =>
      touched.byAct.has(element) || (doingOf(element) === 'act' && !mutations.isRestyledByPage(element));

    const aroundTarget = this.#target ? lineage(this.#target).slice(0, NEAR_TARGET) : [];
    const hasNewParts = after.some((line) => !origins.has(line) && isEntry(line.item) && line.item.children.length > 1);
    const [ofRoots, movements, restylings] = [[], [], []] as [Finding[], Finding[], Finding[]];
    for (const [element, olds] of [...touched.attributes].slice(0, MOST_EXAMINED)) {
      if (!this.#before.has(element) || !isConnected(element) || !isOurs(element)) continue;
      const restyling = describeRestyling(element, olds, isRoot(element) && told.length > 0);
      const finding = (): string => `${labelOf(element)}: ${restyling}`;
      if (!restyling || (isRoot(element) && element === document.body && told.length && !this.#isRecoloured()))
        continue;
      if (isRoot(element)) ofRoots.push(finding);
      else if (!told.length) {
        const movement = concealmentOf(element) ? undefined : this.#movement(element);
        if (movement) movements.push(movement);
        else if (isInSight(element) || this.#before.get(element)?.box.width) restylings.push(finding);
      } else if (isVisible(element) && !concealmentOf(element)) {
        // Beside lines in `dom`, most of what is restyled only goes with those.
        const isTargets = aroundTarget.includes(element);
        const isPlaced = olds.has('style') || olds.has('transform');
        const isApart = !isTold(element) && !moved.size && hasOwnWords(element);
        const movement = isPlaced && (isTargets || isApart) ? this.#movement(element) : undefined;
        if (movement) movements.push(movement);
        else if (isTargets && olds.has('class') && !isTold(element) && !hasNewParts) restylings.push(finding);
      }
    }
    const findings = [
      ...(ofRoots.length || !this.#isRecoloured() ? ofRoots : [() => "the page's colours changed"]),
      ...(told.length ? [] : this.#activating()),
      ...movements,
      ...[...canvases].filter(isConnected).map((canvas) => () => `${labelOf(canvas)} may have been redrawn`),
      ...this.#scrolling(),
      ...restylings,
      ...(told.length ? [] : [...this.#shapes(comparison), ...this.#focusing(), ...this.#untoldText.changes()]),
    ];
    let room = ROOM;
    const lines = findings
      .slice(0, MOST_LINES)
      .map((write) => write())
      .filter((line) => (room -= JSON.stringify(line).length) >= 0);
    return {
      text: lines.join('\n'),
      omitted: findings.length - lines.length + Math.max(0, touched.attributes.size - MOST_EXAMINED),
    };
  }

  #isRecoloured(): boolean {
    return this.#colours !== pageColours();
  }
}

/** A small part with words of its own, such as a task that has been struck through. */
const hasOwnWords = (element: Element): boolean => /^.{1,200}$/s.test(builtIn(element, 'textContent').trim());
