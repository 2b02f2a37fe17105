// What a gesture speaks to. The events are a script's, or in an opened page the browser's own.

import type { Key, Modifiers } from './keys.js';
import type { Spot } from './reach.js';

export type Button = 'left' | 'middle' | 'right';

export interface Point {
  x: number;
  y: number;
}

export interface PressManner {
  button?: Button;
  /** Which click of a series this is. */
  clicks?: number;
  modifiers?: Modifiers;
}

/** A button that is down. `release` or `abandon` must follow. */
export interface Press {
  /** A spot may be in another frame. */
  moveTo(place: Point | Spot): Promise<void>;
  /** Gives `dropped` where this became an HTML drag, which tells whether anything took the drop. */
  release(): Promise<{ dropped?: boolean }>;
  abandon(): void;
}

export interface Pointer {
  /** The browser makes its events. */
  readonly isReal?: boolean;
  /** `isInReach` tells whether the spot could be reached with nothing hovered. */
  moveTo(spot: Spot, modifiers?: Modifiers, isInReach?: () => boolean): Promise<void>;
  /** Moves there, and stays. Gives a note on what a real mouse would have done besides. */
  hover(spot: Spot): Promise<string | undefined>;
  press(spot: Spot, manner?: PressManner): Promise<Press>;
  /** `scroll` does what the browser would. Gives false if the app prevented that. */
  turnWheel(spot: Spot, distances: Point, scroll: () => void): Promise<boolean>;
  /** Called as the page settles, since something else may have come under the pointer. */
  catchUp(): void;
  endAct(): void;
}

export interface KeyManner {
  /** What the key does unless the app prevents it, in place of what it usually does. */
  effect?: (element: Element) => void;
  onUnprevented?: () => void;
  /** Awaited while the key is down. */
  hold?: () => unknown;
}

export interface Keyboard {
  /** The browser makes its events, and so also sends `change` by itself. */
  readonly isReal?: boolean;
  /** Presses and releases a key. Gives a note on what a real key would have done besides. */
  stroke(key: Key, manner?: KeyManner): Promise<string | undefined>;
  /** Holds modifier keys down for as long as `action` takes. */
  holding<Result>(modifiers: Modifiers, action: () => Promise<Result>): Promise<Result>;
  /** Puts a text in at the caret all at once. An editor takes it `asPaste`. */
  insert(element: Element, text: string, asPaste: boolean): Promise<void>;
}

export interface Hands {
  pointer: Pointer;
  keyboard: Keyboard;
  signal: AbortSignal;
  /** Resolves once the page has done what the last step set off, or after `cap` ms. */
  lull(cap: number): Promise<void>;
}

/** For a key that only the app's own handlers should act on. */
export const APP_ONLY: KeyManner = { effect: () => undefined };

/** A key with its modifiers. */
export const chord = (keyboard: Keyboard, key: Key, manner?: KeyManner): Promise<string | undefined> =>
  keyboard.holding(key, () => keyboard.stroke(key, manner));
