// A browser does nothing for a key event that a script made, so what a real key would do is done here.

import { refuse } from '../base/util.js';
import { isEditable, isField, isPicker, isRichText } from '../read/controls.js';
import { documentOf, is, matches } from '../read/dom.js';
import { extentOf } from '../read/scroll-extent.js';
import { moveCaret, selectAll, type Unit } from './caret.js';
import { type Content, copy, paste } from './clipboard.js';
import { announceEdit, edit, type InputType } from './editing.js';
import { isCharacter, isMac, type Key } from './keys.js';
import { mainScroller, scrollBy, scrollerFor } from './scrolling.js';
import { seekOption, stepNumber, stepRadio, stepSelect } from './stepping.js';
import { defaultButtonOf, fieldsOf, submitImplicitly } from './submit.js';
import { type Place, tab } from './tab-order.js';
import { closeTopmost } from './top-layer.js';

/** What the keyboard keeps from one key to the next. */
export interface Memory {
  copied?: Content;
  lastPressed(): Element | undefined;
  startingPoint(): Place | undefined;
}

/** It may return a note for the result. */
type Effect = (element: never, key: Key, memory: Memory) => string | void;
/** The keys, as `chordOf` writes them; the elements where the row holds; and what happens. The first that fits wins. */
type Row = [keys: RegExp, where: string | ((element: Element) => boolean), effect: Effect];

const BUTTON = 'button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])';
const ANYWHERE = '*';
const ARROW_STEP = 40;
/** A page's step leaves an eighth of the last view showing. */
const PAGE_STEP = 0.875;
const LINES_IN_A_PAGE = 10;

/** Control stands for Meta too, so that an agent need not know the platform. Shift is read by each effect. */
const chordOf = (pressed: Key): string =>
  (pressed.ctrlKey || pressed.metaKey ? 'Control+' : '') +
  (pressed.altKey ? 'Alt+' : '') +
  (isCharacter(pressed) ? pressed.key.toLowerCase() : pressed.key);

const hasCaret = (element: Element): boolean => (isField(element) ? !isPicker(element) : isRichText(element));
const hasMacCaret = (element: Element): boolean => isMac && hasCaret(element);
const click = (element: HTMLElement): void => element.click();
const editing = (inputType: InputType) => (element: Element) => edit(element, inputType);
const moving =
  (unit: Unit) =>
  (element: Element, { key, shiftKey }: Key) =>
    moveCaret(element, /Right|Down|End/.test(key) ? 'forward' : 'backward', unit, !!shiftKey);

function moveByPage(element: Element, key: Key): void {
  for (let line = 0; line < LINES_IN_A_PAGE; line++) moving('line')(element, key);
}

function submit(input: HTMLInputElement): void {
  const { form } = input;
  if ((isEditable(input) && !announceEdit(input, 'insertLineBreak')) || !form) return;
  const isOnlyField = fieldsOf(form).every((other) => other === input || !is(other, 'input') || !isField(other));
  if (isOnlyField || defaultButtonOf(form)) submitImplicitly(form);
}

const copying = (type: 'copy' | 'cut') => (element: Element, _key: Key, memory: Memory) =>
  void (memory.copied = copy(element, type) ?? memory.copied);

function scroll(element: Element, { key, shiftKey }: Key, memory: Memory): string | void {
  const axis = /Left|Right/.test(key) ? 'x' : 'y';
  const sign = /Up|Left|Home/.test(key) || (key === ' ' && shiftKey) ? -1 : 1;
  // With nothing focused, the keys go on from where the mouse was last pressed.
  const isUnfocused = element === documentOf(element).body;
  const box =
    scrollerFor((isUnfocused && memory.lastPressed()) || element, axis, sign) ??
    (isUnfocused ? mainScroller(axis) : undefined);
  if (!box) return;
  const { most, window } = extentOf(box, axis);
  scrollBy(
    box,
    axis,
    sign * (key.startsWith('Arrow') ? ARROW_STEP : /Home|End/.test(key) ? most : Math.floor(window * PAGE_STEP)),
  );
}

const useGoto = (history: string) => (): never => {
  throw refuse(
    `Nothing happened: that key is the browser's own, and the page did not handle it. Use wu_goto with history "${history}"`,
  );
};
const leftToBrowser = (): string =>
  "The page's scripts got the key. What the browser itself does for it, only a real key can do";

