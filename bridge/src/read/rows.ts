// The row that a control is in, and the texts that tell that row from the others.

import { isField } from './controls.js';
import { attributeOf, countOf, isElement, isText, tagOf } from './dom.js';
import { type Entry, textOf } from './items.js';
import { isNumberedThing, labelsAmong } from './row-labels.js';
import { childrenOf, lineage, parentOf, squeeze } from './tree.js';

export interface Placed {
  role: string;
  name: string;
  row?: Element;
  rowLabels: string[];
}

const ROW = 'tr,li,article,[role=row],[role=listitem],[role=article],[role=treeitem]';
/** Anything with more texts is a region of the page. */
const MOST_ROW_TEXTS = 60;
const MOST_PANE_TEXTS = 20;
const MOST_PANE_LEVELS = 4;
const MANY_NAMES = 500;

export function rowTexts(element: Element, texts: string[] = []): string[] {
  const add = (text: string | null): void => void (text?.trim() && texts.push(squeeze(text)));
  add(attributeOf(element, 'aria-label'));
  if (isField(element) && element.type !== 'password') add(element.value);
  // A framework may write one text as several nodes.
  let run = '';
  for (const child of childrenOf(element)) {
    if (isText(child)) run += child.data;
    else if (isElement(child) && texts.length <= MOST_ROW_TEXTS) {
      add(run);
      run = '';
      rowTexts(child, texts);
    }
  }
  add(run);
  return texts;
}

function tally<Key>(keys: Iterable<Key>, counts = new Map<Key, number>()): Map<Key, number> {
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** For controls that look the same: the siblings of one kind that hold one each, or else the nearest row by markup. */
function rowsOf(twins: Element[]): (Element | undefined)[] {
  const byMarkup = (control: Element): Element | undefined => {
    const parent = parentOf(control);
    return (parent && Element.prototype.closest.call(parent, ROW)) ?? undefined;
  };
  if (twins.length === 1) return twins.map(byMarkup);
  // Each climbs only until it meets another's path.
  const climbers = new Map<Element, number>();
  const lines = twins.map((twin) => {
    const line = [];
    for (let one: Element | null = twin; one; one = parentOf(one)) {
      const earlier = climbers.get(one) ?? 0;
      climbers.set(one, earlier + 1);
      if (earlier) break;
      line.push(one);
    }
    return line;
  });
  const own = lines.map((line) => {
    const shared = line.findIndex((one) => climbers.get(one) !== 1);
    return shared < 0 ? line.at(-1) : line[shared - 1];
  });
  const siblings = tally(own.map((row) => row && parentOf(row)));
  const tags = tally(own.map((row) => row && tagOf(row)));
  return own.map((row, index) =>
    row && row !== twins[index] && siblings.get(parentOf(row)) !== 1 && tags.get(tagOf(row)) !== 1
      ? row
      : byMarkup(twins[index] as Element),
  );
}

/** Places each control as it is now. `all` has every control that was found with them. */
export function placesOf(controls: Entry[], all: Entry[]): Map<Element, Placed> {
  const keyOf = ({ role, name }: Entry): string => `${role} ${name}`;
  const groups = new Map<string, Entry[]>(controls.map((entry) => [keyOf(entry), []]));
  for (const entry of all) groups.get(keyOf(entry))?.push(entry);
  const wanted = new Set(controls);
  const places = new Map<Element, Placed>();
  const textsByRow = new Map<Element, string[]>();
  function textsOf(row: Element | undefined): string[] {
    if (row && !textsByRow.has(row)) textsByRow.set(row, rowTexts(row));
    return (row && textsByRow.get(row)) ?? [];
  }

  /** A button in no row may be in a small pane about one thing, such as an invoice, whose first text names it. */
  function paneOf({ element, role }: Entry): Pick<Placed, 'row' | 'rowLabels'> {
    const around = role === 'button' || role === 'clickable' ? lineage(element).slice(1, 1 + MOST_PANE_LEVELS) : [];
    for (const row of around) {
      const texts = countOf(row) > MOST_PANE_TEXTS ? undefined : textsOf(row);
      if (!texts || texts.length > MOST_PANE_TEXTS) break;
      const label = texts.find((text) => isNumberedThing(text) && !textsOf(element).includes(text));
      if (label) return { row, rowLabels: [label] };
    }
    return { rowLabels: [] };
  }

  for (const twins of groups.values()) {
    const [{ element, role, name }] = twins as [Entry];
    // Among so many, a name that no other control has is its row's own.
    if (twins.length === 1 && groups.size > MANY_NAMES) {
      places.set(element, { role, name, rowLabels: [] });
      continue;
    }
    const rows = rowsOf(twins.map(({ element }) => element));
    const counts = twins.length > 1 ? tally(rows.flatMap((row) => [...new Set(textsOf(row))])) : undefined;
    twins.forEach((entry, index) => {
      if (!wanted.has(entry)) return;
      const row = rows[index];
      const texts = textsOf(row).length > MOST_ROW_TEXTS ? [] : textsOf(row);
      const own = `${name} ${entry.value} ${entry.children.map(textOf).join(' ')}`;
      const distinct = texts.filter((text) => (!counts || counts.get(text) === 1) && !own.includes(text));
      places.set(entry.element, { role, name, ...(row ? { row, rowLabels: labelsAmong(distinct) } : paneOf(entry)) });
    });
  }
  return places;
}
