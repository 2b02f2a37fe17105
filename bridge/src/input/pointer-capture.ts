// `setPointerCapture` does nothing for a script's pointer, so a slider would show a value and never commit it.

import { patch } from '../base/patch.js';
import { isConnected } from '../read/dom.js';
import { POINTER_ID } from './pointer-events.js';

export interface Capture {
  /** Takes effect with the next event. */
  wanted?: Element;
  holder?: Element;
}

/** Keeps the capture for our pointer until `stop`. */
export function emulateCapture(view: typeof window, stop: AbortSignal): Capture {
  const capture: Capture = {};
  const methods = {
    setPointerCapture: (element: Element) => void (capture.wanted = element),
    releasePointerCapture: (element: Element) => void (capture.wanted === element && delete capture.wanted),
    hasPointerCapture: (element: Element) => capture.wanted === element && isConnected(element),
  };
  for (const [name, method] of Object.entries(methods)) {
    patch(view.Element.prototype, name as keyof typeof methods, stop, (proceed, [id], self) =>
      id === POINTER_ID ? method(self as Element) : proceed(),
    );
  }
  return capture;
}
