// Which of the elements that fit an act a person could use. Each throws `NotYet` where waiting may help.

import { ownBrowser } from '../base/own-browser.js';
import { describeElement, refuse } from '../base/util.js';
import { demandUsable } from '../read/controls.js';
import { is, matches } from '../read/dom.js';
import type { Candidates } from '../read/find.js';
import { NotYet } from '../read/not-yet.js';
import { closest, focused, isVisible, lineage } from '../read/tree.js';
import { facesOf, isUndrawn, MOST_WRAPPERS } from './faces.js';
import { covered, type Offset, probeScrolling, reach } from './reach.js';

const MOST_TRIED = 20;
const POPUP = 'label,[role=listbox],[role=menu],[role=tooltip],[role=grid],[popover]';

function firstInReach(candidates: Candidates, demand: (element: Element) => void, offset?: Offset): Element {
  let refusal: unknown;
  for (const candidate of candidates.slice(0, MOST_TRIED)) {
    try {
      demand(candidate);
    } catch (error) {
      // Moving on from a disabled Delete to the next row's would delete the wrong thing.
      throw refusal ?? error;
    }
    const refusals: unknown[] = [];
    for (const element of facesOf(candidate)) {
      try {
        reach(element, offset);
        return element;
      } catch (error) {
        refusals.push(error);
      }
    }
    // That a concealed input has no size is no news, if what is drawn for it is covered.
    refusal ??= (isUndrawn(candidate) && refusals[1]) || refusals[0];
  }
  throw refusal;
}

export const toPress = (candidates: Candidates, offset?: Offset): Element =>
  firstInReach(candidates, demandUsable, offset);

/** Also refuses what only a real person can operate, rather than click it to no effect. */
export const toClick = (candidates: Candidates, offset?: Offset): Element =>
  firstInReach(
    candidates,
    (element) => {
      const control = is(element, 'label') ? (element.control ?? element) : element;
      if (is(element, 'option')) throw refuse('An option cannot be clicked: use wu_select_option on its select');
      if (is(control, 'input') && control.type === 'file')
        throw refuse(
          `${ownBrowser() ? 'A file chooser needs a person' : 'A browser opens its file chooser only for a real click'}. Use wu_upload`,
        );
      demandUsable(element);
    },
    offset,
  );

export function toSee([first]: Candidates): Element {
  if (!isVisible(first)) throw new NotYet(`${describeElement(first)} is hidden`);
  return first;
}

/** A disabled control may still have a tooltip. */
export const toPointAt = ([first]: Candidates, offset?: Offset): Element =>
  firstInReach([first], (element) => toSee([element]), offset);

/** The keyboard gets past a field's own label or placeholder and a neighbour's open list, but not past a veil. */
export function toKeyInto(element: Element, isAgent: boolean): Element {
  demandUsable(element);
  if (!isAgent || lineage(focused()).includes(element)) return element;
  const found = probeScrolling(element);
  const cover = 'element' in found ? undefined : found.cover;
  if (!cover || lineage(element).includes(cover) || closest(cover, POPUP)) return element;
  const isOwnFace =
    isUndrawn(element) &&
    lineage(element)
      .slice(1, 1 + MOST_WRAPPERS)
      .some((one) => lineage(cover).includes(one) && !matches(one, 'body,html'));
  if (isOwnFace && getComputedStyle(cover).position !== 'fixed') return element;
  throw covered(element, cover);
}
