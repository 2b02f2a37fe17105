// Typing a word at a time. A render for each key would be most of the time that a form takes.

import type { TextField } from '../read/controls.js';
import { focused } from '../read/tree.js';
import { nextFrame, nextTask } from '../watch/clock.js';
import { edit } from './editing.js';
import type { Hands, Keyboard } from './hands.js';
import { characterKey, charactersOf } from './keys.js';

/** What may end a tag. */
export const SEPARATOR = /([,;\s])/;

/** Sends every key, and all the text with the last. Stops at a key that the page prevents. */
async function strokeWord(word: string, keyboard: Keyboard): Promise<void> {
  const keys = charactersOf(word).map(characterKey);
  let taken = 0;
  const take = (element: Element): undefined => void (++taken === keys.length && edit(element, 'insertText', word));
  for (const [index, key] of keys.entries()) {
    await keyboard.stroke(key, { effect: take, hold: () => index === keys.length - 1 && nextTask() });
    if (taken === index) return;
  }
}

/**
 * Replaces a field's text, which is selected, until the page does something of its own with it. Gives the text that
 * is left, or nothing if all has to be typed again.
 */
export async function putWords(
  field: TextField,
  text: string,
  { keyboard, signal }: Hands,
): Promise<string | undefined> {
  let typed = '';
  for (const word of text.split(SEPARATOR).filter(Boolean)) {
    signal.throwIfAborted();
    // As keys, a line break or a tab would send a message or leave the field.
    if (/[\n\t]/.test(word) || focused() !== field) break;
    await strokeWord(word, keyboard);
    typed += word;
    if (field.value === typed) continue;
    await nextFrame();
    if (SEPARATOR.test(word)) break;
    if (field.value !== typed) return undefined;
  }
  return text.slice(typed.length);
}
