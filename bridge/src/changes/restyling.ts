// How an element's attributes differ from what they were, in a few words.

import { quote } from '../base/mask.js';
import { scrub } from '../privacy/redact.js';
import { attributeOf } from '../read/dom.js';
import { split } from '../read/split-css.js';

/** What libraries set in place of `:hover` and `:focus`, and while they animate. A real mouse would set it too. */
const PASSING = /hover|focus|ripple|wave|modality|pressed|animat|transition|motion|-(enter|leave|exit|appear)/i;
/** A class that a library has made of a hash says nothing beside one that has a name. */
const HASHED = /^class "(css|sc|jsx|svelte)-\w*\d/;
/** A snapshot has these, or nothing is drawn by them. */
const UNSEEN = /^(aria-|id$|for$|name$|role$|tabindex$|title$|value$|type$|href$|alt$|inert$|autocomplete$|on)/;
/** What a modal sets on the page to hold it still. */
const SCROLL_LOCK = /^(overflow|pointer-events|padding|margin|width|scrollbar|--|touch-action|overscroll)|scroll|lock/i;
const MOST_TOLD = 3;

const shown = (text: string): string => quote(scrub(text, 40));

const bare = (value?: string): string | undefined => value?.replace(/\s+/g, '');

function ofClasses(old: string, now: string): [name: string, told: string][] {
  const [before, after] = [old, now].map((names) => new Set(names.split(/\s+/).filter(Boolean))) as [
    Set<string>,
    Set<string>,
  ];
  const only = (these: Set<string>, those: Set<string>, verb: string): [string, string][] =>
    [...these].filter((name) => !those.has(name)).map((name) => [name, `class ${shown(name)} ${verb}`]);
  return [...only(after, before, 'added'), ...only(before, after, 'removed')];
}

function ofStyle(old: string, now: string): [name: string, told: string][] {
  const declarationsIn = (style: string): Map<string, string> =>
    new Map(split(style, /^;$/).map((one) => [one.replace(/:.*/s, '').trim(), one.replace(/^[^:]*:/, '').trim()]));
  const [before, after] = [declarationsIn(old), declarationsIn(now)];
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => bare(before.get(name)) !== bare(after.get(name)))
    .map((name) => [
      name,
      `style ${scrub(name, 40)} ${after.has(name) ? `is now ${shown(after.get(name) ?? '')}` : 'removed'}`,
    ]);
}

/** `olds` has what each attribute was. Gives an empty text where nothing is worth telling. */
export function describeRestyling(element: Element, olds: Map<string, string | null>, ignoresLock: boolean): string {
  const differences = [...olds].flatMap(([name, old]): [string, string][] => {
    const now = attributeOf(element, name);
    if (now === old || UNSEEN.test(name)) return [];
    if (name === 'class') return ofClasses(old ?? '', now ?? '');
    if (name === 'style') return ofStyle(old ?? '', now ?? '');
    return [[name, `${scrub(name, 40)} ${now === null ? 'removed' : `is now ${shown(now)}`}`]];
  });
  let told = differences.filter(([name]) => !PASSING.test(name) && !(ignoresLock && SCROLL_LOCK.test(name)));
  const named = told.filter(([, text]) => !HASHED.test(text));
  if (named.length) told = named;
  const words = told.slice(0, MOST_TOLD).map(([, text]) => text);
  return [...words, ...(told.length > MOST_TOLD ? ['…'] : [])].join(', ');
}
