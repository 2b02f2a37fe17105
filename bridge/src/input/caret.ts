// The caret and the selection, in fields and in the document.

import { isField, setNativeValue, type TextField } from '../read/controls.js';
import { documentOf, is, rootOf } from '../read/dom.js';
import { isGecko } from './engine.js';

export type Unit = 'character' | 'word' | 'line' | 'lineboundary' | 'paragraphboundary' | 'documentboundary';
type Direction = 'backward' | 'forward';

/** In Firefox, punctuation belongs to the word before it. */
const WORD = String.raw`[\p{L}\p{N}_]*[^\s\p{L}\p{N}_]*`;
const NEARBY = 200;

/** Chromium keeps a shadow root's selection apart. */
export const selectionOf = (element: Element): Selection | null =>
  (rootOf(element) as Partial<Document>).getSelection?.() ?? documentOf(element).getSelection();

/** Email and number fields have no selection API. */
const hasOffsets = (element: Element): element is TextField & { selectionStart: number; selectionEnd: number } =>
  isField(element) && element.selectionStart !== null;

export function selectAll(element: Element): void {
  if (isField(element)) element.select();
  else selectionOf(element)?.selectAllChildren(element);
}

export function moveCaretToEnd(element: Element): void {
  if (hasOffsets(element)) {
    element.setSelectionRange(element.value.length, element.value.length);
  } else if (isField(element)) {
    // A new value puts the caret at its end.
    const { value } = element;
    setNativeValue(element, '');
    setNativeValue(element, value);
  } else {
    // Inside the last paragraph, not after it.
    let last: Node = element;
    while (
      last.lastChild &&
      last.lastChild.nodeName !== 'BR' &&
      (last.lastChild as HTMLElement).isContentEditable !== false
    ) {
      if (last.lastChild.nodeType !== Node.TEXT_NODE && !last.lastChild.hasChildNodes()) break;
      last = last.lastChild;
    }
    selectionOf(element)?.collapse(
      last,
      last.nodeType === Node.TEXT_NODE ? (last as Text).length : last.childNodes.length,
    );
  }
}

/** Whether text follows the caret in a rich editor. */
export function isCaretBeforeText(editor: Element): boolean {
  const selection = selectionOf(editor);
  if (!selection?.focusNode || !editor.contains(selection.focusNode)) return true;
  const rest = documentOf(editor).createRange();
  rest.selectNodeContents(editor);
  rest.setStart(selection.focusNode, selection.focusOffset);
  return !selection.isCollapsed || /[^\s\u200b\ufeff]/.test(rest.toString());
}

/** The offset one `unit` away. Lines are those of the value, since a script cannot see where a field wraps them. */
function offsetFrom(value: string, from: number, direction: Direction, unit: Unit): number {
  const forwards = direction === 'forward';
  const lineStart = (at: number): number => at && value.lastIndexOf('\n', at - 1) + 1;
  const lineEnd = (at: number): number => `${value}\n`.indexOf('\n', Math.min(at, value.length));
  const column = from - lineStart(from);
  switch (unit) {
    case 'character': {
      const neighbour = new Intl.Segmenter().segment(value).containing(forwards ? from : from - 1);
      return neighbour ? neighbour.index + (forwards ? neighbour.segment.length : 0) : from;
    }
    case 'word': {
      const near = forwards ? value.slice(from, from + NEARBY) : value.slice(Math.max(0, from - NEARBY), from);
      const { length } = new RegExp(forwards ? `^\\s*${WORD}` : `${WORD}\\s*$`, 'u').exec(near)?.[0] ?? '';
      return from + (forwards ? length : -length);
    }
    case 'line':
      if (forwards) return Math.min(lineEnd(from) + 1 + column, lineEnd(lineEnd(from) + 1));
      return lineStart(from) && Math.min(lineStart(lineStart(from) - 1) + column, lineStart(from) - 1);
    case 'documentboundary':
      return forwards ? value.length : 0;
    default:
      return forwards ? lineEnd(from) : lineStart(from);
  }
}

