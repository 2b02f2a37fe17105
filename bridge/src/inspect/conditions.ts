// Whether a rule under `@container` or `@scope` reaches an element. No API of the browser answers either.

import { rootOf, viewOf } from '../read/dom.js';

/** A property that is not inherited, has no transition, and that next to no page sets. */
const PROBE = { property: 'counter-set', value: 'wu-mcp-probe' };

/** Has the browser judge the queries, by a rule under them that stands for less than a frame. */
export function containersHold(element: Element, headings: string[]): boolean {
  const rule = `${CSS.escape(element.localName)} { ${PROBE.property}: ${PROBE.value} !important }`;
  const sheet = new (viewOf(element).CSSStyleSheet)();
  sheet.replaceSync(headings.reduceRight((inner, heading) => `${heading} { ${inner} }`, rule));
  const sheets = rootOf(element).adoptedStyleSheets;
  sheets.push(sheet);
  try {
    return getComputedStyle(element).getPropertyValue(PROBE.property).includes(PROBE.value);
  } finally {
    sheets.pop();
  }
}

/** `selector` names `root` as `:scope`. */
export function matchesFrom(root: Element, selector: string, element: Element): boolean {
  try {
    const { prototype } = Element;
    return root === element
      ? prototype.matches.call(root, selector)
      : [...prototype.querySelectorAll.call(root, selector)].includes(element);
  } catch {
    return false;
  }
}

/** The element and its ancestors in its own tree, the nearest first. */
export function ancestryOf(element: Element): Element[] {
  const line = [];
  for (let one: Element | null = element; one; one = one.parentElement) line.push(one);
  return line;
}

/** The roots of the scopes that hold the element, the nearest first. `limit` names each root as `:scope`. */
export function scopeRootsOf(element: Element, isRoot: (one: Element) => boolean, limit?: string): Element[] {
  const line = ancestryOf(element);
  return line.filter(
    (root, index) => isRoot(root) && !(limit && line.slice(0, index + 1).some((one) => matchesFrom(root, limit, one))),
  );
}
