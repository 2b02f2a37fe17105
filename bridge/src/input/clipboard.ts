// Copying and pasting through a clipboard of our own. The system's holds the person's things, and is never touched.

import { refuse } from '../base/util.js';
import { isEditable } from '../read/controls.js';
import { dispatch, matches, viewOf } from '../read/dom.js';
import { selectedText } from './caret.js';
import { edit, type InputType } from './editing.js';

/** By format. */
export type Content = Map<string, string>;

/** Returns false if the app took the event over. */
function fireClipboard(type: 'copy' | 'cut' | 'paste', element: Element, data: DataTransfer): boolean {
  const event = new (viewOf(element).ClipboardEvent)(type, { bubbles: true, cancelable: true, composed: true });
  // Firefox ignores the constructor's own option.
  return dispatch(element, Object.defineProperty(event, 'clipboardData', { value: data }));
}

/** Gives what was copied, if anything was. */
export function copy(element: Element, type: 'copy' | 'cut'): Content | undefined {
  if (matches(element, 'input[type=password i]')) throw refuse('A browser does not copy from a password field');
  const data = new (viewOf(element).DataTransfer)();
  const text = selectedText(element);
  const isLeftToUs = fireClipboard(type, element, data);
  if (!isLeftToUs) return new Map(data.types.map((format) => [format, data.getData(format)]));
  if (text && type === 'cut' && isEditable(element)) edit(element, 'deleteByCut');
  return text ? new Map([['text/plain', text]]) : undefined;
}

export function paste(element: Element, content?: Content, inputType: InputType = 'insertFromPaste'): void {
  if (!content)
    throw refuse(
      "Nothing has been copied by a key of the agent's, and the system's clipboard is not read. Use wu_type",
    );
  const data = new (viewOf(element).DataTransfer)();
  for (const [format, text] of content) data.setData(format, text);
  const text = content.get('text/plain');
  if (fireClipboard('paste', element, data) && text && isEditable(element)) edit(element, inputType, text);
}
