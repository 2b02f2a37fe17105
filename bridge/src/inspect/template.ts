// Finds an element's line in a template, for a framework that knows only the file.

import { builtIn } from '../base/util.js';
import { attributeOf } from '../read/dom.js';
import { squeeze } from '../read/tree.js';
import { lineAt } from '../source/files.js';

const OPENING = /<!--[\s\S]*?-->|<(script|style)\b[\s\S]*?<\/\1>|<([\w.-]+)((?:"[^"]*"|'[^']*'|[^"'>])*)>(?=([^<]*))/g;
const ATTRIBUTE = /([^\s="']+)(?:=(?:"([^"]*)"|'([^']*)'))?/g;
const LONGEST_PREFIX = 2;

export interface Opening {
  line: number;
  /** Those that are written as plain values. */
  attributes: [name: string, value: string][];
  /** The fixed parts of the text right after it. */
  texts: string[];
}

const plain = (tag: string): string => tag.replaceAll('-', '').toLowerCase();

/** How a template that has these tags writes this one: as it is, with a library's prefix, or as a dynamic element. */
function spellingAmong(names: string[], tag: string, isElement: boolean): string | undefined {
  if (names.includes(tag)) return tag;
  if (isElement) return 'component';
  const prefixed = new Set(names.filter((name) => name.endsWith(tag) && name.length <= tag.length + LONGEST_PREFIX));
  return tag && prefixed.size === 1 ? [...prefixed][0] : undefined;
}

export function openingsIn(source: string, tag: string, isElement: boolean): Opening[] {
  const all = [...source.matchAll(OPENING)];
  const spelling = spellingAmong(
    all.map(([, , name = '']) => plain(name)),
    plain(tag),
    isElement,
  );
  return all
    .filter(([, , name]) => name && plain(name) === spelling)
    .map(({ index, 3: attributes = '', 4: text = '' }) => ({
      line: lineAt(source, index),
      attributes: [...attributes.matchAll(ATTRIBUTE)].flatMap(([, name = '', double, single]) => {
        const value = double ?? single;
        return value === undefined || /^([:@#]|v-|(ref|key|style|is|src|value)$)/.test(name) || value.includes('&')
          ? []
          : [[name, value] as [string, string]];
      }),
      texts: text
        .split(/\{\{[\s\S]*?(?:\}\}|$)|&\w+;/)
        .map(squeeze)
        .filter(Boolean),
    }));
}

export function fitsElement({ attributes, texts }: Opening, element: Element): boolean {
  const text = squeeze(builtIn(element, 'textContent'));
  const has = ([name, value]: [string, string]): boolean =>
    name === 'class'
      ? value.split(/\s+/).every((one) => !one || builtIn(element, 'classList').contains(one))
      : attributeOf(element, name) === value;
  return attributes.every(has) && texts.every((part) => text.includes(part));
}

/** The one opening that fits. Where several fit alike, and as many things were drawn from them, they go in order. */
export function lineAmong<Drawn>(
  openings: Opening[],
  wanted: Drawn,
  all: Drawn[],
  fits: (opening: Opening, drawn: Drawn) => boolean,
): number | undefined {
  const weightOf = ({ attributes, texts }: Opening): number => attributes.length + texts.length;
  function bestFor(drawn: Drawn): Opening[] {
    const fitting = openings.filter((opening) => fits(opening, drawn));
    const most = Math.max(...fitting.map(weightOf));
    return fitting.filter((opening) => weightOf(opening) === most);
  }
  const best = bestFor(wanted);
  if (best.length < 2) return best[0]?.line;
  const alike = all.filter((drawn) => bestFor(drawn)[0] === best[0]);
  return alike.length === best.length ? best[alike.indexOf(wanted)]?.line : undefined;
}
