// The cookies that a script can reach.

import { quote } from '../base/mask.js';
import { refuse } from '../base/util.js';
import type { Area, Entry } from './area.js';

const NAME = /^[!#-'*+.\w^`|~-]+$/;
const LARGEST = 4096;

const entries = (): Entry[] =>
  document.cookie
    .split('; ')
    .filter(Boolean)
    .map((pair) => [pair.slice(0, Math.max(0, pair.indexOf('='))), pair.slice(pair.indexOf('=') + 1)]);

const flagsOf = (name: string): string => (/^__(Secure|Host)-/i.test(name) ? '; secure' : '');

/** A script cannot read a cookie's path or domain, so each that this page could see is tried. */
function remove(name: string): void {
  const { pathname, hostname } = location;
  const ends = [...pathname.matchAll(/\/|$/g)].flatMap(({ index }) => [index, index + 1]);
  const paths = new Set(ends.map((end) => pathname.slice(0, end).replace(/;.*/, '') || '/'));
  const domains = hostname.split('.').map((_, index, labels) => `; domain=${labels.slice(index).join('.')}`);
  for (const path of paths)
    for (const domain of ['', ...domains])
      for (const flags of [flagsOf(name), '; secure; partitioned'])
        document.cookie = `${name}=; max-age=0; path=${path}${domain}${flags}`;
}

/** As frameworks write a value that a cookie cannot hold as it is. */
const encoded = (value: string): string => (/[^!#-+\--:<-[\]-~]/.test(value) ? encodeURIComponent(value) : value);

export const cookies: Area = {
  entries,
  change(given) {
    const changes = new Map(given.map(([name, value]) => [name, value && encoded(value)]));
    for (const [name, value] of changes) {
      if (value !== null && !NAME.test(name))
        throw refuse(`Nothing was changed. ${quote(name, 60)} cannot be a cookie's name`);
      if (name.length + (value?.length ?? 0) > LARGEST)
        throw refuse(`Nothing was changed. A cookie has at most ${LARGEST} bytes`);
    }
    const present = new Map(entries());
    for (const [name, value] of changes) {
      if (present.has(name)) remove(name);
      if (value !== null) document.cookie = `${name}=${value}; path=/${flagsOf(name)}`;
    }
    const now = new Map(entries());
    const missed = [...changes]
      .filter(([name, value]) => (now.get(name) ?? null) !== value)
      .map(([name]) => quote(name, 60));
    if (missed.length)
      throw refuse(
        `The browser did not change ${missed.join(', ')}. Cookies are blocked, or one of that name is HttpOnly. Any others were changed`,
      );
  },
};
