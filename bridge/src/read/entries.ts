// Makes the entry for one element, given what is in it.

import { REDACTED } from '../base/mask.js';
import { scrub } from '../privacy/redact.js';
import type { Secrets } from '../privacy/secrets.js';
import { isPlain, nameOf, statesOf, valueOf } from './describe.js';
import { is, rootOf } from './dom.js';
import { generatedTextOf } from './generated-text.js';
import { CELL, type Entry, hasControl, isEntry, type Item } from './items.js';
import { squeeze, visibleText } from './tree.js';
import { internalsOf } from './wiring.js';

export const NAMED_BY_CONTENT = /^(button|link|heading|checkbox|radio|switch|tab|option|menuitem\w*|treeitem|tooltip)$/;
/** Roles of our own, for what has none. They are named by their text, where that is all they hold. */
export const OUR_ROLE = /^(clickable|draggable|droppable|area)$/;

/** What an item adds to the name of what holds it. */
function nameFrom(item: Item): string {
  if (!isEntry(item)) return item.isDecor ? '' : item.text;
  const isApart = item.isControl ? !OUR_ROLE.test(item.role) : item.role === 'group' && hasControl(item);
  return isApart ? '' : item.name || item.children.map(nameFrom).join(' ');
}

const optionsOf = (select: HTMLSelectElement): Entry[] =>
  [...select.options]
    .filter(({ hidden }) => !hidden)
    .map((element) => ({
      element,
      role: 'option',
      name: element.label,
      marks: statesOf(element, ''),
      isControl: false,
      children: [],
    }));

/** The maker is for one reading of the page. `subject` is the element whose name and state are shown for `element`. */
export function entryMaker(
  isPassword?: Secrets['isPassword'],
): (element: Element, subject: Element, role: string, isControl: boolean, children: Item[]) => Entry {
  const labelsByRoot = new Map<Node, Map<Element | null, string>>();

  /** One search of each root for labels, in place of one for each control. */
  function labelsOf(element: Element): string | undefined {
    if (is(element, 'form') || !('labels' in element || internalsOf(element))) return undefined;
    const root = rootOf(element);
    let labels = labelsByRoot.get(root);
    if (!labels) {
      labelsByRoot.set(root, (labels = new Map<Element | null, string>()));
      // A document keeps this list until it changes.
      for (const label of (root as Partial<Document>).getElementsByTagName?.('label') ??
        root.querySelectorAll('label')) {
        const text = squeeze(`${labels.get(label.control) ?? ''} ${visibleText(label)}`);
        labels.set(label.control, text || squeeze(generatedTextOf(label, '::before')));
      }
    }
    return labels.get(element);
  }

  return (element, subject, role, isControl, children) => {
    if (!isControl && isPlain(subject, role)) return { element, role, name: '', marks: [], isControl, children };
    // A control may hold others, such as a tab's button to close it. It is named by the rest.
    const isNamed = NAMED_BY_CONTENT.test(role) && (isControl || !children.some(hasControl));
    const isHeader = isControl && role === 'columnheader';
    const isPlainText = (OUR_ROLE.test(role) || (isControl && CELL.test(role))) && !children.some(isEntry);
    const content = isNamed || isHeader || isPlainText ? squeeze(children.map(nameFrom).join(' ')) : undefined;
    const name = nameOf(subject, rootOf(element), labelsOf(subject), content);
    const marks = statesOf(subject, role);
    let value = valueOf(subject);
    if (value && isPassword?.(subject)) value = REDACTED;
    if (role === 'link' && subject.hasAttribute('href')) value = scrub(subject.getAttribute('href') ?? '', 200);
    if (is(element, 'iframe') && !element.contentDocument) marks.push('cross-origin');
    if (is(element, 'select')) {
      children = optionsOf(element);
      value = [...element.selectedOptions].map(({ label }) => label).join(', ');
    }
    const addsToName = (child: Item): boolean =>
      isEntry(child)
        ? name !== content || hasControl(child)
        : child.isDecor
          ? !name.includes(child.text)
          : name !== content && child.text !== name;
    return { element, role, name, marks, isControl, value, children: children.filter(addsToName) };
  };
}
