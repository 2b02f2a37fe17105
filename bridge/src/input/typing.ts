// Types a text into a field or an editor, and checks that it got there.

import { quote, REDACTED } from '../privacy/mask.js';
import {
  announceChange,
  editContextOf,
  isEditable,
  isField,
  isPicker,
  isRichText,
  setNativeValue,
  type TextField,
} from '../read/controls.js';
import { drawnTextOf } from '../read/drawn-text.js';
import { is, isConnected, matches, rootOf, shadowOf, withinAndShadow } from '../read/dom.js';
import { isPageLarge } from '../read/near.js';
import { NotYet } from '../read/not-yet.js';
import { focused, isVisible, lineage, visibleText } from '../read/tree.js';
import { describeElement, refuse } from '../util.js';
import { nextFrame, nextTask } from '../watch/clock.js';
import { moveCaretToEnd, selectAll, selectedText } from './caret.js';
import { paste } from './clipboard.js';
import { commit, edit } from './editing.js';
import { takeFocus } from './focus.js';
import { chord, stroke } from './keyboard.js';
import { characterKey, charactersOf, isMac, namedKey, parseKey } from './keys.js';
import type { Pace } from './pace.js';
import { judgeField, judgeRichText, textIn, textInParts, type Verdict } from './typed-text.js';
import { putWords } from './words.js';

/** Longer text goes in at once, as a person would paste it. */
const LONGEST_KEYED = 200;
/** How long a page gets to place its own caret, or to draw what it was given. */
const BRIEFLY = 150;
const MOST_SELECTIONS = 3;
/** In pixels. A narrower field may be one of a code's boxes, which takes one key and passes the focus on. */
const WIDEST_BOX = 80;
/** What a mask shows for what has yet to be typed. */
const BLANK = /__|\b(dd|mm|yy|hh)/i;
const ENDS_BLANK = /(__|\W(dd|mm|yy|yyyy|ss))\W*$/i;

interface Manner {
  clear: boolean;
  isSecret?: boolean;
  /** Only with `clear`. */
  inWords?: boolean;
}

export interface Typed {
  value: string;
  isAsAsked: boolean;
}

/** An editor keeps its own text and selection, and the DOM only shows them. */
const isEditor = (element: Element): boolean =>
  (isRichText(element) && !isPart(element)) || drawnTextOf(element) !== undefined;

/** One of a row of boxes that each take a character of a code, or a section of a date. They pass the focus on. */
function isPart(element: Element): boolean {
  if (!isField(element)) return matches(element, '[role=spinbutton]');
  return element.maxLength === 1 && rootOf(element).querySelectorAll('input[maxlength="1"]').length > 1;
}

/** The field that an element is, labels or wraps. */
export function editableOf(element: Element): HTMLElement {
  const named = (is(element, 'label') ? element.control : undefined) ?? element;
  const isOffered = (one: Element): boolean =>
    (isField(one) || isRichText(one)) && isVisible(one) && !matches(one, '[aria-hidden=true]');
  // A field in sections keeps its whole value in an input that a person never meets.
  const standsFor = isField(named) && matches(named, '[aria-hidden=true]') ? named.parentElement : null;
  const holder = standsFor ?? named;
  const inner = (isField(holder) || isRichText(holder) ? [] : withinAndShadow(holder, '*'))
    .filter(isOffered)
    .filter((one) => !one.parentElement?.isContentEditable);
  const [first] = inner;
  const field = first && (inner.length === 1 || isPart(first) || isEditor(first) || shadowOf(holder)) ? first : named;
  if (isField(field) || editContextOf(field)) return field as HTMLElement;
  const editingHost = lineage(field)
    .filter(isRichText)
    .find((one) => !one.parentElement?.isContentEditable);
  if (isRichText(field) && editingHost) return editingHost;
  const advice = is(field, 'select')
    ? ': use wu_select_option'
    : inner.length
      ? `: name one of the ${inner.length} fields in it`
      : '';
  throw refuse(`${describeElement(element)} does not take text${advice}`);
}

