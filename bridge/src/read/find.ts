import { clip, quote } from '../base/mask.js';
import { refuse } from '../base/util.js';
import { inFrontOfModals } from './controls.js';
import { matches } from './dom.js';
import { findByRole } from './find-by-role.js';
import { isPageLarge } from './near.js';
import { NotYet } from './not-yet.js';
import { isPointedSelector, pointedElements, pointing } from './pointed.js';
import { elementOf, parseRef } from './refs.js';
import { parseRoleSelector } from './role-selector.js';
import { split } from './split-css.js';
import { allRoots, isVisible, lineage, nearRoots } from './tree.js';

/** Best first. */
export type Candidates = [Element, ...Element[]];

/** Matches `#cart button` where the button is in the shadow root, or the frame, of `#cart`. */
function queryAcross(roots: ParentNode[], selector: string): Element[] {
  return split(selector, /^,$/).flatMap((alternative) => {
    const [last, ...outer] = split(alternative, /^\s$/).reverse();
    if (!last || !outer.length) return [];
    const candidates = roots.flatMap((root) => [...root.querySelectorAll(last)]);
    return candidates.filter((candidate) => {
      const unmatched = [...outer];
      for (const ancestor of lineage(candidate).slice(1))
        if (unmatched[0] && matches(ancestor, unmatched[0])) unmatched.shift();
      return !unmatched.length;
    });
  });
}

/** Every element that a CSS selector, a role or a ref names. A stale ref names none. */
export function query(selector: string, roots?: ParentNode[]): Element[] {
  const ref = parseRef(selector);
  if (ref) return [elementOf(ref)].filter((element) => element !== undefined);
  if (isPointedSelector(selector)) return pointedElements(query);
  const role = parseRoleSelector(selector);
  if (role) return findByRole(role, selector);
  if (!roots) {
    const near = isPageLarge() ? query(selector, nearRoots()) : [];
    return near.length ? near : query(selector, allRoots());
  }
  try {
    const direct = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    return direct.length ? direct : queryAcross(roots, selector);
  } catch {
    throw refuse(
      `${quote(selector, 200)} is neither a CSS selector nor a ref such as ref=e12, nor as role=button[name="Save"]`,
    );
  }
}

export function missing(selector: string): Error {
  const ref = parseRef(selector);
  if (ref) return refuse(`ref=${ref} is stale: it is no longer in the page. Take a new snapshot`);
  if (isPointedSelector(selector)) {
    const cause = pointing().current ? 'What the person pointed at is gone' : 'The person has pointed at nothing';
    return refuse(`${cause}. Ask them to Alt+Shift+click it, which needs the permission watchPerson`);
  }
  return new NotYet(`Element not found: ${clip(selector, 1000)}`);
}

/** The elements that a selector names and a person could get at. Failing that the visible ones, or else the hidden. */
export function findAll(selector: string): Candidates {
  const all = query(selector);
  const visible = all.filter(isVisible);
  const inFront = visible.length > 1 ? inFrontOfModals(visible) : visible;
  const [first, ...others] = [inFront, visible].find(({ length }) => length) ?? all;
  if (!first) throw missing(selector);
  return [first, ...others];
}

export const find = (selector: string): Element => findAll(selector)[0];
