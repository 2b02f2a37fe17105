import { ownBrowser } from '../base/own-browser.js';
import { whileConnected } from '../page/connection-state.js';
import type { Hands } from './hands.js';
import { mayAwaitConsent, RealInput } from './real-input.js';
import { RealKeyboard } from './real-keyboard.js';
import { RealPointer } from './real-pointer.js';
import { ScriptKeyboard } from './script-keyboard.js';
import { ScriptPointer } from './script-pointer.js';

export type Devices = Pick<Hands, 'pointer' | 'keyboard'>;

const scriptDevices = whileConnected((stop): Devices => {
  const pointer = new ScriptPointer(stop);
  return { pointer, keyboard: new ScriptKeyboard(() => pointer.lastPressed(), stop) };
});

const realDevices = whileConnected((stop): Devices | undefined => {
  const browser = ownBrowser();
  if (!browser) return undefined;
  const input = new RealInput(browser);
  stop.addEventListener('abort', () => input.endAct());
  return { pointer: new RealPointer(input), keyboard: new RealKeyboard(input) };
});

/** The pointer and the keyboard for an act. In an opened page the browser makes their events, and elsewhere a script. */
export const devicesNow = (): Devices => (mayAwaitConsent() ? undefined : realDevices()) ?? scriptDevices();
