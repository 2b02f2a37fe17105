// A ref stands for what the agent was last shown. A list may hand a row's nodes to another row, so the element alone
// does not say that: its role and name are kept, and the texts that told its row from the others.

import { quote } from '../privacy/mask.js';
import { refuse } from '../util.js';
import { isField } from './controls.js';
import { attributeOf, isElement, isText, tagOf } from './dom.js';
import { type Entry, entryOf, textOf } from './outline.js';
import { refOf } from './refs.js';
import { childrenOf, parentOf, squeeze } from './tree.js';

interface Shown {
  role: string;
  name: string;
  row?: Element;
  rowLabels: string[];
}

const ROW = 'tr,li,article,[role=row],[role=listitem],[role=article],[role=treeitem]';
const HOLDS = /^(droppable|scrollable|area)$/;
/** Anything with more texts is a region of the page. */
const MOST_ROW_TEXTS = 60;
const MANY_NAMES = 500;

const shown = new WeakMap<Element, Shown>();

function rowTexts(element: Element, texts: string[] = []): string[] {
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

/** A name does, where there is one. A price or an age, which may change at any time, does only for want of that. */
function labelsAmong(distinct: string[]): string[] {
  const isWorded = (text: string): boolean => /\p{L}/u.test(text);
  const labels = [distinct.find(isWorded) ?? distinct[0], distinct.find((text) => !/\d/.test(text) && isWorded(text))];
  return labels.filter((label, index) => label && labels.indexOf(label) === index) as string[];
}

/** Notes that the agent now sees these controls. `all` has every control that was found with them. */
export function noteShown(controls: Entry[], all = controls): void {
  const keyOf = ({ role, name }: Entry): string => `${role} ${name}`;
  const groups = new Map<string, Entry[]>(controls.map((entry) => [keyOf(entry), []]));
  for (const entry of all) groups.get(keyOf(entry))?.push(entry);
  const wanted = new Set(controls);
  const textsByRow = new Map<Element, string[]>();
  function textsOf(row: Element | undefined): string[] {
    if (row && !textsByRow.has(row)) textsByRow.set(row, rowTexts(row));
    return (row && textsByRow.get(row)) ?? [];
  }

  for (const twins of groups.values()) {
    const [{ element, role, name }] = twins as [Entry];
    // Among so many, a name that no other control has is its row's own.
    if (twins.length === 1 && groups.size > MANY_NAMES) {
      shown.set(element, { role, name, rowLabels: [] });
      continue;
    }
    const rows = rowsOf(twins.map(({ element }) => element));
    const counts = twins.length > 1 ? tally(rows.flatMap((row) => [...new Set(textsOf(row))])) : undefined;
    twins.forEach((entry, index) => {
      if (!wanted.has(entry)) return;
      const texts = textsOf(rows[index]);
      const distinct =
        texts.length > MOST_ROW_TEXTS
          ? []
          : texts.filter((text) => (!counts || counts.get(text) === 1) && text !== name);
      const own = `${name} ${entry.value} ${entry.children.map(textOf).join(' ')}`;
      shown.set(entry.element, {
        role,
        name,
        row: rows[index],
        rowLabels: labelsAmong(distinct.filter((text) => !own.includes(text))),
      });
    });
  }
}

/** A ref to hand out for one element. */
export function showRef(element: Element): string {
  const entry = entryOf(element);
  if (entry && !shown.has(element)) noteShown([entry]);
  return `ref=${refOf(element)}`;
}

export const wasShown = (element: Element): boolean => shown.has(element);

/** Whether the element's row still has the texts that it was shown with. */
function isInSameRow(element: Element): boolean {
  const { row, rowLabels = [] } = shown.get(element) ?? {};
  const texts = row && rowLabels.length ? rowTexts(row) : [];
  return rowLabels.every((label) => texts.includes(label));
}

/** What the row now says, where that is no longer the row that the element was shown in. */
export function newRowOf(element: Element): string | undefined {
  const row = shown.get(element)?.row;
  return row && !isInSameRow(element) ? quote(rowTexts(row).join(' '), 100) : undefined;
}

/** Refuses a ref that has come to mean something else. */
export function demandAsShown(element: Element): void {
  const was = shown.get(element);
  const now = was && entryOf(element);
  if (!was || !now) return;
  const tell = ({ role, name }: Shown | Entry): string => role + (name && ` ${quote(name, 100)}`);
  const stale = (how: string): Error => refuse(`ref=${refOf(element)} is stale: it was ${how}. Take a new snapshot`);
  // A zone is named by what it holds, which is what drops change.
  if (HOLDS.test(was.role)) return;
  if (was.role !== now.role || was.name !== now.name) throw stale(`${tell(was)}, and is now ${tell(now)}`);
  const row = newRowOf(element);
  if (row) throw stale(`${tell(was)} beside ${quote(was.rowLabels.join(' '), 100)}, and is now in the row ${row}`);
}
