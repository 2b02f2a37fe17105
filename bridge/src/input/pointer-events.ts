// The events of a mouse, with the fields that a real one gives them.

import { dispatch, viewOf } from '../read/dom.js';
import type { Spot } from './reach.js';

export const POINTER_ID = 1;

const KINDS = [
  [/^(pointer|click|auxclick|contextmenu)|capture$/, 'PointerEvent'],
  [/^(drag|drop)/, 'DragEvent'],
  [/^wheel/, 'WheelEvent'],
] as const;

export type PointerInit = PointerEventInit & WheelEventInit & DragEventInit;

/** Returns false if the app prevented the default. */
export function fire(type: string, { element, x, y }: Spot, init: PointerInit = {}): boolean {
  const view = viewOf(element);
  const spreads = !/^(mouse|pointer)(enter|leave)/.test(type);
  const cancelable = spreads && !/capture$|^pointercancel|^drag(leave|end)/.test(type);
  const Kind = view[KINDS.find(([types]) => types.test(type))?.[1] ?? 'MouseEvent'];
  // Only pointer events have fractions of a pixel.
  const [clientX, clientY] = type.includes('pointer') ? [x, y] : [Math.floor(x), Math.floor(y)];
  const place = { view, clientX, clientY, screenX: clientX + view.screenX, screenY: clientY + view.screenY };
  const pointer = { pointerId: POINTER_ID, pointerType: 'mouse', isPrimary: true, pressure: init.buttons ? 0.5 : 0 };
  return dispatch(
    element,
    new Kind(type, { bubbles: spreads, cancelable, composed: spreads, ...place, ...pointer, ...init }),
  );
}
