import { escapeRegExp } from '../util.js';
import { addMasker, type Masker, REDACTED } from './mask.js';

// Custom selects claim to be a new password, to keep the browser's own suggestions away.
const PASSWORD_FIELD = 'input[type=password i],input[autocomplete*=password i]:not([role=combobox])';
// Masking anything shorter would garble ordinary text, and give the password away by where it did.
const SHORTEST_MASKED = 6;
const LONGEST_MASKED = 4096;
const MOST_KEPT = 32;

/** Values that must not leave the page, wherever the app has copied them: passwords and the relay's token. */
export interface Secrets {
  /** True also for a password field that has since been switched to show its text. */
  isPassword: (element: Element) => boolean;
  /** Finds the passwords that nobody typed, such as those that the app filled in. */
  search(): void;
  masker: Masker;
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
function patternsOf(secret: string): string[] {
  const drawn = secret.replace(/\s+/g, ' ').trim();
  const forms = new Set([secret, drawn].filter(({ length }) => length >= SHORTEST_MASKED));
  return [...forms].map((form) => Array.from(form.slice(0, LONGEST_MASKED), spellingsOf).join(''));
}

export function watchSecrets(stop: AbortSignal): Secrets {
  const fields = new WeakSet<Element>();
  // The last value stays after its field is emptied, since that is when a login form logs or stores it.
  const values = new Map<Element, string>();
  let pattern: RegExp | undefined;
  let token: string | undefined;
  let isSearched = false;

  function isPassword(element: Element): boolean {
    if (!fields.has(element) && !(element.localName === 'input' && element.matches(PASSWORD_FIELD))) return false;
    fields.add(element);
    const { value } = element as HTMLInputElement;
    if (value.length < SHORTEST_MASKED || values.get(element) === value) return true;
    values.set(element, value);
    if (values.size > MOST_KEPT) values.delete(values.keys().next().value as Element);
    pattern = undefined;
    return true;
  }

  /** Once for a whole run of cuts. */
  function search(): void {
    if (isSearched) return;
    isSearched = true;
    queueMicrotask(() => (isSearched = false));
    document.querySelectorAll(PASSWORD_FIELD).forEach(isPassword);
  }

  const masker: Masker = (text, afresh) => {
    if (afresh) search();
    if (!pattern) {
      const secrets = [...values.values(), token ?? ''].sort((a, b) => b.length - a.length);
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
  return { isPassword, search, masker, setToken };
}
