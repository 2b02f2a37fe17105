// A code editor takes keys in an element that shows nothing, and draws its lines in another.

import { editContextOf } from './controls.js';
import { boxOf, is } from './dom.js';
import { isVisible } from './tree.js';

const MOST_SEARCHED = 3000;

export function takesKeysOnly(element: Element): boolean {
  if (!is(element, 'textarea')) return !!editContextOf(element);
  const { opacity, position } = getComputedStyle(element);
  return element.hasAttribute('aria-roledescription') || (position === 'absolute' && opacity === '0');
}

/** Its children are lines, one under the other, and have no lines of their own. */
function isSheet(element: Element): boolean {
  const { firstElementChild: line } = element;
  const holdsLines = line?.localName === 'div' && line.firstElementChild?.localName !== 'div';
  return holdsLines && getComputedStyle(element).cursor === 'text' && isVisible(element);
}

/** The lines in view, which may be in any order in the DOM. Gives nothing for any other element. */
export function drawnTextOf(element: Element): string | undefined {
  if (!takesKeysOnly(element)) return undefined;
  const sheets = [...(element.parentElement?.querySelectorAll('div') ?? [])].slice(0, MOST_SEARCHED).filter(isSheet);
  const [sheet] = sheets.sort((a, b) => b.textContent.length - a.textContent.length);
  const context = editContextOf(element);
  if (!sheet) return context && ((element as HTMLElement).innerText || context.text);
  const lines = [...sheet.children].sort((a, b) => boxOf(a).top - boxOf(b).top);
  return lines.map((line) => line.textContent.replaceAll('\u00a0', ' ')).join('\n');
}