const ON_PRESS: Row[] = [
  [/^Tab$/, ANYWHERE, (element: Element, { shiftKey }, memory) => tab(element, !!shiftKey, memory.startingPoint())],
  [/^Escape$/, ANYWHERE, closeTopmost],
  [/^Enter$/, `a[href],${BUTTON}`, click],
  [/^Enter$/, 'input', submit],
  [
    /^Enter$/,
    isEditable,
    (element: Element, { shiftKey }) =>
      edit(element, shiftKey || isField(element) ? 'insertLineBreak' : 'insertParagraph'),
  ],

  [/^(Arrow\w+|Home|End|Page\w+)$/, 'select', stepSelect],
  [/^[^ ]$/, 'select', seekOption],
  [/^Arrow/, 'input[type=radio]', stepRadio],
  [/^(Arrow\w+|Home|End|Page\w+)$/, 'input[type=range]', stepNumber],
  [/^Arrow(Up|Down)$/, 'input[type=number]:not([readonly])', stepNumber],
  [
    /^(Arrow\w+|Backspace|Delete|\d)$/,
    (element) => isField(element) && isPicker(element),
    () => 'Only real keys change a picker. Use wu_type',
  ],

  [/^Alt\+Arrow(Left|Right)$/, hasMacCaret, moving('word')],
  [/^Control\+Arrow(Left|Right)$/, hasMacCaret, moving('lineboundary')],
  [/^Control\+Arrow(Up|Down)$/, hasMacCaret, moving('documentboundary')],
  [/^Arrow(Left|Right)$/, hasCaret, moving('character')],
  [/^Arrow(Up|Down)$/, hasCaret, moving('line')],
  [/^(Home|End)$/, hasCaret, moving('lineboundary')],
  [/^Control\+Arrow(Left|Right)$/, hasCaret, moving('word')],
  [/^Control\+Arrow(Up|Down)$/, hasCaret, moving('paragraphboundary')],
  [/^Control\+(Home|End)$/, hasCaret, moving('documentboundary')],
  [/^Page/, (element) => hasCaret(element) && !is(element, 'input'), moveByPage],
  [/^(Arrow\w+|Page\w+|(Control\+)?(Home|End))$/, ANYWHERE, scroll],

  [/^Backspace$/, isEditable, editing('deleteContentBackward')],
  [/^Delete$/, isEditable, editing('deleteContentForward')],
  [/^Alt\+Backspace$/, (element) => isMac && isEditable(element), editing('deleteWordBackward')],
  [
    /^Control\+Backspace$/,
    isEditable,
    (element: Element, { metaKey }) =>
      edit(element, metaKey && isMac ? 'deleteSoftLineBackward' : 'deleteWordBackward'),
  ],
  [/^Control\+Delete$/, isEditable, editing('deleteWordForward')],
  [/^Control\+a$/, ANYWHERE, (element: Element) => selectAll(hasCaret(element) ? element : documentOf(element).body)],
  [
    /^Control\+z$/,
    isEditable,
    (element: Element, { shiftKey }) => edit(element, shiftKey ? 'historyRedo' : 'historyUndo'),
  ],
  [/^Control\+y$/, isEditable, editing('historyRedo')],
  [/^Control\+b$/, isRichText, editing('formatBold')],
  [/^Control\+i$/, isRichText, editing('formatItalic')],
  [/^Control\+u$/, isRichText, editing('formatUnderline')],
  [/^Control\+c$/, ANYWHERE, copying('copy')],
  [/^Control\+x$/, ANYWHERE, copying('cut')],
  [/^Control\+v$/, ANYWHERE, (element: Element, _key, { copied }) => paste(element, copied)],

  [/^((Control\+)?F5|Control\+r)$/, ANYWHERE, useGoto('reload')],
  [/^(Alt\+ArrowLeft|Control\+\[)$/, ANYWHERE, useGoto('back')],
  [/^(Alt\+ArrowRight|Control\+])$/, ANYWHERE, useGoto('forward')],
  [/^(F\d+|ContextMenu|Alt\+Home|Control\+([defghjlnopstuw\d+=-]|Tab|Page\w+))$/, ANYWHERE, leftToBrowser],
  [/^( |Alt\+ArrowDown)$/, 'select', () => 'Only real input opens a select. Use wu_select_option'],
  [/^ $/, (element) => !isEditable(element) && !matches(element, `${BUTTON},input,textarea`), scroll],
];

const ON_RELEASE: Row[] = [[/^ $/, `${BUTTON},input:is([type=checkbox],[type=radio])`, click]];

function apply(rows: Row[], element: Element, key: Key, memory: Memory): string | void {
  const chord = chordOf(key);
  const row = rows.find(
    ([keys, where]) => keys.test(chord) && (typeof where === 'string' ? matches(element, where) : where(element)),
  );
  return row?.[2](element as never, key, memory);
}

export function onPress(element: Element, key: Key, memory: Memory): string | void {
  const isText = isCharacter(key) && !key.ctrlKey && !key.metaKey && !key.altKey;
  return isText && isEditable(element) ? edit(element, 'insertText', key.key) : apply(ON_PRESS, element, key, memory);
}

export const onRelease = (element: Element, key: Key, memory: Memory): string | void =>
  apply(ON_RELEASE, element, key, memory);
