import { addMasker, type Masker, REDACTED } from '../base/mask.js';
import { soon } from '../base/native-clock.js';
import { escapeRegExp } from '../base/util.js';

// Custom selects claim to be a new password, to keep the browser's own suggestions away.
const PASSWORD_FIELD = 'input[type=password i],input[autocomplete*=password i]:not([role=combobox])';
// Masking anything shorter would garble ordinary text, and give the password away by where it did.
const SHORTEST_MASKED = 6;
const LONGEST_MASKED = 4096;
const MOST_KEPT = 32;
const MOST_PAGE_TEXT = 100_000;
const WORDS = /^[\p{L} ]+$/u;

/** `isPageWord` is for one that the page had among its own words before it was typed. */
export type Password = [value: string, isPageWord: boolean];

/** Values that must not leave the page, wherever the app has copied them: passwords and the relay's token. */
export interface Secrets {
  /** True also for a password field that has since been switched to show its text. */
  isPassword: (element: Element) => boolean;
  /** Finds the passwords that nobody typed, such as those that the app filled in. */
  search(): void;
  masker: Masker;
  /** Those that are known, for the document that an act is about to load. */
  passwords(): Password[];
  adopt(passwords: Password[]): void;
  /** The relay's, once it is known. */
  setToken(token?: string): void;
}

/** A pattern for one character: as it is, or as JSON or a URL would write it. */
function spellingsOf(character: string): string {
  const inForm = new URLSearchParams({ '': character }).toString().slice(1);
  const spellings = new Set([JSON.stringify(character).slice(1, -1), inForm, inForm.replace('+', '%20'), character]);
  return `(?:${[...spellings].map(escapeRegExp).join('|')})`;
}

/** A page draws a run of spaces as one, and none at the ends. */
function patternsOf([secret, isPageWord]: Password): string[] {
  const drawn = secret.replace(/\s+/g, ' ').trim();
  const forms = new Set([secret, drawn].filter(({ length }) => length >= SHORTEST_MASKED));
  // A gap in "secretary" or in "Forgot password?" would give it away. A word of the page's is hidden only as a value.
  const [before, after] = isPageWord
    ? ['(?<=^|[="\']|: )', '(?=$|["\'&,;\\\\])']
    : /^[a-z ]+$/i.test(secret)
      ? ['(?<!(?<![%\\\\]\\w?)[a-zA-Z])', '(?![a-z])']
      : ['', ''];
  return [...forms].map((form) => before + Array.from(form.slice(0, LONGEST_MASKED), spellingsOf).join('') + after);
}

const pageWords = (): string => document.body?.textContent.slice(0, MOST_PAGE_TEXT).toLowerCase() ?? '';

export function watchSecrets(stop: AbortSignal): Secrets {
  /** Each with the page's words, as they were when the field was first seen. */
  const fields = new WeakMap<Element, string>();
  // The last value stays after its field is emptied, since that is when a login form logs or stores it.
  const values = new Map<unknown, Password>();
  let pattern: RegExp | undefined;
  let token: string | undefined;
  let isSearched = false;

  function keep(owner: unknown, password: Password): void {
    values.set(owner, password);
    if (values.size > MOST_KEPT) values.delete(values.keys().next().value);
    pattern = undefined;
  }

  function isPassword(element: Element): boolean {
    if (!fields.has(element) && !(element.localName === 'input' && element.matches(PASSWORD_FIELD))) return false;
    const { value } = element as HTMLInputElement;
    if (!fields.has(element)) fields.set(element, pageWords());
    if (value.length >= SHORTEST_MASKED && values.get(element)?.[0] !== value)
      keep(element, [value, WORDS.test(value) && !!fields.get(element)?.includes(value.toLowerCase())]);
    return true;
  }

  /** Once for a whole run of cuts. */
  function search(): void {
    if (isSearched) return;
    isSearched = true;
    soon(() => (isSearched = false));
    document.querySelectorAll(PASSWORD_FIELD).forEach(isPassword);
  }

  const masker: Masker = (text, afresh) => {
    if (afresh) search();
    if (!pattern) {
      const secrets = [...values.values(), [token ?? '', false] as Password].sort(([a], [b]) => b.length - a.length);
      // Our own mark comes first, so that masking twice changes nothing.
      pattern = new RegExp([escapeRegExp(REDACTED), ...secrets.flatMap(patternsOf)].join('|'), 'g');
    }
    return text.replace(pattern, REDACTED);
  };
  addMasker(masker, stop);

  const noteField = (event: Event): void => {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement) isPassword(target);
  };
  for (const type of ['input', 'focusin']) addEventListener(type, noteField, { capture: true, signal: stop });

  const setToken = (known?: string): void => void ([token, pattern] = [known, undefined]);
  const adopt = (passwords: Password[]): void => passwords.forEach((password) => keep(password[0], password));
  return { isPassword, search, masker, passwords: () => [...values.values()], adopt, setToken };
}
