// A keyboard made of a script's events. Its keys go to whatever has the focus.

import { dispatch, viewOf } from '../read/dom.js';
import { focused } from '../read/tree.js';
import { duePromises, nextTask } from '../watch/clock.js';
import { paste } from './clipboard.js';
import { edit } from './editing.js';
import type { Keyboard, KeyManner } from './hands.js';
import { type Memory, onPress, onRelease } from './key-defaults.js';
import { isCharacter, type Key, MODIFIERS, type Modifiers, namedKey } from './keys.js';
import { followStartingPoint } from './tab-order.js';

/** Returns false if the app prevented the default. */
function fire(type: 'keydown' | 'keypress' | 'keyup', key: Key): boolean {
  const element = focused();
  const view = viewOf(element);
  const charCode = type !== 'keypress' ? 0 : key.key === 'Enter' ? 13 : (key.key.codePointAt(0) ?? 0);
  const keyCode = charCode || key.keyCode;
  const location = key.key in MODIFIERS ? KeyboardEvent.DOM_KEY_LOCATION_LEFT : 0;
  const init = {
    ...key,
    keyCode,
    which: keyCode,
    location,
    view,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  const event = new view.KeyboardEvent(type, init);
  // WebKit does the default action of a script's keypress that has a real charCode, and ours would be a second.
  if (charCode) Object.defineProperty(event, 'charCode', { value: charCode });
  return dispatch(element, event);
}

export class ScriptKeyboard implements Keyboard {
  readonly #memory: Memory;

  constructor(lastPressed: Memory['lastPressed'], stop: AbortSignal) {
    this.#memory = { lastPressed, startingPoint: followStartingPoint(stop) };
  }

  async stroke(key: Key, { effect, onUnprevented, hold = nextTask }: KeyManner = {}): Promise<string | undefined> {
    const pressedOn = focused();
    const own = MODIFIERS[key.key as keyof typeof MODIFIERS] as string | undefined;
    const isAllowed = fire('keydown', own ? { ...key, [own]: true } : key);
    // Between a person's events, a framework gets to render.
    await duePromises();
    const isTyping = (isCharacter(key) || key.key === 'Enter') && !key.ctrlKey && !key.metaKey && !key.altKey;
    try {
      if (!isAllowed || (isTyping && !fire('keypress', key))) return undefined;
      onUnprevented?.();
      return (effect ? effect(focused()) : onPress(focused(), key, this.#memory)) ?? undefined;
    } finally {
      await hold();
      if (fire('keyup', key) && isAllowed && focused() === pressedOn) onRelease(pressedOn, key, this.#memory);
    }
  }

  async holding<Result>(modifiers: Modifiers, action: () => Promise<Result>): Promise<Result> {
    const held: Modifiers = {};
    const keys = Object.entries(MODIFIERS).filter(([, flag]) => modifiers[flag]);
    for (const [name, flag] of keys) {
      fire('keydown', { ...namedKey(name), ...Object.assign(held, { [flag]: true }) });
      await duePromises();
    }
    try {
      return await action();
    } finally {
      for (const [name, flag] of keys.reverse()) {
        await duePromises();
        fire('keyup', { ...namedKey(name), ...Object.assign(held, { [flag]: false }) });
      }
    }
  }

  insert(element: Element, text: string, asPaste: boolean): Promise<void> {
    if (asPaste) paste(element, new Map([['text/plain', text]]), 'insertText');
    else edit(element, 'insertText', text);
    return nextTask();
  }
}
