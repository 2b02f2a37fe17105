// The keyboard. Its keys go to whatever has the focus.

import { dispatch, viewOf } from '../read/dom.js';
import { focused } from '../read/tree.js';
import { nextTask } from '../watch/clock.js';
import { onPress, onRelease } from './key-defaults.js';
import { isCharacter, type Key, MODIFIERS, type Modifiers, namedKey } from './keys.js';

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

/** Presses and releases a key, doing `effect` unless the app prevents it. Gives the effect's note. */
export async function stroke(key: Key, effect = onPress, hold: () => unknown = nextTask): Promise<string | undefined> {
  const pressedOn = focused();
  const own = MODIFIERS[key.key as keyof typeof MODIFIERS] as string | undefined;
  const isAllowed = fire('keydown', own ? { ...key, [own]: true } : key);
  // Between a person's events, a framework gets to render.
  await Promise.resolve();
  const isTyping = (isCharacter(key) || key.key === 'Enter') && !key.ctrlKey && !key.metaKey && !key.altKey;
  try {
    return (isAllowed && (!isTyping || fire('keypress', key)) && effect(focused(), key)) || undefined;
  } finally {
    await hold();
    if (fire('keyup', key) && isAllowed && focused() === pressedOn) onRelease(pressedOn, key);
  }
}

/** Holds modifier keys down for as long as `action` takes. */
export async function holding<Result>(modifiers: Modifiers, action: () => Promise<Result>): Promise<Result> {
  const held: Modifiers = {};
  const keys = Object.entries(MODIFIERS).filter(([, flag]) => modifiers[flag]);
  for (const [name, flag] of keys) fire('keydown', { ...namedKey(name), ...Object.assign(held, { [flag]: true }) });
  try {
    return await action();
  } finally {
    for (const [name, flag] of keys.reverse())
      fire('keyup', { ...namedKey(name), ...Object.assign(held, { [flag]: false }) });
  }
}

/** A key with its modifiers. */
export const chord = (key: Key, effect = onPress): Promise<string | undefined> =>
  holding(key, () => stroke(key, effect));