/** Refuses text that the browser would cut or drop, before any of it is typed. */
export function demandFit(field: TextField, text: string, clear: boolean): void {
  const name = describeElement(field);
  if (field.readOnly) throw new NotYet(`${name} is read-only`);
  if (is(field, 'input') && text.includes('\n')) throw refuse(`${name} holds one line, and the text has a line break`);
  // A mask's blanks are typed over.
  const whole = clear || isPicker(field) || field.value.includes('__') ? text : field.value + text;
  if (field.type !== 'number' && field.maxLength >= 0 && whole.length > field.maxLength && !isPart(field)) {
    throw refuse(`${name} holds at most ${field.maxLength} characters`);
  }
  if (field.type !== 'number' && !isPicker(field)) return;
  const trial = field.cloneNode() as TextField;
  trial.value = whole;
  const isKept = /^(color|range)$/.test(field.type) ? trial.value === whole.toLowerCase() : !whole || trial.value;
  if (isKept) return;
  const advice =
    field.type === 'range'
      ? `The nearest value that it has is ${trial.value}`
      : 'Dates are written as 2030-12-31, times as 23:59';
  throw refuse(`${name} is of type ${field.type} and cannot hold that text. ${advice}`);
}

/** An editor may draw only the lines in view, so it is asked by its keys, as a person asks it. */
async function selectInEditor(editor: Element, clear: boolean, pace: Pace): Promise<void> {
  const key = parseKey(clear ? 'ControlOrMeta+a' : isMac ? 'Meta+ArrowDown' : 'Control+End');
  const place = clear ? selectAll : moveCaretToEnd;
  let isLeftToUs = false;
  await chord(key, () => {
    isLeftToUs = true;
    place(editor);
  });
  for (let tries = 0; tries < MOST_SELECTIONS; tries++) {
    // It learns of a new selection from an event, and on a slow machine may first put its old one back.
    await pace.lull(BRIEFLY);
    if (!isLeftToUs || !clear || selectedText(editor).trim() || !textIn(editor as HTMLElement).trim()) return;
    place(editor);
  }
}

/** For a mask that leaves the caret at its end, where it takes nothing. */
function moveToBlank(field: HTMLInputElement): void {
  const { value, selectionStart } = field;
  const blank = value.search(BLANK);
  if (blank >= 0 && selectionStart === value.length && ENDS_BLANK.test(value)) field.setSelectionRange(blank, blank);
}

/** Gives the element that has the keyboard, with its caret in place. */
async function enter(element: HTMLElement, clear: boolean, pace: Pace, isHasty?: boolean): Promise<HTMLElement> {
  // Before the focus, so that a mask which places its own caret on focus has the last word.
  if (isField(element) && !isPicker(element) && !isEditor(element)) moveCaretToEnd(element);
  takeFocus(element);
  const hasMask = is(element, 'input') && BLANK.test(element.value);
  await (hasMask || isEditor(element) ? pace.lull(BRIEFLY) : nextTask());
  const receiver = (isEditable(focused()) ? focused() : element) as HTMLElement;
  if (isEditor(receiver)) await selectInEditor(receiver, clear, pace);
  else if (clear || isPart(receiver)) selectAll(receiver);
  else if (isField(receiver) && !isPicker(receiver) && selectedText(receiver) === receiver.value)
    moveCaretToEnd(receiver);
  if (hasMask && !clear) moveToBlank(receiver as HTMLInputElement);
  if (!isHasty) await (is(receiver, 'input') && receiver.value ? nextFrame() : nextTask());
  return receiver;
}

