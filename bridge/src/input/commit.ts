// A field's `change` event. The browser waits for the field to lose the focus, and in a background window may send none.

import { whileConnected } from '../page/connection-state.js';
import { isField, type TextField } from '../read/controls.js';
import { matches, viewOf } from '../read/dom.js';
import { nextFrame } from '../watch/clock.js';

/** With the value that was typed. */
const uncommitted = whileConnected(() => new WeakMap<Element, string>());

function sendChange(field: TextField): void {
  const { value } = field;
  field.dispatchEvent(new (viewOf(field).Event)('change', { bubbles: true }));
  const dropRepeat = (event: Event): void => {
    if (event.isTrusted && field.value === value) event.stopImmediatePropagation();
  };
  field.addEventListener('change', dropRepeat, { capture: true, once: true });
}

/** Sends it now, unless the field has a list open: its text is then a search, which the event may end. */
export async function commit(field: TextField): Promise<void> {
  if (matches(field, '[role=combobox]:not([aria-expanded=true])')) await nextFrame();
  if (matches(field, '[role=combobox][aria-expanded=true]')) return void uncommitted().set(field, field.value);
  uncommitted().delete(field);
  sendChange(field);
}

/** For an element that has lost the focus. `isHeard` if the browser has sent the event itself. */
export function commitOnLeaving(element: Element, isHeard: boolean): void {
  const typed = uncommitted().get(element);
  uncommitted().delete(element);
  if (!isHeard && isField(element) && element.value === typed) sendChange(element);
}
