// What an element is called in a sentence of ours, so that it can be found in a snapshot.

import { quote } from '../base/mask.js';
import { describeElement } from '../base/util.js';
import { isControl } from './controls.js';
import { attributeOf, tagOf } from './dom.js';
import { entryOf } from './outline.js';
import { roleOf } from './roles.js';
import { showRef } from './shown.js';
import { closest, lineage, squeeze, visibleText } from './tree.js';

/** A larger element is a region, whose text names nothing. */
const MOST_INSIDE = 30;
const LONGEST_NAME = 60;
const LAYER = 'dialog,[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[role=tooltip],[role=alert]';

const isSmall = (element: Element): boolean => !Element.prototype.getElementsByTagName.call(element, '*')[MOST_INSIDE];

/** `button "Save" [ref=e4]`. What has no role goes by its tag, and what has no name by its id or its classes. */
export function labelOf(element: Element): string {
  if (element === document.documentElement || element === document.body) return tagOf(element);
  const entry = isSmall(element) ? entryOf(element) : undefined;
  const name =
    entry?.name || squeeze(attributeOf(element, 'aria-label') ?? (isSmall(element) ? visibleText(element) : ''));
  const role = entry?.role ?? (tagOf(element) === 'form' ? undefined : roleOf(element));
  const heading = name ? `${role ?? tagOf(element)} ${quote(name, LONGEST_NAME)}` : describeElement(element);
  return `${heading} [${showRef(element)}]`;
}

/** The same for what the pointer meets, which is mostly an inner part of a control, a dialog or a list. */
export function labelAround(part: Element): string {
  const control = lineage(part).find(isControl);
  const layer = closest(control ?? part, LAYER);
  if (!control && layer) return labelOf(layer);
  return labelOf(control ?? part) + (layer && layer !== control ? ` in ${labelOf(layer)}` : '');
}
