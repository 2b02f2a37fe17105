// The person's input as steps. It only listens, and keeps nothing of what a script or an agent does.

import { clip } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { patchNative } from '../base/patch.js';
import type { Fields } from '../base/util.js';
import type { Page } from '../page/page.js';
import { isControl, isField, isPicker, isRichText } from '../read/controls.js';
import { boxOf, is, matches } from '../read/dom.js';
import { secretFieldTest } from '../read/secret-fields.js';
import { lineage } from '../read/tree.js';
import { keptText } from './entered.js';
import { type History, type Traversal, historyOf } from './history.js';
import { locatorForClick, selectorOf } from './locator.js';
import { type Listen, targetOf } from './real-events.js';
import type { Step } from './step.js';

/** A hand that moves less than this has clicked. */
const LEAST_DRAG = 8;
/** A dialog this soon after a step is that step's. */
const TIME_TO_ASK = 1000;
const BUTTONS = [undefined, 'middle', 'right'];
const MODIFIERS = { Control: 'ctrlKey', Alt: 'altKey', Shift: 'shiftKey', Meta: 'metaKey' } as const;
/** The field's text, or the next step's target, tells what these did. */
const NO_STEP = /^(Tab|Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|F5|F12)$/;
/** With Control or Meta. */
const EDITS_TEXT = /[acvxyz]/i;

const heldIn = (event: MouseEvent | KeyboardEvent): string[] =>
  Object.entries(MODIFIERS).flatMap(([name, flag]) => (event[flag] ? name : []));

/** The control round an icon or a word, or else the outermost element that looks clickable. */
function meantBy(part: Element): Element {
  const line = lineage(part);
  const looksClickable = (one: Element): boolean => getComputedStyle(one).cursor === 'pointer';
  const control = line.find((one) => isControl(one) || is(one, 'label') || isRichText(one));
  if (control) return isRichText(control) ? (line.findLast(isRichText) as Element) : control;
  return (
    line.find(
      (one, index) => looksClickable(one) && !(line[index + 1] && looksClickable(line[index + 1] as Element)),
    ) ?? part
  );
}

class Recorder {
  readonly #page: Page;
  readonly #history: History;
  readonly #elements = new WeakMap<Step, WeakRef<Element>>();
  /** The click before the last, where the two may be a double click. */
  #firstOfTwo?: Step;
  #press?: { step: Step; element: Element; x: number; y: number; hasEnded?: boolean };
  #isTyping = false;

  constructor(page: Page) {
    [this.#page, this.#history] = [page, historyOf(page)];
  }

  #add(tool: string, args: Fields, element?: Element): Step {
    const step = this.#history.add('person', tool, args);
    if (element) this.#elements.set(step, new WeakRef(element));
    return step;
  }

