// Gives files to the page, as a file chooser or a drop does.

import { patch } from '../base/patch.js';
import { describeElement, refuse } from '../base/util.js';
import { announceChange } from '../read/controls.js';
import { is, matches, viewOf, withinAndShadow } from '../read/dom.js';
import { closest } from '../read/tree.js';
import { nextTask } from '../watch/clock.js';
import { click } from './click.js';
import type { Hands } from './hands.js';
import { HtmlDrag } from './html-drag.js';
import { reach } from './reach.js';

const FILE_INPUT = 'input[type=file i]';
/** An app may ask its server something before it opens the chooser. */
const LONGEST_OPENING = 1000;

/** The file input that an element is, labels or holds. */
export function fileInputOf(element: Element): HTMLInputElement | undefined {
  const labelled = (closest(element, 'label') as HTMLLabelElement | undefined)?.control;
  const held = withinAndShadow(element, FILE_INPUT);
  return [element, labelled, held.length === 1 ? held[0] : undefined].find((one) => one && matches(one, FILE_INPUT)) as
    HTMLInputElement | undefined;
}

export function chooseFiles(input: HTMLInputElement, files: File[]): void {
  if (files.length > 1 && !input.multiple) throw refuse(`${describeElement(input)} takes one file`);
  const data = new (viewOf(input).DataTransfer)();
  for (const file of files) data.items.add(file);
  input.files = data.files;
  announceChange(input);
}

/** Clicks, and answers the chooser that opens. Returns whether one did. */
export async function chooseThrough(opener: Element, files: File[], hands: Hands): Promise<boolean> {
  const view = viewOf(opener);
  const opening = new AbortController();
  const { signal } = opening;
  let input: HTMLInputElement | undefined;
  let hasPicker = false;
  const isFileInput = (target: unknown): target is HTMLInputElement =>
    target instanceof view.Element && is(target, 'input') && target.type === 'file';
  function intercept(event: Event): void {
    const [target] = event.composedPath();
    if (!isFileInput(target)) return;
    input = target;
    // Or the real chooser would open too, where the person has just used the page.
    event.preventDefault();
  }
  view.addEventListener('click', intercept, { capture: true, signal });
  // The input may be in no document.
  const listenOn = (proceed: () => unknown, _args: unknown[], self: unknown): unknown => {
    if (isFileInput(self)) self.addEventListener('click', intercept, { signal });
    return proceed();
  };
  patch(view.HTMLElement.prototype, 'click', signal, listenOn);
  patch(view.EventTarget.prototype, 'dispatchEvent', signal, listenOn);
  patch(view.HTMLInputElement.prototype, 'showPicker', signal, (proceed, _args, self) =>
    isFileInput(self) ? void (input = self) : proceed(),
  );
  if ('showOpenFilePicker' in view) {
    patch(view, 'showOpenFilePicker', signal, () => {
      hasPicker = true;
      return Promise.resolve(
        files.map((file) => ({ kind: 'file', name: file.name, getFile: () => Promise.resolve(file) })),
      );
    });
  }
  try {
    await click(opener, hands);
    if (!input && !hasPicker) await hands.lull(LONGEST_OPENING);
  } finally {
    opening.abort();
  }
  if (input) chooseFiles(input, files);
  return !!input || hasPicker;
}

/** Returns whether the zone took them. */
export async function dropFiles(zone: Element, files: File[]): Promise<boolean> {
  const drag = new HtmlDrag(zone);
  for (const file of files) drag.data.items.add(file);
  const spot = reach(zone);
  // Many apps refuse every drop at the window, so that the browser does not open the file. That is no drop zone.
  const { body, documentElement } = zone.ownerDocument;
  let isOnlyRefused = false;
  const judge = (event: Event): void =>
    void (isOnlyRefused = !event.defaultPrevented && zone !== body && zone !== documentElement);
  const delegatesToDocument = Object.keys(zone.ownerDocument).some((key) => key.startsWith('__reactContainer'));
  if (!delegatesToDocument) documentElement.addEventListener('dragover', judge);
  drag.moveTo(spot);
  await nextTask();
  drag.moveTo(spot);
  documentElement.removeEventListener('dragover', judge);
  return drag.end(!isOnlyRefused);
}