export function moveCaret(element: Element, direction: Direction, unit: Unit, extend: boolean): void {
  const selection = selectionOf(element);
  // Only the browser knows its words and where it wraps a line, and only Chromium moves a field's caret for us.
  if (!hasOffsets(element) || (!isGecko && /^(word|line)/.test(unit))) {
    // Firefox lacks the two larger units.
    if (unit !== 'documentboundary' || isField(element))
      selection?.modify(extend ? 'extend' : 'move', direction, /^(para|doc)/.test(unit) ? 'lineboundary' : unit);
    else if (extend) selection?.extend(element, direction === 'forward' ? element.childNodes.length : 0);
    else if (direction === 'forward') moveCaretToEnd(element);
    else selection?.collapse(element, 0);
    return revealCaret(element);
  }
  const { value, selectionStart: start, selectionEnd: end } = element;
  const isBackward = extend || unit === 'word' ? element.selectionDirection === 'backward' : direction === 'backward';
  const [anchor, from] = isBackward ? [end, start] : [start, end];
  const collapses = !extend && start !== end && unit === 'character';
  const to = collapses ? from : offsetFrom(value, from, direction, unit);
  const fixed = extend ? anchor : to;
  element.setSelectionRange(Math.min(fixed, to), Math.max(fixed, to), to < fixed ? 'backward' : 'forward');
  revealCaret(element);
}

/** Selects as far as `unit`, unless something is selected already. */
export function extendSelection(element: Element, direction: Direction, unit: Unit): void {
  const isCollapsed = hasOffsets(element)
    ? element.selectionStart === element.selectionEnd
    : !selectionOf(element)?.toString();
  if (isCollapsed) moveCaret(element, direction, unit, true);
}

export const selectedText = (element: Element): string =>
  hasOffsets(element)
    ? element.value.slice(element.selectionStart, element.selectionEnd)
    : (selectionOf(element)?.toString() ?? '');

/** The browser scrolls to the caret only for real keys. */
export function revealCaret(element: Element): void {
  if (!isField(element)) {
    const node = selectionOf(element)?.focusNode;
    const holder = node?.nodeType === Node.TEXT_NODE ? node.parentElement : (node as Element | null);
    if (holder !== element && element.contains(holder))
      holder?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    return;
  }
  const { value, selectionDirection, selectionStart, selectionEnd } = element;
  const caret = (selectionDirection === 'backward' ? selectionStart : selectionEnd) ?? value.length;
  if (!is(element, 'textarea')) {
    if (caret === 0 || caret === value.length) element.scrollLeft = caret && element.scrollWidth;
    return;
  }
  const { scrollTop, scrollHeight, clientHeight } = element;
  if (scrollHeight <= clientHeight) return;
  const lines = value.split('\n').length;
  const height = scrollHeight / lines;
  const top = (value.slice(0, caret).split('\n').length - 1) * height;
  if (caret === value.length) element.scrollTop = scrollHeight;
  else if (top + height < scrollTop + Math.min(height, clientHeight)) element.scrollTop = top;
  else if (top + Math.min(height, clientHeight) > scrollTop + clientHeight)
    element.scrollTop = top + height - clientHeight;
}

export interface Caret {
  node: Node;
  offset: number;
}

export function caretAt(element: Element, x: number, y: number): Caret | undefined {
  const owner = documentOf(element);
  const root = rootOf(element);
  const position = owner.caretPositionFromPoint?.(x, y, { shadowRoots: root === owner ? [] : [root as ShadowRoot] });
  if (position) return { node: position.offsetNode, offset: position.offset };
  const range = owner.caretRangeFromPoint?.(x, y);
  return range ? { node: range.startContainer, offset: range.startOffset } : undefined;
}

/** Selects as a mouse does: from one place to another, or for two and three clicks the word and the paragraph there. */
export function selectBetween(element: Element, from: Caret, to: Caret, clicks: number): void {
  const around = (text: string): [number, number] => {
    if (clicks === 3)
      return [
        offsetFrom(text, to.offset, 'backward', 'lineboundary'),
        offsetFrom(text, to.offset, 'forward', 'lineboundary'),
      ];
    const word = new Intl.Segmenter(undefined, { granularity: 'word' })
      .segment(text)
      .containing(Math.min(to.offset, text.length - 1));
    return word ? [word.index, word.index + word.segment.length] : [0, 0];
  };
  if (hasOffsets(element)) {
    if (to.node !== element) return;
    const [start, end] = clicks > 1 ? around(element.value) : [from.offset, to.offset];
    return element.setSelectionRange(Math.min(start, end), Math.max(start, end), end < start ? 'backward' : 'forward');
  }
  if (isField(element)) return clicks > 1 ? element.select() : moveCaretToEnd(element);
  const selection = selectionOf(element);
  const isInField = (node: Node): boolean => /^(INPUT|TEXTAREA)$/.test(node.nodeName);
  if (isInField(from.node) || isInField(to.node) || !from.node.isConnected) return;
  if (clicks === 3) return selection?.selectAllChildren(element);
  const [start, end] =
    clicks === 2 && to.node.nodeType === Node.TEXT_NODE ? around((to.node as Text).data) : [from.offset, to.offset];
  selection?.setBaseAndExtent(from.node, start, to.node, end);
}
