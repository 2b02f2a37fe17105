// What is meant to lie over the page for a while, and so covers nothing by mistake.

import { isControl } from '../read/controls.js';
import { matches } from '../read/dom.js';
import { areaOf, commonOf, windowBox } from './boxes.js';
import { type Drawn, isTransparent, type Survey } from './survey.js';

const POP_UP = 'dialog,[popover],[role=dialog],[role=alertdialog],[role=menu],[role=listbox]';
const NOTICE = '[role=tooltip],[role=alert],[role=status],[role=progressbar],[aria-live],[aria-busy=true]';

/** Many pop-ups have no role, but all are placed and cast a shadow. */
const isRaised = ({ element, style }: Drawn): boolean =>
  style.position === 'absolute' && style.boxShadow !== 'none' && !isControl(element);

export function layerOf(drawn: Drawn): Drawn | undefined {
  let layer: Drawn | undefined = drawn;
  while (layer && !matches(layer.element, `${POP_UP},${NOTICE}`) && !isRaised(layer)) layer = layer.parent;
  return layer;
}

const isPainted = ({ isSeen, style, children }: Drawn): boolean =>
  isSeen && (!isTransparent(style.backgroundColor) || style.backdropFilter !== 'none' || children.some(isPainted));

const fills = ({ box }: Drawn, outer: DOMRect, share: number): boolean =>
  areaOf(commonOf(box, outer)) > areaOf(outer) * share;

/** A shade that one can see through, over all of the box that holds it. */
function isShade(drawn: Drawn): boolean {
  const { style, holder } = drawn;
  const isSheer = Number(style.opacity) < 1 || /^rgba|\//.test(style.backgroundColor);
  return (
    /absolute|fixed/.test(style.position) &&
    isSheer &&
    isPainted(drawn) &&
    fills(drawn, holder?.box ?? windowBox(), 0.9)
  );
}

/** A backdrop, a drawer beside one, or a screen that says "loading". One that nobody can see is a fault. */
export function isCurtain(cover: Drawn, { all }: Survey): boolean {
  const { pinnedBy } = cover;
  if (isShade(cover) || pinnedBy?.parent?.children.some(isShade)) return true;
  if (!pinnedBy || !fills(pinnedBy, windowBox(), 0.5)) return false;
  return (
    isPainted(pinnedBy) ||
    all.some((one) => one.pinnedBy && one.isSeen && one.box.height > 1 && matches(one.element, POP_UP))
  );
}
