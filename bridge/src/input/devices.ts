import { whileConnected } from '../connection-state.js';
import { ownBrowser } from '../own-browser.js';
import type { Hands } from './hands.js';
import { RealInput } from './real-input.js';
import { RealKeyboard } from './real-keyboard.js';
import { RealPointer } from './real-pointer.js';
import { ScriptKeyboard } from './script-keyboard.js';
import { ScriptPointer } from './script-pointer.js';

/** The page's one pointer and one keyboard. In an opened page the browser makes their events, and elsewhere a script. */
export const devicesOfPage = whileConnected((stop): Pick<Hands, 'pointer' | 'keyboard'> => {
  const browser = ownBrowser();
  if (browser) {
    const input = new RealInput(browser);
    stop.addEventListener('abort', () => input.endAct());
    return { pointer: new RealPointer(input), keyboard: new RealKeyboard(input) };
  }
  const pointer = new ScriptPointer(stop);
  return { pointer, keyboard: new ScriptKeyboard(() => pointer.lastPressed(), stop) };
});