/** Gives each element that took some of the text, and whether the first one's text changed at any point. */
async function put(
  element: HTMLElement,
  text: string,
  { signal }: Pace,
): Promise<{ parts: HTMLElement[]; changed: boolean }> {
  const before = textIn(element);
  // As keys, brackets and quotes would be closed by a code editor, and each line would be indented anew.
  const isKeyed = text.length <= LONGEST_KEYED && !(isEditor(element) && /[\n\t([{<"'`]/.test(text));
  const parts = new Set([element]);
  let changed = false;
  for (const piece of isKeyed ? charactersOf(text) : [text]) {
    signal.throwIfAborted();
    const target = focused() as HTMLElement;
    if (!isField(target) && !isRichText(target))
      throw refuse(`${describeElement(element)} lost the focus before all the text was typed`);
    if (!parts.has(target) && isPart(target)) selectAll(target);
    parts.add(target);
    // As keys, a line break or a tab would send a message or leave the field.
    if (isKeyed && !/[\n\t]/.test(piece)) {
      const plain = is(target, 'input') && target.value + piece;
      // Given a task's time, the browser would draw a large page anew for each key.
      const isHurried = !!plain && !isPart(target) && isPageLarge();
      await stroke(characterKey(piece), undefined, isHurried ? () => target.value === plain || nextTask() : nextTask);
      // A mask puts its caret right a moment later, which is soon enough for a person's next key.
      if (plain && plain !== target.value) await nextFrame();
    } else {
      if (isEditor(target)) paste(target, new Map([['text/plain', piece]]), 'insertText');
      else edit(target, 'insertText', piece);
      await nextTask();
    }
    changed ||= textIn(element) !== before;
  }
  // A render may have replaced the field as it was typed into.
  const present = [...parts].filter(isConnected);
  return { parts: present.length ? present : [element], changed };
}

const takesWords = (field: Element, text: string): field is TextField =>
  isField(field) &&
  field.clientWidth > WIDEST_BOX &&
  !(isPicker(field) || isPart(field) || isEditor(field) || BLANK.test(field.value)) &&
  /^[^,;\s]/.test(text) &&
  text.length <= LONGEST_KEYED;

/** A field of tags empties itself at a comma, and shows the words beside it. */
function hasBecomeTags(field: Element, text: string): boolean {
  const words = text.split(/[,;\s]+/).filter(Boolean);
  const near = lineage(field).slice(1, 4).at(-1);
  const shown = `${near && visibleText(near)} ${textIn(field as HTMLElement)}`.toLowerCase();
  return /[,;\s]/.test(text) && words.every((word) => shown.includes(word.toLowerCase()));
}

export async function typeText(
  target: HTMLElement,
  text: string,
  { clear, isSecret, inWords }: Manner,
  pace: Pace,
): Promise<Typed> {
  const isHasty = inWords && takesWords(target, text);
  let element = await enter(target, clear, pace, isHasty);
  const before = textIn(element);
  const replaces = clear || isPart(element) || (isField(element) && isPicker(element));
  let [parts, changed] = [[element], false];
  if (isField(element) && isPicker(element)) {
    setNativeValue(element, text);
    announceChange(element);
  } else {
    if (clear && !text && before) await stroke(namedKey('Backspace'));
    const left = isHasty && takesWords(element, text) ? await putWords(element, text, pace.signal) : undefined;
    const hasChanged = (left ?? text) !== text || textIn(element) !== before;
    if (isHasty && left === undefined) element = await enter(element, clear, pace);
    ({ parts, changed } = await put(element, left ?? text, pace));
    changed ||= hasChanged;
    for (const part of parts) if (isField(part) && (part !== element || textIn(part) !== before)) commit(part);
  }
  await nextTask();

  const [first = element] = parts;
  const read = (): string => (parts.length > 1 ? textInParts(parts) : textIn(first));
  const kept = replaces || parts.length > 1 ? '' : before;
  const judge = (): Verdict =>
    isEditor(first) ? judgeRichText(read(), kept, text) : judgeField(read(), kept, text, replaces ? before : '');
  // An editor may draw a frame later, and a slow app later still.
  if (judge() !== 'as asked') await pace.lull(judge() === 'wrong' ? BRIEFLY * 4 : BRIEFLY);
  const [value, verdict] = [read(), judge()];
  const isUntouched =
    !changed && value === before && value.trim() !== (kept + text).trim() && !(replaces && verdict !== 'wrong');
  if (isUntouched) throw refuse(`${describeElement(element)} did not accept the text`);
  if (verdict === 'wrong' && !(changed && isField(first) && hasBecomeTags(first, text))) {
    const shown = isSecret ? REDACTED : quote(value, 300);
    throw refuse(`The text did not end up as asked. ${describeElement(element)} now holds ${shown}`, {
      currentValue: isSecret ? REDACTED : value,
    });
  }
  return { value, isAsAsked: verdict === 'as asked' };
}
