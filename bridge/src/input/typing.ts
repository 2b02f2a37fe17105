// Types a text into a field or an editor, and checks that it got there.

import { quote, REDACTED } from '../base/mask.js';
import { describeElement, refuse } from '../base/util.js';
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
import { is, isConnected, matches, rootOf, shadowOf, withinAndShadow } from '../read/dom.js';
import { drawnTextOf, takesKeysOnly } from '../read/drawn-text.js';
import { isPageLarge } from '../read/near.js';
import { NotYet } from '../read/not-yet.js';
import { focused, isVisible, lineage, visibleText } from '../read/tree.js';
import { nextFrame, nextTask } from '../watch/clock.js';
import { isCaretBeforeText, moveCaretToEnd, selectAll, selectedText } from './caret.js';
import { commit } from './commit.js';
import { takeFocus } from './focus.js';
import { chord, type Hands } from './hands.js';
import { characterKey, charactersOf, isMac, namedKey, parseKey } from './keys.js';
import { judgeField, judgeRichText, type Verdict } from './text-verdict.js';
import { textIn, textInParts } from './typed-text.js';
import { putWords, SEPARATOR } from './words.js';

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
  /** `passed on` is for a field that keeps nothing and only hands its keys to the page, as a terminal's does. */
  verdict: Exclude<Verdict, 'wrong'> | 'passed on';
  /** What the field holds now, or nothing once it has left the page. */
  read: () => string | undefined;
  /** The verdict on that. */
  judge: () => Verdict;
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
async function selectInEditor(editor: Element, clear: boolean, hands: Hands): Promise<void> {
  const key = parseKey(clear ? 'ControlOrMeta+a' : isMac ? 'Meta+ArrowDown' : 'Control+End');
  const place = clear ? selectAll : moveCaretToEnd;
  let isLeftToUs = false;
  function effect(): void {
    isLeftToUs = true;
    place(editor);
  }
  await chord(hands.keyboard, key, { effect });
  const isInPlace = (): boolean =>
    clear
      ? !!selectedText(editor).trim()
      : !isRichText(editor) || !!editContextOf(editor) || !isCaretBeforeText(editor);
  for (let tries = 0; tries < MOST_SELECTIONS; tries++) {
    // It learns of a new selection from an event, and on a slow machine may first put its old one back.
    await hands.lull(BRIEFLY);
    if (!isLeftToUs || isInPlace() || !textIn(editor as HTMLElement).trim()) return;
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
async function enter(element: HTMLElement, clear: boolean, hands: Hands, isHasty?: boolean): Promise<HTMLElement> {
  // Before the focus, so that a mask which places its own caret on focus has the last word.
  if (isField(element) && !isPicker(element) && !isEditor(element)) moveCaretToEnd(element);
  takeFocus(element);
  const hasMask = is(element, 'input') && BLANK.test(element.value);
  await (hasMask || isEditor(element) ? hands.lull(BRIEFLY) : nextTask());
  const receiver = (isEditable(focused()) ? focused() : element) as HTMLElement;
  if (isEditor(receiver)) await selectInEditor(receiver, clear, hands);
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
  { keyboard, signal }: Hands,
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
      const hold = isHurried ? () => target.value === plain || nextTask() : nextTask;
      await keyboard.stroke(characterKey(piece), { hold });
      // A mask puts its caret right a moment later, which is soon enough for a person's next key.
      if (plain && plain !== target.value) await nextFrame();
    } else {
      await keyboard.insert(target, piece, isEditor(target));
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
  !!text &&
  text.search(SEPARATOR) !== 0 &&
  text.length <= LONGEST_KEYED;

/** A terminal takes its keys in a field that nobody sees, and draws what it likes. */
const isKeySink = (element: Element): boolean =>
  is(element, 'textarea') && takesKeysOnly(element) && drawnTextOf(element) === undefined;

/** A field of tags empties itself at a comma, and shows the words beside it. */
function hasBecomeTags(field: Element, text: string): boolean {
  const words = text.split(SEPARATOR).filter((part) => part && !SEPARATOR.test(part));
  const near = lineage(field).slice(1, 4).at(-1);
  const shown = `${near && visibleText(near)} ${textIn(field as HTMLElement)}`.toLowerCase();
  return SEPARATOR.test(text) && words.every((word) => shown.includes(word.toLowerCase()));
}

export async function typeText(
  target: HTMLElement,
  text: string,
  { clear, isSecret, inWords }: Manner,
  hands: Hands,
): Promise<Typed> {
  const isHasty = inWords && !hands.keyboard.isReal && takesWords(target, text) && !isKeySink(target);
  let element = await enter(target, clear, hands, isHasty);
  const before = textIn(element);
  const replaces = clear || isPart(element) || (isField(element) && isPicker(element));
  let [parts, changed] = [[element], false];
  if (isField(element) && isPicker(element)) {
    setNativeValue(element, text);
    announceChange(element);
  } else {
    if (clear && !text && before) await hands.keyboard.stroke(namedKey('Backspace'));
    const left = isHasty && takesWords(element, text) ? await putWords(element, text, hands) : undefined;
    const hasChanged = (left ?? text) !== text || textIn(element) !== before;
    if (isHasty && left === undefined) element = await enter(element, clear, hands);
    ({ parts, changed } = await put(element, left ?? text, hands));
    changed ||= hasChanged;
    for (const part of hands.keyboard.isReal ? [] : parts)
      if (isField(part) && (part !== element || textIn(part) !== before)) await commit(part);
  }
  await nextTask();

  const [first = element] = parts;
  const read = (): string => (parts.length > 1 ? textInParts(parts) : textIn(first));
  const kept = replaces || parts.length > 1 ? '' : before;
  const judge = (): Verdict =>
    isEditor(first) ? judgeRichText(read(), kept, text) : judgeField(read(), kept, text, replaces ? before : '');
  const typed = { read: () => (isConnected(first) ? read() : undefined), judge };
  if (isKeySink(first) && judge() === 'wrong') return { ...typed, value: read(), verdict: 'passed on' };
  // An editor may draw a frame later, and a slow app later still.
  if (judge() !== 'as asked') await hands.lull(judge() === 'wrong' ? BRIEFLY * 4 : BRIEFLY);
  const [value, verdict] = [read(), judge()];
  const isUntouched =
    !changed && value === before && value.trim() !== (kept + text).trim() && !(replaces && verdict === 'formatted');
  if (isUntouched) throw refuse(`${describeElement(element)} did not accept the text`);
  if (verdict !== 'wrong') return { ...typed, value, verdict };
  if (changed && isField(first) && hasBecomeTags(first, text)) return { ...typed, value, verdict: 'formatted' };
  throw notAsAsked(element, value, isSecret);
}

export function notAsAsked(field: Element, value: string, isSecret?: boolean): Error {
  const shown = isSecret ? REDACTED : quote(value, 300);
  return refuse(`The text did not end up as asked. ${describeElement(field)} now holds ${shown}`, {
    currentValue: isSecret ? REDACTED : value,
  });
}

/** Whether the page has since given the field a value that no formatting of the text explains. */
export function isUndone({ value, verdict, read, judge }: Typed): boolean {
  return verdict !== 'passed on' && (read() ?? value) !== value && /wrong|trimmed/.test(judge());
}
