// The keys of a US keyboard, and how people write them.

import { quote } from '../base/mask.js';
import { refuse } from '../base/util.js';

export interface Modifiers {
  ctrlKey?: boolean;
  shiftKey?: boolean;
  altKey?: boolean;
  metaKey?: boolean;
}

export interface Key extends Modifiers {
  key: string;
  code: string;
  keyCode: number;
}

export const isMac = /^(Mac|iP)/.test(navigator.platform);

// prettier-ignore
const NAMED: Record<string, number> = {
  Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Pause: 19, CapsLock: 20, Escape: 27, Space: 32,
  PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45,
  Delete: 46, Meta: 91, ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

// prettier-ignore
const ALIASES: Record<string, string> = {
  ctrl: 'Control', cmd: 'Meta', command: 'Meta', option: 'Alt', esc: 'Escape', return: 'Enter', del: 'Delete',
  spacebar: 'Space', left: 'ArrowLeft', up: 'ArrowUp', right: 'ArrowRight', down: 'ArrowDown',
  controlormeta: isMac ? 'Meta' : 'Control', mod: isMac ? 'Meta' : 'Control',
};

const NAMES = new Map([
  ...Object.keys(NAMED).map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries(ALIASES),
]);

/** As on a US keyboard: the characters of each key, its code and its legacy number. */
// prettier-ignore
const PUNCTUATION: [string, string, number][] = [
  [' ', 'Space', 32], [';:', 'Semicolon', 186], ['=+', 'Equal', 187], [',<', 'Comma', 188], ['-_', 'Minus', 189],
  ['.>', 'Period', 190], ['/?', 'Slash', 191], ['`~', 'Backquote', 192], ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220], [']}', 'BracketRight', 221], ['\'"', 'Quote', 222],
  ...[...')!@#$%^&*('].map((shifted, digit): [string, string, number] => [digit + shifted, `Digit${digit}`, 48 + digit]),
];

export const MODIFIERS = { Control: 'ctrlKey', Alt: 'altKey', Shift: 'shiftKey', Meta: 'metaKey' } as const;

let segmenter: Intl.Segmenter | undefined;

export const charactersOf = (text: string): string[] =>
  Array.from((segmenter ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);

export const isCharacter = ({ key }: Key): boolean => !Object.hasOwn(NAMED, key);

export function characterKey(key: string): Key {
  const upper = key.toUpperCase();
  if (/^[a-z]$/i.test(key)) return { key, code: `Key${upper}`, keyCode: upper.charCodeAt(0), shiftKey: key === upper };
  const [characters = '', code = '', keyCode = 0] = PUNCTUATION.find(([both]) => both.includes(key)) ?? [];
  return { key, code, keyCode, shiftKey: characters[1] === key };
}

export function namedKey(name: string): Key {
  if (name === 'Space') return characterKey(' ');
  return { key: name, code: name in MODIFIERS ? `${name}Left` : name, keyCode: NAMED[name] ?? 0 };
}

const nameOf = (written: string): string => NAMES.get(written.toLowerCase().replace(/[ _-]/g, '')) ?? '';

/** Reads `Shift`, `ctrl` and the like. Gives nothing if one of them is no modifier. */
function parseModifiers(names: string[]): Modifiers | undefined {
  const flags = names.map((name) => MODIFIERS[nameOf(name) as keyof typeof MODIFIERS] as string | undefined);
  return flags.includes(undefined) ? undefined : (Object.fromEntries(flags.map((flag) => [flag, true])) as Modifiers);
}

/** Reads the argument `modifiers`. */
export function heldKeys(names: unknown[] = []): Modifiers {
  const held = parseModifiers(names.map(String));
  if (!held) throw refuse('"modifiers" may hold Shift, Control, Alt and Meta');
  return held;
}

const shifted = (character: string): string =>
  /^[a-z]$/.test(character)
    ? character.toUpperCase()
    : (PUNCTUATION.find(([both]) => both[0] === character)?.[0][1] ?? character);

/** Reads `Enter`, `a`, `ctrl+shift+P` or `Control++`. */
export function parseKey(combination: string): Key {
  const parts = combination === ' ' ? [' '] : combination.trim().split(/\s*\+\s*(?=.)/);
  const last = (parts.pop() ?? '').replace(/^(?:Key([A-Z])|Digit(\d))$/, (code) => code.slice(-1).toLowerCase());
  const held = parseModifiers(parts);
  if (!held || !(nameOf(last) || charactersOf(last).length === 1)) {
    throw refuse(
      `Unknown key ${quote(combination, 100)}. Give a character or a name such as Enter, Tab, Escape or ArrowDown, after any of Control+, Alt+, Shift+ and Meta+`,
    );
  }
  // The A of Control+A is a way of writing, and does not mean Shift.
  const plain = parts.length && /^[A-Z]$/.test(last) ? last.toLowerCase() : last;
  return { ...(nameOf(last) ? namedKey(nameOf(last)) : characterKey(held.shiftKey ? shifted(plain) : plain)), ...held };
}
