// A new document does not know what was typed in the last. The passwords reach it in two halves, of which each alone is
// noise: a one-time pad that stays in the tab, and the text under that pad, which goes through the relay.

import { tabMemory } from '../base/util.js';
import type { Password, Secrets } from './secrets.js';

const PAD = 'pad';
const LONGEST = 4000;

/** Gives the half for the relay. */
export function sealPasswords(secrets: Secrets): number[] | undefined {
  const passwords = secrets.passwords();
  let bytes = new TextEncoder().encode(JSON.stringify(passwords));
  for (; bytes.length > LONGEST; bytes = new TextEncoder().encode(JSON.stringify(passwords))) passwords.shift();
  if (!passwords.length) return undefined;
  const pad = crypto.getRandomValues(new Uint8Array(bytes.length));
  return tabMemory(PAD, pad.join()) ? Array.from(bytes, (byte, index) => byte ^ (pad[index] ?? 0)) : undefined;
}

export function adoptPasswords(secrets: Secrets, sealed: number[] | undefined): void {
  const pad = sealed && tabMemory(PAD)?.split(',').map(Number);
  if (!sealed || pad?.length !== sealed.length) return;
  try {
    const bytes = Uint8Array.from(sealed, (byte, index) => byte ^ (pad[index] ?? 0));
    secrets.adopt(JSON.parse(new TextDecoder().decode(bytes)) as Password[]);
  } catch {
    // The pad is another act's.
  }
}
