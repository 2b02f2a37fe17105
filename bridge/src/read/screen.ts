import { boxOf, viewOf } from './dom.js';

/** A machine may have a touch screen beside its mouse. */
export const isTouchScreen = (): boolean => matchMedia('(pointer: coarse)').matches;

/** A box of one frame, as a box of the top document. */
export function inTopDocument(box: DOMRect, view: Window): DOMRect {
  const frame = view.frameElement as HTMLElement | null;
  if (!frame) return box;
  const { left, top, width, height } = boxOf(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const [across, down] = [width / frame.offsetWidth, height / frame.offsetHeight];
  const x = left + (box.x + frame.clientLeft + parseFloat(paddingLeft)) * across;
  const y = top + (box.y + frame.clientTop + parseFloat(paddingTop)) * down;
  return inTopDocument(new DOMRect(x, y, box.width * across, box.height * down), viewOf(frame));
}
