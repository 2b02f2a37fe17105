// A selector that will still find an element tomorrow: never a ref, and never a class.

import { clip } from '../base/mask.js';
import { builtIn } from '../base/util.js';
import { inFrontOfModals, isControl } from '../read/controls.js';
import { attributeOf, boxOf, is, isConnected, matches, rootOf, shadowOf, tagOf, viewOf } from '../read/dom.js';
import { OUR_ROLE } from '../read/entries.js';
import { entryOf } from '../read/outline.js';
import { roleOf } from '../read/roles.js';
import { isInSight } from '../read/sight.js';
import { parentOf, squeeze, topmostAt } from '../read/tree.js';

export interface Locator {
  selector?: string;
  /** Only a click can go by it. */
  text?: string;
}

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy'];
/** A library makes these anew for each render: `:r3:`, `_r_3_`, `radix-12`, `el-id-4711`. */
const MADE_UP = /[:«]|^_r_|\d/;
const LONGEST_NAME = 80;
const MOST_COMPARED = 300;
/** Roles of ours, and those that Playwright gives to other elements. */
const NO_ARIA_ROLE = /^(iframe|canvas|video|audio|cell|row|listitem)$/;
const ALIKE: Record<string, string> = {
  button: 'button,input,summary',
  textbox: 'input,textarea',
  combobox: 'input,select',
};

const asString = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
const isPlain = (text: string): boolean => clip(text, LONGEST_NAME) === text && !/[\n\r\f]/.test(text);
const wordsOf = (element: Element): string => squeeze(builtIn(element, 'textContent'));
const takesLabel = (element: Element): element is HTMLInputElement => matches(element, 'input,select,textarea');
const labelsOf = (element: Element): string =>
  takesLabel(element) ? Array.from(element.labels ?? [], wordsOf).join(' ') : '';

/** In the element's own root, and in the document round that. */
const allLike = (element: Element, selector: string): Element[] =>
  [...new Set([viewOf(element).document, rootOf(element)])].flatMap((root) => [...root.querySelectorAll(selector)]);

function byAttribute(element: Element, names: string[], tag = ''): string | undefined {
  return names
    .flatMap((name) => {
      const value = attributeOf(element, name);
      return value && isPlain(value) && !(/^(id|for)$/.test(name) && MADE_UP.test(value))
        ? `${tag}[${name}=${asString(value)}]`
        : [];
    })
    .find((selector) => allLike(element, selector).length === 1);
}

/** Only elements with the same words are read in full, since a person's click waits for this. */
function byRole(element: Element): string | undefined {
  const isWorthReading = isControl(element) || !Element.prototype.getElementsByTagName.call(element, '*')[30];
  const { role, name } = (isWorthReading && entryOf(element)) || {};
  if (!role || !name || !isPlain(name) || OUR_ROLE.test(role) || NO_ARIA_ROLE.test(role) || is(element, 'summary'))
    return undefined;
  const [words, labels] = [wordsOf(element), labelsOf(element)];
  function mayBeNamesake(one: Element): boolean {
    const label = attributeOf(one, 'aria-label');
    if (label) return squeeze(label) === name;
    return takesLabel(one) ? labelsOf(one) === labels || labelsOf(one) === name : [name, words].includes(wordsOf(one));
  }
  /** The same button in each row of a table. */
  const isTwin = (one: Element): boolean =>
    builtIn(one, 'outerHTML') === builtIn(element, 'outerHTML') && !takesLabel(one);
  const alike = allLike(element, `${ALIKE[role] ?? CSS.escape(tagOf(element))},[role=${asString(role)}]`).filter(
    (one) => one === element || (mayBeNamesake(one) && roleOf(one) === role),
  );
  if (alike.length > MOST_COMPARED) return undefined;
  const namesakes = inFrontOfModals(alike).filter(
    (one) => one === element || (isInSight(one) && (isTwin(one) || entryOf(one)?.name === name)),
  );
  const selector = `role=${role}[name=${asString(name)}]`;
  return namesakes.length > 1 ? `${selector} >> nth=${namesakes.indexOf(element)}` : selector;
}

function byText(element: Element): string | undefined {
  const text = isControl(element) ? '' : wordsOf(element);
  if (!text || !isPlain(text) || builtIn(element, 'childElementCount') > 2) return undefined;
  const all = viewOf(element).document.body.textContent;
  return all.split(text, 3).length === 2 ? text : undefined;
}

const byOwnMark = (element: Element): string | undefined =>
  byAttribute(element, [...TEST_IDS, 'id']) ??
  byAttribute(element, ['name', 'for', 'href'], CSS.escape(tagOf(element)));

/** The last resort: its place below the nearest element that has a mark. */
function byPlace(element: Element): string {
  const [mark, tag, parent] = [byOwnMark(element), CSS.escape(tagOf(element)), parentOf(element)];
  if (mark || !parent || tag === 'body') return mark ?? tag;
  const siblings = [...(builtIn(element, 'parentNode')?.children ?? [])].filter((one) => tagOf(one) === tagOf(element));
  const own = siblings.length > 1 ? `${tag}:nth-of-type(${siblings.indexOf(element) + 1})` : tag;
  const outer = builtIn(element, 'parentElement') ?? (rootOf(element) as ShadowRoot).host;
  if (!outer) return own;
  // Across a shadow root, a selector can only have spaces.
  const isAcross = rootOf(element) !== viewOf(element).document || !!shadowOf(outer);
  return isAcross ? `${byPlace(outer).replaceAll(' > ', ' ')} ${own}` : `${byPlace(outer)} > ${own}`;
}

export const selectorOf = (element: Element): string =>
  byAttribute(element, TEST_IDS) ?? byRole(element) ?? byPlace(element);

function isOnTop(element: Element): boolean {
  const { x, y, width, height } = boxOf(element);
  return width > 1 && element.contains(topmostAt(rootOf(element), x + width / 2, y + height / 2));
}

export function locatorForClick(element: Element): Locator {
  const control = is(element, 'label') ? element.control : null;
  // A control that is hidden behind its label cannot be clicked.
  const named = control && isOnTop(control) ? control : element;
  const selector = byAttribute(element, TEST_IDS) ?? byRole(named) ?? byAttribute(element, ['id']);
  const text = selector ? undefined : byText(element);
  return text ? { text } : { selector: selector ?? byPlace(element) };
}

export function framesRound(element: Element): string[] {
  const frame = isConnected(element) && viewOf(element) !== window ? viewOf(element).frameElement : null;
  return frame ? [...framesRound(frame), byPlace(frame)] : [];
}
