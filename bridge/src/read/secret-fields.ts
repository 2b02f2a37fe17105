import type { Page } from '../page/page.js';
import { namesSecret } from '../privacy/names.js';
import { isField } from './controls.js';
import { attributeOf } from './dom.js';

const SECRET_KINDS = /\b(one-time-code|cc-(number|csc|exp\S*))\b/i;

function isNamedAsSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  const attributes = ['name', 'id', 'aria-label', 'placeholder'].map((name) => attributeOf(field, name));
  const labels = Array.from(field.labels ?? [], ({ textContent }) => textContent.replace(/[*:]/g, '').trim());
  return [...attributes, ...labels].some(namesSecret);
}

/** For what is kept, and not only shown: beside passwords, the fields for codes, cards and keys. */
export const secretFieldTest =
  ({ secrets }: Page) =>
  (element: Element): boolean =>
    secrets.isPassword(element) ||
    (isField(element) &&
      (SECRET_KINDS.test(attributeOf(element, 'autocomplete') ?? '') ||
        isNamedAsSecret(element) ||
        /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'))));
