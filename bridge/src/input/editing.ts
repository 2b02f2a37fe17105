// Changes text at the caret, with the events of a real edit.

import { whileConnected } from '../page/connection-state.js';
import { type EditContext, editContextOf, isField } from '../read/controls.js';
import { viewOf } from '../read/dom.js';
import { extendSelection, revealCaret, selectedText, selectionOf, type Unit } from './caret.js';

/** For each kind of edit, the browser's command for it, and what it takes away where nothing is selected. */
const EDITS = {
  insertText: ['insertText'],
  insertFromPaste: ['insertText'],
  insertParagraph: ['insertParagraph'],
  insertLineBreak: ['insertLineBreak'],
  deleteByCut: ['delete'],
  deleteContentBackward: ['delete', 'backward', 'character'],
  deleteContentForward: ['forwardDelete', 'forward', 'character'],
  deleteWordBackward: ['delete', 'backward', 'word'],
  deleteWordForward: ['forwardDelete', 'forward', 'word'],
  deleteSoftLineBackward: ['delete', 'backward', 'lineboundary'],
  historyUndo: ['undo'],
  historyRedo: ['redo'],
  formatBold: ['bold'],
  formatItalic: ['italic'],
  formatUnderline: ['underline'],
} as const;

export type InputType = keyof typeof EDITS;
type Edit = readonly [command: string, direction?: 'backward' | 'forward', unit?: Unit];

const edited = whileConnected(() => new WeakSet<Element>());

export const wasEdited = (element: Element): boolean => edited().has(element);

/** The range that an edit would replace. A rich editor changes its own model there. */
function targetRangesOf(element: Element, [, direction, unit]: Edit): StaticRange[] {
  const selection = selectionOf(element);
  if (isField(element) || !selection?.anchorNode || !selection.focusNode) return [];
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = selection;
  if (isCollapsed && unit) selection.modify('extend', direction, unit);
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  if (isCollapsed && unit) selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
  return [new StaticRange({ startContainer, startOffset, endContainer, endOffset })];
}

function editInContext(element: Element, context: EditContext, [command, direction]: Edit, text = ''): void {
  if (command !== 'insertText' && !/delete/i.test(command)) return;
  let [start, end] = [context.selectionStart, context.selectionEnd].sort((a, b) => a - b) as [number, number];
  if (start === end && direction === 'backward') start = Math.max(0, start - 1);
  else if (start === end && direction) end = Math.min(context.text.length, end + 1);
  const caret = start + text.length;
  context.updateText(start, end, text);
  context.updateSelection(caret, caret);
  const { TextUpdateEvent } = viewOf(element) as unknown as {
    TextUpdateEvent: new (type: string, init: object) => Event;
  };
  const update = { text, updateRangeStart: start, updateRangeEnd: end, selectionStart: caret, selectionEnd: caret };
  context.dispatchEvent(new TextUpdateEvent('textupdate', update));
}

/** Returns false if the app takes the edit over. */
export function announceEdit(element: Element, inputType: InputType, data?: string): boolean {
  const targetRanges = targetRangesOf(element, EDITS[inputType]);
  const init = { inputType, data, targetRanges, bubbles: true, cancelable: true, composed: true };
  return element.dispatchEvent(new (viewOf(element).InputEvent)('beforeinput', init));
}

/**
 * `execCommand` is the one way to an edit that counts as a person's: the browser sends `input` and keeps the undo
 * history. It does not send `beforeinput`, on which rich editors act.
 */
export function edit(element: Element, inputType: InputType, data?: string): void {
  // With something selected, a key for a word takes only that.
  if (inputType.startsWith('deleteWord') && selectedText(element)) {
    return edit(element, inputType.replace('Word', 'Content') as InputType);
  }
  const view = viewOf(element);
  const how: Edit = EDITS[inputType];
  const [command, direction, unit] = how;
  if (!announceEdit(element, inputType, data)) return;
  const context = editContextOf(element);
  if (context) return editInContext(element, context, how, data);
  edited().add(element);
  if (direction && unit && unit !== 'character') extendSelection(element, direction, unit);
  // The command knows only its own name, and not that it stands for a word or a paste.
  const rename = (event: Event): void => void Object.defineProperty(event, 'inputType', { value: inputType });
  view.addEventListener('input', rename, { capture: true, once: true });
  element.ownerDocument.execCommand(command, false, data);
  view.removeEventListener('input', rename, true);
  revealCaret(element);
}
