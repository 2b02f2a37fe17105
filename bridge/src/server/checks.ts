// WU's three helpers.

import { createHash, timingSafeEqual } from 'node:crypto';
import { Core, toJson } from './core.js';

let core: Core | undefined;

/** With no list, the allowed origins are `http` and `https` on exactly `localhost`, `127.0.0.1` and `[::1]`. */
export function isOriginAllowed(origin: unknown, allowedOrigins: ReadonlySet<string> | null = null): boolean {
  const list = allowedOrigins && Array.from(allowedOrigins, String);
  return typeof origin === 'string' && !!(core ??= new Core()).call('is_origin_allowed', 0, toJson([origin, list]));
}

/** Compares in constant time. `expectedDigest` is the 32 bytes of the token's SHA-256, and anything else throws. */
export function tokenMatches(candidate: unknown, expectedDigest: Uint8Array): boolean {
  return (
    typeof candidate === 'string' && timingSafeEqual(createHash('sha256').update(candidate).digest(), expectedDigest)
  );
}

/** Whether it starts with `wu:`, `system:` or `app:`. */
export function isReservedEvent(eventName: unknown): boolean {
  return typeof eventName === 'string' && !!(core ??= new Core()).call('is_reserved_event', 0, eventName);
}
