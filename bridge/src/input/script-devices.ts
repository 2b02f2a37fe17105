import { whileConnected } from '../connection-state.js';
import type { Hands } from './hands.js';
import { ScriptKeyboard } from './script-keyboard.js';
import { ScriptPointer } from './script-pointer.js';

/** The page's one pointer and one keyboard, whose events a script makes. */
export const scriptDevices = whileConnected((stop): Pick<Hands, 'pointer' | 'keyboard'> => {
  const pointer = new ScriptPointer(stop);
  return { pointer, keyboard: new ScriptKeyboard(() => pointer.lastPressed(), stop) };
});
