// What a value's name says of it, and so whether the value is hidden.

/**
 * - `password`: a person chooses or types it, so it may be a number or have spaces.
 * - `token`: a program makes it, so it is text with no spaces.
 * - `near`: the name only mentions a secret, as `session_date` does. Such a value is hidden if it looks random.
 */
export type Secrecy = 'password' | 'token' | 'near' | undefined;

/** Where a value stands. */
export interface Setting {
  secrecy?: Secrecy;
  /** A plural, such as `max_tokens`, whose number is a count. */
  isPlural?: boolean;
  /** In a failed answer or under `errors`, any sentence is a reason. In a request, where it is `false`, none is. */
  hasFailed?: boolean;
}

const LONGEST_NAME = 100;
/** A smaller number is a status or a count. */
const SMALLEST_TOKEN = 1000;
const PASSWORD =
  /(pass ?(word|wd|phrase|code)|secret|mnemonic|seed phrase|cookie|authori[sz]ation|card ?(number|no)|\b(pass|pwd?|t?otp|pin|cvv|cvc|ssn)|\b(t?otp|pin|mfa|2 ?fa|factor|sms|one time|verif\w+|confirm\w*|auth\w*|recovery|backup|reset|security|login|access|activation|invite) ?code)s?$/;
const TOKEN =
  /(token|credential|signature|jwt|bearer|[cx]srf|verifier|sess(ion)? ?id|\b(auth|sid|session)|(api|app|access|auth|private|secret|signing|encryption|license|session|master|ssh|client|subscription|service|account) ?key)s?$/;
const NEAR = /pass ?w|token|secret|session|credential|cookie|\b(o?auth|key)\b/;
/** These leave a secret's name one: `password_confirmation`. */
const SUFFIX =
  /( (confirm|confirmation|repeat|again|hash|digest|value|raw|plain|string|header|pem|base|hex|new|old|\d+))+$/;
/** Inside an object with a secret's name, the parts that are the secret. */
const CONTENT = /^((default|current|new|old|raw)? ?value|current|new|old|raw|id|key|code|access|refresh)$/;
/** And the parts that tell about it. */
const ABOUT = /\b(errors?|messages?|reason|detail|type|status|label|name|kind|hint|placeholder|expires|at|length|ref)$/;
const FAILURE = /\b(errors?|violations|messages?)$/;

const VERDICT =
  /required|invalid|incorrect|wrong|missing|expired|revoked|blank|empty|taken|mismatch|weak|too.?(short|long|common)/
    .source;
const PLAIN_WORD = new RegExp(
  `^(${VERDICT}|true|false|null|nil|none|undefined|bearer)[.!]?$|^[^\\p{L}\\d]{0,3}$`,
  'iu',
);
const REASON = new RegExp(`\\b(${VERDICT}|must|should|cannot|can't|at least|not|failed)\\b`, 'i');

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z\d])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .trim()
    .toLowerCase();

export function secrecyOf(name: unknown): Secrecy {
  if (typeof name !== 'string' || name.length > LONGEST_NAME) return undefined;
  const words = wordsOf(name);
  const stem = words.replace(SUFFIX, '');
  return PASSWORD.test(stem) ? 'password' : TOKEN.test(stem) ? 'token' : NEAR.test(words) ? 'near' : undefined;
}

export const namesSecret = (name: unknown): boolean => /^(password|token)$/.test(secrecyOf(name) ?? '');

const looksRandom = (text: string): boolean =>
  /^[\w.+/=%~:-]{16,}$/.test(text) && /[a-z]\d.*[a-z]\d.*[a-z]/i.test(text) && !/^(\/|https?:|\d{4}-\d\d-)/.test(text);

function isSentence(text: string, hasFailed?: boolean): boolean {
  // Chinese and Japanese have no spaces.
  const hasWords = /\p{L}\s+\p{L}|[\u3040-\u9fff]{3}/u.test(text);
  return hasWords && !/^(Basic|Bearer|Digest|Token) \S+$|=/.test(text) && (hasFailed ?? REASON.test(text));
}

/** For a text or a number. An object is never hidden whole. */
export function isSecret(value: unknown, { secrecy, isPlural, hasFailed }: Setting): boolean {
  if (typeof value === 'number' || typeof value === 'bigint')
    return secrecy === 'password' || (secrecy === 'token' && !isPlural && value >= SMALLEST_TOKEN);
  if (typeof value !== 'string' || !secrecy) return false;
  if (secrecy === 'near') return looksRandom(value);
  return !PLAIN_WORD.test(value) && !isSentence(value, secrecy === 'token' || hasFailed);
}

const NAME_FIELDS = ['name', 'key', 'field', 'header', 'path', 'param', 'Name', 'Key', 'type'];

/** The setting of a part of an object or a list. `read` gives another part of it. */
export function settingOf(key: string | number, outer: Setting, read: (key: string | number) => unknown): Setting {
  if (typeof key === 'number') {
    const isPair = key === 1 && read('length') === 2 && !outer.secrecy;
    return isPair ? { ...outer, secrecy: namesSecret(read(0)) ? secrecyOf(read(0)) : undefined } : outer;
  }
  const words = key.length > LONGEST_NAME ? '' : wordsOf(key);
  const place = { isPlural: words.endsWith('s'), hasFailed: FAILURE.test(words) || outer.hasFailed };
  const own = /^(default |new |old )?(val|value|content)$/.test(words)
    ? secrecyOf(NAME_FIELDS.map(read).find(namesSecret))
    : secrecyOf(key);
  const { secrecy: around } = outer;
  if (!around || around === 'near' || (own && own !== 'near') || ABOUT.test(words)) return { ...place, secrecy: own };
  // Each of `cookies` or `secrets` is one. Most of an `auth` or a `session` is not.
  return { ...place, secrecy: around === 'password' || CONTENT.test(words) ? around : 'near' };
}
