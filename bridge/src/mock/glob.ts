// The `url` of a mock: a part of a URL, or a glob for its end. Matching never backtracks, whatever the pattern.

import { decodeLoosely } from '../base/util.js';

const GLOB = /[*{]/;
const TOKENS = /\*\*?|\{[^}]*\}|[^*{]+/g;

/** Why the pattern cannot be used, if it cannot. */
export function faultOf(pattern: string): string | undefined {
  if (/^\^|\$$|\/\.[*+]|\\[dw./]/.test(pattern)) return 'looks like a regular expression. Use * or **';
  if (pattern.includes('***')) return 'has three stars in a row. Use * within a part of the path, or ** across parts';
  if (/[{}]/.test(pattern.replace(/\{[^{}*]*,[^{}*]*\}/g, '')))
    return 'has braces that are not a plain list, as {png,jpg} is. Use * for an id';
  if (pattern.split('[').length !== pattern.split(']').length) return 'has a bracket with no partner';
  return undefined;
}

function endsWithGlob(text: string, glob: string): boolean {
  // The places in the text that the tokens so far can reach.
  let reached = new Uint8Array(text.length + 1).fill(1);
  for (const token of glob.match(TOKENS) ?? []) {
    const next = new Uint8Array(reached.length);
    const words = token.startsWith('{') ? token.slice(1, -1).split(',') : [token];
    for (let at = 0; at < reached.length; at++) {
      if (token.startsWith('*'))
        next[at] = Number(!!reached[at] || (!!next[at - 1] && (token === '**' || text[at - 1] !== '/')));
      else if (reached[at]) for (const word of words) if (text.startsWith(word, at)) next[at + word.length] = 1;
    }
    reached = next;
  }
  return !!reached[text.length];
}

/** `url` is whole. A glob need not cover its query. */
export function fits(pattern: string, url: string): boolean {
  const wanted = pattern.toLowerCase();
  const spellings = [url, decodeLoosely(url)].map((one) => one.toLowerCase());
  if (!GLOB.test(wanted)) return spellings.some((one) => one.includes(wanted));
  return spellings.some((one) => endsWithGlob(one, wanted) || endsWithGlob(one.replace(/\?.*/s, ''), wanted));
}
