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

export function differences(before: Tree, after: Tree): Difference[] {
  const found: Difference[] = [];
  const valuesOf = ({ styles }: Tree, { style }: Part): string[] => styles[style]?.split('\n') ?? [];

  function visit([was, now]: Pair, outerShift: number[], outerStyles: Set<string>, depth: number): void {
    const [old, values] = [valuesOf(before, was), valuesOf(after, now)];
    const changed = PROPERTIES.flatMap((name, index) => {
      const followsColour = /^(border-color|fill)$/.test(name) && old[index] === old[0] && values[index] === values[0];
      return old[index] === values[index] || followsColour
        ? []
        : { name, says: `${name} ${old[index]} → ${values[index]}` };
    });
    const own = changed.filter(({ name, says }) => !(INHERITED.includes(name) && outerStyles.has(says)));
    const shift = now.box.map((value, index) => value - (was.box[index] ?? 0));
    const isOwn = (index: number): boolean =>
      !!shift[index] && Math.abs((shift[index] ?? 0) - (outerShift[index] ?? 0)) > 1;
    const isDrawn = [was, now].every(({ box }) => box[2] + box[3] > 0);
    const [size, place] = [({ box }: Part) => box.slice(2).join('×'), ({ box }: Part) => box.slice(0, 2).join()];
    // The document is only as large as what it holds.
    const isResized =
      isDrawn && depth > 1 && (isOwn(2) || isOwn(3) || (shift.slice(2).some(Boolean) && own.length > 0));
    const isMoved = isDrawn && depth > 1 && !isResized && (isOwn(0) || isOwn(1));
    const told = own.slice(0, MOST_STYLES_TOLD).map(({ says }) => says);
    const says = [
      ...(isResized ? [`went from ${size(was)} to ${size(now)}`] : []),
      ...(isMoved ? [`moved from ${place(was)} to ${place(now)}`] : []),
      ...told,
      ...(own.length > told.length ? ['…'] : []),
    ].join(', ');
    if (says) found.push({ part: now, says, rank: (own.length || isResized ? 0 : 1000) + depth });

    // A box that only grew with what it holds is told after that.
    const [styles, count] = [new Set(changed.map(({ says }) => says)), found.length];
    const passedOn = depth > 1 ? (isDrawn ? [...shift.slice(0, 3), 0] : outerShift) : [0, 0, 0, 0];
    for (const pair of pairUp(was.parts, now.parts)) visit(pair, passedOn, styles, depth + 1);
    const entry = says ? found[count - 1] : undefined;
    const heights = now.parts.length && found.slice(count).some(({ rank }) => rank < 1000);
    if (entry && heights && !own.length && !shift[2]) entry.rank += 500;
  }

  visit([before.root, after.root], [0, 0, 0, 0], new Set(), 0);
  return found.sort((a, b) => a.rank - b.rank);
}
