// What the browser does for a real mouse button that the app has not prevented.

import { isEditable, isField, isRichText, setNativeValue } from '../read/controls.js';
import { boxOf, is, viewOf } from '../read/dom.js';
import { closest } from '../read/tree.js';
import { caretAt, selectBetween, selectedText } from './caret.js';
import { FOCUSABLE, moveFocus } from './focus.js';
import type { Spot } from './reach.js';
import { boundsOf } from './stepping.js';

/** What a held button goes on doing. */
export interface Held {
  captures?: boolean;
  move?(spot: Spot): void;
  release?(): void;
}

const THUMB = 16;

function slide(range: HTMLInputElement, spot: Spot): Held {
  const { Event } = viewOf(range);
  const first = range.value;
  function move({ x, y }: Spot): void {
    const { left, top, width, height } = boxOf(range);
    const along = height > width ? (y - top - THUMB / 2) / (height - THUMB) : (x - left - THUMB / 2) / (width - THUMB);
    const [least, most] = boundsOf(range);
    const before = range.value;
    setNativeValue(
      range,
      String(least + (most - least) * (getComputedStyle(range).direction === 'rtl' ? 1 - along : along)),
    );
    if (range.value !== before) range.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  }
  move(spot);
  return {
    captures: true,
    move,
    release: () => void (range.value !== first && range.dispatchEvent(new Event('change', { bubbles: true }))),
  };
}

function selectText({ element, x, y }: Spot, clicks: number): Held {
  const isSelectable =
    isField(element) ||
    isRichText(element) ||
    (getComputedStyle(element).userSelect !== 'none' &&
      !closest(element, 'button,input,select,a[href],canvas,[draggable=true]'));
  const from = isSelectable ? caretAt(element, x, y) : undefined;
  if (!from) return {};
  selectBetween(element, from, from, clicks);
  return {
    move(to) {
      const caret = caretAt(element, to.x, to.y);
      if (caret) selectBetween(element, from, caret, 1);
    },
  };
}

export function onMouseDown(spot: Spot, isMain: boolean, clicks: number): Held {
  const { element } = spot;
  const sliding = isMain && is(element, 'input') && element.type === 'range' ? slide(element, spot) : undefined;
  const taker = closest(element, `${FOCUSABLE},dialog[open]`);
  // A mouse brings a focus ring only to what takes text.
  moveFocus(taker, { focusVisible: !!taker && isEditable(taker) });
  return sliding ?? (isMain || !selectedText(element) ? selectText(spot, clicks) : {});
}
