// How the boxes and the styles of two looks differ. An update may replace any element, so each is found again by its place.

const INHERITED = [
  'color',
  'font-family',
  'font-size',
  'font-weight',
  'font-style',
  'line-height',
  'letter-spacing',
  'text-align',
  'text-transform',
  'white-space',
  'visibility',
  'cursor',
  'fill',
];
export const PROPERTIES = [
  ...INHERITED,
  'display',
  'position',
  'z-index',
  'overflow',
  'flex-direction',
  'justify-content',
  'align-items',
  'gap',
  'padding',
  'margin',
  'border-width',
  'border-style',
  'border-color',
  'border-radius',
  'background-color',
  'background-image',
  'box-shadow',
  'opacity',
  'transform',
  'filter',
  'text-decoration-line',
  'text-overflow',
];

export interface Part {
  /** As `describeElement` gives it. */
  name: string;
  words: number;
  /** As if nothing were scrolled. */
  box: [x: number, y: number, width: number, height: number];
  /** Its place in the look's `styles`. */
  style: number;
  parts: Part[];
}

export interface Difference {
  part: Part;
  says: string;
  /** The lower, the likelier that the edit meant it. */
  rank: number;
}

interface Tree {
  root: Part;
  styles: string[];
}

type Pair = [was: Part, now: Part];

const MOST_STYLES_TOLD = 4;
const tagOf = ({ name }: Part): string => name.replace(/[#.].*/s, '');

/** Those that are most alike are paired first. */
function pairUp(before: Part[], after: Part[]): Pair[] {
  const [left, partners] = [new Set(before), new Map<Part, Part>()];
  const keys: ((part: Part) => string)[] = [
    ({ name, words }) => `${name} ${words}`,
    (part) => `${tagOf(part)} ${part.words}`,
    ({ name }) => name,
    tagOf,
  ];
  for (const keyOf of keys) {
    const waiting = new Map<string, Part[]>();
    for (const part of left) waiting.set(keyOf(part), [...(waiting.get(keyOf(part)) ?? []), part]);
    for (const part of after) {
      const partner = partners.has(part) ? undefined : waiting.get(keyOf(part))?.shift();
      if (partner && left.delete(partner)) partners.set(part, partner);
    }
  }
  return after.flatMap((now): Pair[] => (partners.has(now) ? [[partners.get(now) as Part, now]] : []));
}

interface Restyling {
  name: string;
  says: string;
}

/** Rounding may add a pixel to a shift that the box round it has caused. */
const isOwnShift = (by: number, outer: number): boolean => by !== 0 && (!outer || Math.abs(by - outer) > 1);

/** A margin of `auto` follows the width round it. */
const withoutSides = (margin = ''): string => {
  const [top, , bottom = top] = margin.split(' ');
  return `${top} ${bottom}`;
};

function restylings(old: string[], values: string[], hasOuterWidthChanged: boolean): Restyling[] {
  return PROPERTIES.flatMap((name, index) => {
    const [was, now] = [old[index], values[index]];
    const followsColour = /^(border-color|fill)$/.test(name) && was === old[0] && now === values[0];
    const followsWidth = name === 'margin' && hasOuterWidthChanged && withoutSides(was) === withoutSides(now);
    return was === now || followsColour || followsWidth ? [] : { name, says: `${name} ${was} → ${now}` };
  });
}

/** What an element's parent has been through. */
interface Outer {
  /** Of x, y and the width. A child that does the same has only gone along. */
  shift: number[];
  restyled: Set<string>;
  depth: number;
}

const sizeOf = ({ box }: Part): string => box.slice(2).join('×');
const placeOf = ({ box }: Part): string => box.slice(0, 2).join();

/** The likeliest causes first: new widths and styles, the outermost first; heights, the innermost first; then moves. */
export function differences(before: Tree, after: Tree): Difference[] {
  const found: Difference[] = [];
  const valuesOf = ({ styles }: Tree, { style }: Part): string[] => styles[style]?.split('\n') ?? [];

  function visit([was, now]: Pair, outer: Outer): void {
    const { depth } = outer;
    const changed = restylings(valuesOf(before, was), valuesOf(after, now), !!outer.shift[2]);
    const own = changed.filter(({ name, says }) => !(INHERITED.includes(name) && outer.restyled.has(says)));
    const shift = now.box.map((value, index) => value - (was.box[index] ?? 0));
    const [x, y, width, height] = shift.map((by, index) => isOwnShift(by, outer.shift[index] ?? 0));
    // The document is only as large as what it holds.
    const hasBox = depth > 1 && [was, now].every(({ box }) => box[2] + box[3] > 0);
    const isResized = hasBox && (width || height || (own.length > 0 && sizeOf(was) !== sizeOf(now)));
    const says = [
      ...(isResized ? [`went from ${sizeOf(was)} to ${sizeOf(now)}`] : []),
      ...(hasBox && !isResized && (x || y) ? [`moved from ${placeOf(was)} to ${placeOf(now)}`] : []),
      ...own.slice(0, MOST_STYLES_TOLD).map(({ says }) => says),
      ...(own.length > MOST_STYLES_TOLD ? ['…'] : []),
    ].join(', ');
    const rank = own.length || width ? depth : height ? 1000 - depth : 1000 + depth;
    if (says) found.push({ part: now, says, rank });

    const restyled = new Set(changed.map(({ says }) => says));
    const inner = { shift: hasBox ? shift.slice(0, 3) : outer.shift, restyled, depth: depth + 1 };
    for (const pair of pairUp(was.parts, now.parts)) visit(pair, inner);
  }

  visit([before.root, after.root], { shift: [], restyled: new Set(), depth: 0 });
  return found.sort((a, b) => a.rank - b.rank);
}
