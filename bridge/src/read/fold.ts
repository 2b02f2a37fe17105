// The line that stands for a long list's far rows, in a snapshot that could not be sent whole.

import { builtIn } from '../base/util.js';
import { parentNodeOf, rootOf, tagOf } from './dom.js';
import type { Entry } from './items.js';

const placeOf = (row: Element): number => [...builtIn(parentNodeOf(row) as Element, 'children')].indexOf(row) + 1;

export function selectorOf(element: Element): string {
  const parent = builtIn(element, 'parentElement');
  if (!parent || element === document.body) return tagOf(element);
  return `${selectorOf(parent)} > :nth-child(${placeOf(element)})`;
}

export function foldBetween(before: Element, after: Element): Entry | undefined {
  const list = builtIn(after, 'parentElement');
  if (!list || parentNodeOf(before) !== list || builtIn(before, 'nextElementSibling') === after) return undefined;
  // A slot shows only some of its host's children.
  if (builtIn(after, 'assignedSlot')) return undefined;
  const [from, to] = [placeOf(before) + 1, placeOf(after) - 1];
  const way =
    rootOf(list) === document
      ? `Row N is the selector ${selectorOf(list)} > :nth-child(N). wu_scroll to one`
      : 'wu_scroll';
  const name = `Rows ${from} to ${to} of ${builtIn(list, 'childElementCount')} are not in view. ${way}, then take a snapshot`;
  return { element: list, role: 'folded', name, marks: [], isControl: false, children: [] };
}
