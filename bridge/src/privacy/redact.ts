import { clip, REDACTED } from './mask.js';

const SENSITIVE =
  /passw(or)?d|passphrase|passcode|token|secret|authori[sz]ation|cookie|credential|session|signature|(api|access|private)[-_ ]?key|card[-_ ]?number|jwt|[cx]srf|(^|[^a-z])(pass|pwd|auth|otp|pin|cvv|cvc|ssn)$/i;

// Harmless as the keys of an object, but credentials in a URL.
const SENSITIVE_IN_URL = /^(key|code|sig|sid|ticket)$/i;

export function isSensitiveKey(key: unknown): boolean {
  return typeof key === 'string' && key.length <= 80 && SENSITIVE.test(key.replace(/([a-z])([A-Z])/g, '$1_$2'));
}

/** Hides the value in `password=x`, `token: x` and `"secret":"x"`, also inside JSON that was itself quoted. */
function redactPairs(text: string): string {
  const keys = /(?<![\w-])([\w-]+)(?:\]|%5D)?(?:\\?["'])? ?(?:[:=]|%3D) */gi;
  let redacted = '';
  let copied = 0;
  for (let match; (match = keys.exec(text));) {
    const key = match[1] ?? '';
    const inUrl = /[?&#]/.test(text.charAt(match.index - 1));
    if (!isSensitiveKey(key) && !(inUrl && SENSITIVE_IN_URL.test(key))) continue;
    // A header's value runs to the end of its line.
    const bare = inUrl ? /[^\s&#"']+/ : /cookie|authori/i.test(key) ? /[^\n]+/ : /[^\s,;&}]+/;
    const quotedOrBare = /^(?:\[REDACTED\]|(\\?["'])(?:\\.|[^\\])*?(?:\1|\\?$)|\[[^\]]*\]?|\{[^}]*\}?|BARE)/.source;
    const value = new RegExp(quotedOrBare.replace('BARE', bare.source), 's').exec(text.slice(keys.lastIndex));
    if (!value) continue;
    const quote = value[1] ?? '';
    redacted += text.slice(copied, keys.lastIndex) + quote + REDACTED + quote;
    copied = keys.lastIndex += value[0].length;
  }
  return redacted + text.slice(copied);
}

/** Hides credentials in free text and in URLs. */
function redactText(text: string): string {
  return redactPairs(
    text
      .replace(/\b(Bearer) +[\w.~+/=-]+/gi, `$1 ${REDACTED}`)
      .replace(/\bBasic +(?=[A-Za-z+/]*[\d=]|[A-Za-z]+[a-z][A-Z])[\w+/=]{8,}/g, `Basic ${REDACTED}`)
      .replace(/\beyJ[\w-]{6,}(\.[\w-]*)*/g, REDACTED)
      .replace(/\/\/[^\s/?#"]{1,2000}@/g, `//${REDACTED}@`),
  );
}

/** A diagnostic text as it may leave the page: without secrets or credentials, and at most `length` characters. */
export const scrub = (text: string, length: number): string => clip(text, length, redactText);
