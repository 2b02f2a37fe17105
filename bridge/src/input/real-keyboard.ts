// A keyboard whose events the browser makes.

import { viewOf } from '../read/dom.js';
import { focused } from '../read/tree.js';
import { nextTask } from '../watch/clock.js';
import { paste } from './clipboard.js';
import type { Keyboard, KeyManner } from './hands.js';
import { isCharacter, isMac, type Key, MODIFIERS, type Modifiers, namedKey } from './keys.js';
import { afterApp, bitsOf, type RealInput } from './real-input.js';

/** On a Mac these belong to the system, and the browser has to be told what they do. */
const WITH_META: Record<string, string> = { a: 'selectAll', c: 'copy', v: 'paste', x: 'cut', z: 'undo', Z: 'redo' };

function textOf(key: Key): string | undefined {
  if (key.ctrlKey || key.metaKey || key.altKey) return undefined;
  return key.key === 'Enter' ? '\r' : isCharacter(key) ? key.key : undefined;
}

export class RealKeyboard implements Keyboard {
  readonly isReal = true;
  readonly #input: RealInput;

  constructor(input: RealInput) {
    this.#input = input;
  }

  #send(type: 'keyDown' | 'keyUp', key: Key, more?: object): Promise<void> {
    const { code, keyCode: windowsVirtualKeyCode } = key;
    const [modifiers, location] = [bitsOf(key), Number(key.key in MODIFIERS)];
    const event = { type, key: key.key, code, windowsVirtualKeyCode, modifiers, location, ...more };
    return this.#input.send('Input.dispatchKeyEvent', event);
  }

  async stroke(key: Key, { effect, onUnprevented, hold }: KeyManner = {}): Promise<undefined> {
    const text = textOf(key);
    // A key holds one character of text. An emoji comes from a picker.
    const isKeyed = text?.length === 1;
    const command = isMac && key.metaKey ? WITH_META[key.key] : undefined;
    const listening = new AbortController();
    let isAllowed = false;
    afterApp(viewOf(focused()), isKeyed ? 'keypress' : 'keydown', listening.signal, (event) => {
      isAllowed = !event.defaultPrevented;
      if (effect) event.preventDefault();
    });
    const own = MODIFIERS[key.key as keyof typeof MODIFIERS] as string | undefined;
    const more = { text: isKeyed ? text : undefined, commands: command && [command] };
    await this.#send('keyDown', own ? { ...key, [own]: true } : key, more).finally(() => listening.abort());
    try {
      if (!isAllowed) return;
      onUnprevented?.();
      if (effect) effect(focused());
      else if (text && !isKeyed) await this.#input.send('Input.insertText', { text });
    } finally {
      await hold?.();
      await this.#send('keyUp', key);
    }
  }

  async holding<Result>(modifiers: Modifiers, action: () => Promise<Result>): Promise<Result> {
    const held: Modifiers = {};
    const keys = Object.entries(MODIFIERS).filter(([, flag]) => modifiers[flag]);
    for (const [name, flag] of keys)
      await this.#send('keyDown', { ...namedKey(name), ...Object.assign(held, { [flag]: true }) });
    try {
      return await action();
    } finally {
      for (const [name, flag] of keys.reverse())
        await this.#send('keyUp', { ...namedKey(name), ...Object.assign(held, { [flag]: false }) });
    }
  }

  async insert(element: Element, text: string, asPaste: boolean): Promise<void> {
    // A real paste would take the place of what the app, or the person, has copied.
    if (asPaste) paste(element, new Map([['text/plain', text]]), 'insertText');
    else await this.#input.send('Input.insertText', { text });
    await nextTask();
  }
}
