// Finds the secrets in free text, such as a log line, a URL or markup.

import { clip, REDACTED } from '../base/mask.js';
import { isSecret, namesSecret, secrecyOf, type Setting, settingOf } from './names.js';

/** Harmless as the keys of an object, but credentials in a URL. */
export const SECRET_IN_URL = /^(key|code|sig|ticket)$/i;

/** Each is a secret by its look alone. What the group holds stays. */
const SHAPES = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,9}-----)(?:[^"'-]|-(?!-))+/g,
  /\b(Bearer +)(?!token\b)[\w.~+/=-]+/gi,
  /\b(Basic +)(?=[A-Za-z+/]*[\d=]|[A-Za-z]+[a-z][A-Z])[\w+/=]{8,}/g,
  /()\beyJ[\w-]{6,}(?:\.[\w-]*)*/g,
  /()\b(?:[sr]k_(?:live|test)_|whsec_|sk-|gh[pousr]_|github_pat_|glpat-|npm_|xox[abps]-|AIza|A[KS]IA)(?=[a-z_-]{0,20}[A-Z\d])[\w-]{16,}/g,
  /(\/\/)[^\s/?#"]{1,2000}(?=@)/g,
];

/** In quotes, which are escaped where the text is itself inside JSON. The end may have been cut off. */
const QUOTED = /(\\*["'])((?:\\.|[^\\])*?)(?:\1|\\*$)/.source;
/** A name and what joins it to its value, a bracket, or a quoted text. */
const PIECES = /(?<![\w-])([\w-]{1,100})(?:\]|%5D)?(?:\\*["'])? ?(?:=>|[:=]|%3D) *|[[\]{}]|\\*"/gi;
/** An unquoted value that starts with one of these is the start of a sentence. */
const OPENING_WORD = /^(is|was|has|must|should|can|cannot|does|did|not?|too|the|this|an?|please|failed)\b[ ']/i;
const DEEPEST = 20;

function valueAt(text: string, start: number, bare: RegExp): { quote: string; value: string; end: number } | undefined {
  const pattern = new RegExp(`${QUOTED}|${bare.source}`, 'sy');
  pattern.lastIndex = start;
  const [all, quote = '', value = all] = pattern.exec(text) ?? [];
  return value === undefined ? undefined : { quote, value, end: pattern.lastIndex };
}

/** Hides the value in `password=x`, `token: x`, `'pin' => 1` and `"secrets":{"a":["x"]}`. */
function redactPairs(text: string, hasFailed?: boolean): string {
  const pieces = new RegExp(PIECES);
  /** The objects and lists that are open. */
  const open: (Setting & { isList?: boolean })[] = [];
  let [redacted, copied] = ['', 0];
  for (let match; (match = pieces.exec(text));) {
    const [piece, key] = match;
    const outer = open.at(-1) ?? { hasFailed };
    if (/^[[{]$/.test(piece) && open.length < DEEPEST) open.push({ ...outer, isList: piece === '[' });
    if (/^[\]}]$/.test(piece)) open.pop();
    if (!key && !(piece.endsWith('"') && outer.isList && outer.secrecy)) continue;

    const inUrl = /[?&#]/.test(text.charAt(match.index - 1));
    const start = key ? pieces.lastIndex : match.index;
    let setting: Setting = key ? settingOf(key, outer, () => undefined) : outer;
    if (key && inUrl && SECRET_IN_URL.test(key)) setting = { secrecy: 'password' };
    if (text.startsWith(REDACTED, start)) pieces.lastIndex = start + REDACTED.length;
    else if (/[[{]/.test(text.charAt(start)) && open.length < DEEPEST) {
      open.push({ ...setting, isList: text[start] === '[' });
      pieces.lastIndex = start + 1;
    } else if (setting.secrecy) {
      // A header's value runs to the end of its line.
      const isHeader = !open.length && /cookie|authori/i.test(key ?? '');
      const found = valueAt(text, start, inUrl ? /[^\s&#"']+/ : isHeader ? /[^\n]+/ : /[^\s,;&}\]]+/);
      if (!found) continue;
      const { quote, value, end } = found;
      const isWording = !quote && OPENING_WORD.test(text.slice(start, start + 12));
      const isHidden = !isWording && isSecret(!quote && /^\d{1,9}$/.test(value) ? Number(value) : value, setting);
      if (isHidden) [redacted, copied] = [redacted + text.slice(copied, start) + quote + REDACTED + quote, end];
      if (isHidden || !key) pieces.lastIndex = end;
    }
  }
  return redacted + text.slice(copied);
}

/** A tag, or an object with none inside it. */
const RECORD = /<[a-z][^<>]{1,4000}>|\{[^{}]{1,4000}\}/gi;
const NAMING = /\b(?:name|key|field|header|path|param|property|id|type)\\*["']? ?[:=] ?\\*["']?([\w./[\]-]+)/gi;
const VALUE = new RegExp(
  `(\\b(?:value|content)\\\\*["']? ?[:=] ?)(?:${QUOTED.replace('\\1', '\\2')}|([^\\s,>}[{]+))`,
  'gis',
);

/** Hides a value that stands beside its name: `<meta name="csrf-token" content="x">`, or `{"path":"/pin","value":1}`. */
function redactRecord(record: string): string {
  const secrecy = secrecyOf(Array.from(record.matchAll(NAMING), ([, name]) => name).find(namesSecret));
  if (!secrecy) return record;
  return record.replace(VALUE, (all, start: string, quote = '', quoted?: string, bare?: string) =>
    isSecret(quoted ?? bare, { secrecy }) ? `${start}${quote as string}${REDACTED}${quote as string}` : all,
  );
}

const redactElement = (all: string, start: string, tag: string, content: string): string =>
  isSecret(content, { secrecy: secrecyOf(tag) }) ? start + REDACTED : all;

/** Every rule above needs one of these. Most texts have none, and one search is much cheaper than nine. */
const MAY_HOLD_SECRET = new RegExp(['[:=<%]', ...SHAPES.map(({ source }) => source)].join('|'), 'i');

export function redactText(text: string, hasFailed?: boolean): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  const shapeless = SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${REDACTED}`), text);
  const apart = shapeless
    .replace(RECORD, redactRecord)
    .replace(/(<([\w:-]+)(?: [^<>]{0,500})?>)([^<]+)(?=<\/|$)/g, redactElement);
  return redactPairs(apart, hasFailed);
}

/** A diagnostic text as it may leave the page: without secrets or credentials, and at most `length` characters. */
export const scrub = (text: string, length: number): string => clip(text, length, redactText);