  /** The last step, if it is the person's and did this to this element. */
  #lastOn(element: Element, tool: string): Step | undefined {
    const last = this.#history.last();
    return last?.by === 'person' && last.tool === tool && this.#elements.get(last)?.deref() === element
      ? last
      : undefined;
  }

  /** A menu may open, and the element go, before the button is let go. */
  press(event: PointerEvent): void {
    const element = meantBy(targetOf(event));
    this.#press = undefined;
    const isOnScrollBar =
      event.offsetX >= targetOf(event).clientWidth && targetOf(event).scrollHeight > targetOf(event).clientHeight;
    const opensPicker = matches(element, 'select,option,input[type=file]') || (isField(element) && isPicker(element));
    if (event.button > 2 || opensPicker || (isOnScrollBar && targetOf(event).clientWidth > 0)) return;
    const [x, y] = [event.clientX, event.clientY];
    const same = this.#lastOn(element, 'wu_click');
    this.#firstOfTwo = same && !event.button && !same.args.count ? same : undefined;
    const { left, top } = boxOf(element);
    const held = heldIn(event);
    const args = {
      ...locatorForClick(element),
      button: BUTTONS[event.button],
      modifiers: held.length ? held : undefined,
      ...(is(element, 'canvas') && { x: Math.round(x - left), y: Math.round(y - top) }),
    };
    this.#press = { step: this.#add('wu_click', args, element), element, x, y };
  }

  doubleClick(): void {
    const [first, second] = [this.#firstOfTwo, this.#press?.step];
    if (!first || !second) return;
    this.#history.remove(second);
    if (this.#history.last() === first) first.args.count = 2;
  }

  release({ clientX, clientY }: PointerEvent): void {
    const press = this.#press;
    if (!press || press.hasEnded) return;
    press.hasEnded = true;
    const [dx, dy] = [clientX - press.x, clientY - press.y].map(Math.round) as [number, number];
    if (Math.hypot(dx, dy) < LEAST_DRAG) return;
    const isSelecting = isField(press.element) || !!getSelection()?.toString();
    if (isSelecting) this.#history.remove(press.step);
    else this.#makeDrag({ dx, dy });
  }

  #makeDrag(to: Fields): void {
    const { step, element } = this.#press ?? {};
    if (!step || !element) return;
    const { selector = selectorOf(element), modifiers, x, y } = step.args;
    [step.tool, step.args] = ['wu_drag', { selector, ...to, modifiers, x, y }];
  }

  /** A finger has begun to scroll. An HTML drag ends the pointer's events too. */
  cancel({ pointerType }: PointerEvent): void {
    if (this.#press && pointerType === 'touch') this.#history.remove(this.#press.step);
  }

  drop(event: DragEvent): void {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (this.#press && !this.#press.hasEnded) this.#makeDrag({ to: selectorOf(targetOf(event)) });
    else if (files.length) this.#upload(targetOf(event), files);
    this.#press = undefined;
  }

  #upload(element: Element, files: File[]): void {
    const step = this.#add(
      'wu_upload',
      { selector: selectorOf(element), files: files.map(({ name }) => ({ path: clip(name, 200) })) },
      element,
    );
    step.note = 'Only the names of the files are kept. Give each its path';
  }

  key(event: KeyboardEvent): void {
    const [element, { key, ctrlKey, metaKey, altKey }] = [targetOf(event), event];
    if (typeof key !== 'string' || event.isComposing || NO_STEP.test(key)) return;
    const holdsValue = isField(element) || isRichText(element) || is(element, 'select');
    const isShortcut = (ctrlKey || metaKey) && !altKey;
    const isCommand =
      /^(Enter|Escape)$/.test(key) ||
      (/^Arrow(Up|Down)$/.test(key) && matches(element, 'input[role=combobox],[aria-autocomplete]')) ||
      (isShortcut && key.length === 1 && !EDITS_TEXT.test(key) && !secretFieldTest(this.#page)(element));
    // A web component may hide its field from us, and a character that goes there may be a secret's.
    const mayHideField = element.localName.includes('-') && [...key].length === 1 && !isShortcut;
    if ((holdsValue && !isCommand) || mayHideField) return;
    const held = heldIn(event).filter((name) => name !== 'Shift' || key.length > 1);
    const isAimed = isControl(element) || holdsValue;
    const selector = isAimed
      ? (this.#lastOn(element, 'wu_press_key')?.args.selector ?? selectorOf(element))
      : undefined;
    this.#add('wu_press_key', { key: [...held, key === ' ' ? 'Space' : key].join('+'), selector }, element);
  }

  /** A script's `execCommand` sends a trusted `input`, but none of these. */
  beforeInput(event: InputEvent): void {
    this.#isTyping = true;
    clock.startTimer(() => (this.#isTyping = false), 0);
    const element = targetOf(event);
    const enter = /^insert(LineBreak|Paragraph)$/.test(event.inputType) && !is(element, 'input');
    const key = enter && this.#lastOn(element, 'wu_press_key');
    if (key) this.#history.remove(key);
    // An editor may take the text itself, and then no `input` follows.
    if (isRichText(element)) clock.startTimer(() => this.#noteText(element), 0);
  }

  input(event: Event): void {
    const element = targetOf(event);
    if (is(element, 'select')) {
      const values = Array.from(element.selectedOptions, ({ label }) => clip(label, 200));
      this.#stepOn(element, 'wu_select_option', (selector) => ({ selector })).args.values = values;
    } else if (is(element, 'input') && element.type === 'file') {
      this.#upload(element, [...(element.files ?? [])]);
    } else if (isField(element) && isPicker(element)) {
      const step = this.#stepOn(element, 'wu_fill', (selector) => ({ fields: [{ selector }] }));
      ((step.args.fields as Fields[])[0] as Fields).value = keptText(element.value, element, step, this.#page);
    } else if (isField(element) && (this.#isTyping || !(event as InputEvent).inputType)) this.#noteText(element);
  }

  /** All that is entered in one go is one step, and the click that began it is none. */
  #stepOn(element: Element, tool: string, argsFor: (selector: string) => Fields): Step {
    const click = this.#lastOn(element, 'wu_click');
    if (click && !matches(element, '[role=combobox],[aria-haspopup]')) this.#history.remove(click);
    return this.#lastOn(element, tool) ?? this.#add(tool, argsFor(selectorOf(element)), element);
  }

  #noteText(element: Element): void {
    const step = this.#stepOn(element, 'wu_type', (selector) => ({ selector }));
    const text = isField(element) ? element.value : (element as HTMLElement).innerText.trimEnd();
    Object.assign(step.args, { text: keptText(text, element, step, this.#page), clear: true });
  }

  traverse({ navigationType, userInitiated, destination }: Traversal): void {
    const { currentEntry } = (window as { navigation?: { currentEntry?: { index: number } } }).navigation ?? {};
    if (navigationType !== 'traverse' || !userInitiated || !destination.sameDocument) return;
    this.#add('wu_goto', { history: destination.index < (currentEntry?.index ?? 0) ? 'back' : 'forward' });
  }

  /** A replay would dismiss the dialog, unless the step says otherwise. */
  answered(answer: unknown, askedAt: number): void {
    const step = this.#history.last();
    if (step?.by !== 'person' || askedAt - step.at > TIME_TO_ASK || answer === false || answer === null) return;
    if (/^wu_(click|press_key|select_option|drag)$/.test(step.tool)) step.args.dialog = 'accept';
    // A prompt may ask for a password, and nothing says so.
    if (typeof answer === 'string') step.note = 'What was typed into the prompt is not kept. Give it as promptText';
  }
}

export function recordPerson(page: Page, listen: Listen, stop: AbortSignal): void {
  const recorder = new Recorder(page);
  listen('pointerdown', (event) => recorder.press(event));
  listen('pointerup', (event) => recorder.release(event));
  listen('pointercancel', (event) => recorder.cancel(event));
  listen('dblclick', () => recorder.doubleClick());
  listen('drop', (event) => recorder.drop(event));
  listen('keydown', (event) => recorder.key(event));
  listen('beforeinput', (event) => recorder.beforeInput(event));
  listen('input', (event) => recorder.input(event));
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener('navigate', (event) => recorder.traverse(event as Traversal), { signal: stop });
  for (const dialog of ['confirm', 'prompt'] as const) {
    patchNative(window, dialog, stop, (proceed) => {
      const [askedAt, answer] = [clock.wallTime(), proceed()];
      recorder.answered(answer, askedAt);
      return answer;
    });
  }
}
