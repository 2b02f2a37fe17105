// The page as it is just before an update: its lines, its boxes and its usual styles. It is plain data, since the update
// may be a reload.

import { clock } from '../base/native-clock.js';
import { builtIn, describeElement } from '../base/util.js';
import type { Page } from '../page/page.js';
import { boxOf, firstChildOf, isElement, isText, matches, nextSiblingOf, shadowOf } from '../read/dom.js';
import { type Line, linesOf, print } from '../read/lines.js';
import { ifLarge, nearRows } from '../read/near.js';
import { outline } from '../read/outline.js';
import { secretFieldTest } from '../read/secret-fields.js';
import { isDevOverlay, wholePage } from '../read/tree.js';
import { type Part, PROPERTIES } from './parts.js';

const MOST_PARTS = 1500;
const MOST_LINES = 2000;
const LONGEST_LINE = 600;
const LONGEST_VALUE = 120;
const NOT_DRAWN = 'head,script,style,link,template,noscript';

export interface Look {
  at: number;
  url: string;
  lines: string[];
  /** Each different set of values for `PROPERTIES`, joined by line breaks. */
  styles: string[];
  root: Part;
  /** The page has more than was looked at. */
  isPartial: boolean;
}

/** A look with what it was made from. */
export interface LiveLook {
  look: Look;
  lines: Line[];
  elements: Map<Part, Element>;
}

/** Enough to tell an element from its siblings, with none of its words kept. */
function hashOfWords(element: Element): number {
  let hash = 0;
  for (let node = firstChildOf(element); node; node = nextSiblingOf(node))
    if (isText(node))
      for (const character of node.data.slice(0, 40)) hash = (hash * 31 + character.charCodeAt(0)) % 9973;
  return hash;
}

function childrenOf(element: Element): Element[] {
  if (matches(element, 'svg,select')) return [];
  const own = ifLarge(nearRows)?.(element) ?? [...builtIn(element, 'children')];
  return [...(shadowOf(element)?.children ?? []), ...own].filter(
    (child) => isElement(child) && !matches(child, NOT_DRAWN) && !isDevOverlay(child),
  );
}

/** What turns or pulses for ever differs at each look. */
function alwaysMoving(): Set<Element | null> {
  const endless = document.getAnimations().filter(({ effect }) => effect?.getTiming().iterations === Infinity);
  return new Set(endless.map(({ effect }) => (effect as KeyframeEffect).target));
}

function readParts(): Pick<Look, 'root' | 'styles' | 'isPartial'> & Pick<LiveLook, 'elements'> {
  const [styles, elements, moving] = [new Map<string, number>(), new Map<Part, Element>(), alwaysMoving()];
  function read(element: Element, [left = 0, top = 0]: number[]): Part {
    const [box, style] = [boxOf(element), getComputedStyle(element)];
    const values = PROPERTIES.map((name) => style.getPropertyValue(name).slice(0, LONGEST_VALUE)).join('\n');
    if (!styles.has(values)) styles.set(values, styles.size);
    // So that scrolling moves nothing.
    const [x, y] = /fixed|sticky/.test(style.position) ? [0, 0] : [left, top];
    const place = style.position === 'sticky' ? [0, 0] : [box.x + x, box.y + y];
    const part: Part = {
      name: describeElement(element),
      words: hashOfWords(element),
      box: [...place, box.width, box.height].map(Math.round) as Part['box'],
      style: styles.get(values) as number,
      parts: [],
    };
    elements.set(part, element);
    const isRoot = element === document.documentElement;
    const scrolled = isRoot ? [0, 0] : [builtIn(element, 'scrollLeft'), builtIn(element, 'scrollTop')];
    const offset = [0, 1].map((axis) => (part.box[axis] ?? 0) - ([box.x, box.y][axis] ?? 0) + (scrolled[axis] ?? 0));
    const isNear = box.bottom >= -innerHeight && box.top <= 2 * innerHeight;
    if (style.display !== 'none') (isNear ? near : far).push([part, element, offset]);
    return part;
  }

  type Open = [part: Part, element: Element, offset: number[]];
  const [near, far] = [[], []] as [Open[], Open[]];
  const root = read(document.documentElement, [scrollX, scrollY]);
  for (let next; elements.size < MOST_PARTS && (next = near.shift() ?? far.shift());) {
    const [part, element, offset] = next;
    const children = childrenOf(element).filter((child) => !moving.has(child));
    part.parts = children.slice(0, MOST_PARTS - elements.size).map((child) => read(child, offset));
  }
  return { root, styles: [...styles.keys()], elements, isPartial: elements.size >= MOST_PARTS };
}

export function takeLook(page: Page): LiveLook {
  const at = clock.wallTime();
  page.secrets.search();
  const options = { isPassword: secretFieldTest(page), withBackdrop: true, narrowing: ifLarge(nearRows) };
  const all = linesOf(outline(wholePage(), options));
  const lines = all.slice(0, MOST_LINES);
  const { elements, ...parts } = readParts();
  const printed = lines.map((line) => print(line).slice(0, LONGEST_LINE));
  const isPartial = parts.isPartial || all.length > MOST_LINES;
  return { look: { at, url: location.pathname, lines: printed, ...parts, isPartial }, lines, elements };
}
