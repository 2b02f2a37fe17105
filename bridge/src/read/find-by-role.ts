import { quote } from '../base/mask.js';
import { refuse } from '../base/util.js';
import { inFrontOfModals } from './controls.js';
import { entriesIn } from './items.js';
import { labelOf } from './label.js';
import { outline } from './outline.js';
import type { RoleSelector } from './role-selector.js';
import { isInSight } from './sight.js';
import { wholePage } from './tree.js';

const MOST_LISTED = 8;

/** The one element that a snapshot shows so, if there is one. What a person cannot get at counts only for want of it. */
export function findByRole(wanted: RoleSelector, selector: string): Element[] {
  const all = entriesIn(outline(wholePage()))
    .filter((entry) => wanted.fits(entry))
    .map(({ element }) => element);
  const inSight = all.filter(isInSight);
  const found = [inFrontOfModals(inSight), inSight].find(({ length }) => length) ?? all;
  if (wanted.place !== undefined) return [found.at(wanted.place)].filter((element) => element !== undefined);
  if (found.length < 2) return found;
  const listed = found.slice(0, MOST_LISTED).map(labelOf).join(', ');
  throw refuse(
    `${quote(selector, 200)} fits ${found.length} elements. Choose one by its ref, or add >> nth=0: ${listed}`,
  );
}
