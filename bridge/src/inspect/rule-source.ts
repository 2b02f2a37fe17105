// The file and the line of a CSS rule. The browser keeps no lines, so the rule's selector is looked for in the text.

import { escapeRegExp } from '../base/util.js';
import type { Page } from '../page/page.js';
import { fetchOwn, lineAt, pathOf, sourceOf, urlOfFile } from '../source/files.js';
import { mapAt, mapNamedIn, originalOf } from '../source/maps.js';
import { askProject, describePlace, pathOfFile } from '../source/project.js';

const DEEPEST_IMPORT = 2;

/** Without what a build adds to scope it. */
const asWritten = (selector: string): string =>
  selector
    .replace(/\[data-(v|astro-cid)-\w+\]|:where\(\.s(velte)?-[\w-]+\)|\.s(velte)?-[\w-]{6,}/g, '')
    .replace(/\._([\w-]+?)_[a-z\d]{5}_\d+/g, '.$1');

const rulesIn = (owner: { cssRules?: CSSRuleList } | null): CSSRule[] =>
  [...(owner?.cssRules ?? [])].flatMap((one) => [one, ...rulesIn(one as CSSGroupingRule)]);

/** A rule, with all that have its selector in its sheet. */
interface Sought {
  rule: CSSStyleRule;
  same: () => CSSRule[];
}

function offsetIn(text: string, { rule, same: findSame }: Sought, selector: string): number | undefined {
  const loose = escapeRegExp(selector.replace(/^& /, ''))
    .replace(/ ?(,|>|\\\+|~) ?/g, '\\s*$1\\s*')
    .replace(/ /g, '\\s+')
    .replace(/"/g, `["']?`);
  const found = [...text.matchAll(new RegExp(`(?<=(?:^|[{};>]|\\*/)\\s*)(?:& ?)?${loose}\\s*\\{([^{}]*)`, 'g'))];
  if (!found.length) return undefined;
  const same = findSame();
  if (found.length === same.length) return found[same.indexOf(rule)]?.index;
  const bare = (css: string): string => css.replace(/\s+/g, '');
  const holding = found.filter(([, block = '']) => bare(block).includes(bare(rule.style.cssText.split(';')[0] ?? '')));
  return holding.length === 1 ? holding[0]?.index : undefined;
}

export class RuleSources {
  readonly #page: Page;
  readonly #texts = new Map<string, Promise<string | undefined>>();

  readonly #rules = new Map<CSSStyleSheet | null, CSSRule[]>();

  constructor(page: Page) {
    this.#page = page;
  }

  #once(key: string, read: () => Promise<string | undefined>): Promise<string | undefined> {
    if (!this.#texts.has(key)) this.#texts.set(key, read());
    return this.#texts.get(key) as Promise<string | undefined>;
  }

  #sought(rule: CSSStyleRule): Sought {
    const { parentStyleSheet: sheet, selectorText } = rule;
    const same = (): CSSRule[] => {
      if (!this.#rules.has(sheet)) this.#rules.set(sheet, rulesIn(sheet));
      return this.#rules.get(sheet)?.filter((one) => (one as CSSStyleRule).selectorText === selectorText) ?? [];
    };
    return { rule, same };
  }

  /** A dev server writes imported files into the one that imports them. */
  async #inSaved(url: string, rule: CSSStyleRule, depth = 0): Promise<string | undefined> {
    const text = (await this.#once(`saved ${url}`, () => sourceOf(this.#page, url))) ?? '';
    const offset = offsetIn(text, this.#sought(rule), asWritten(rule.selectorText));
    if (offset !== undefined) return describePlace(this.#page, { path: pathOf(url), line: lineAt(text, offset), text });
    for (const [, name = ''] of depth < DEEPEST_IMPORT
      ? text.matchAll(/@import\s+(?:url\()?["']([^"']+\.\w+)["']/g)
      : []) {
      const found = await this.#inSaved(new URL(name, url).href, rule, depth + 1);
      if (found) return found;
    }
    return undefined;
  }

  async #inServed(text: string, url: string, rule: CSSStyleRule, isTheFile: boolean): Promise<string | undefined> {
    const offset = offsetIn(text, this.#sought(rule), rule.selectorText);
    if (offset === undefined) return undefined;
    const line = lineAt(text, offset);
    const map = await mapAt(this.#page, mapNamedIn(text), url);
    const place = map && originalOf(map, url, line, offset - text.lastIndexOf('\n', offset));
    if (place || !isTheFile) return place && describePlace(this.#page, place);
    const found = await askProject(this.#page, { path: pathOf(url), text });
    return found?.isSame ? `${found.path}:${line}` : `${pathOf(url)}:${line} (as served, not mapped)`;
  }

  async of(given: CSSStyleRule): Promise<string> {
    let rule = given;
    while (rule.selectorText === undefined && rule.parentRule) rule = rule.parentRule as CSSStyleRule;
    const { href, ownerNode } = rule.parentStyleSheet ?? {};
    if (href) {
      const text = await this.#once(href, async () => (await fetchOwn(this.#page, href))?.text);
      return (await this.#inServed(text ?? '', href, rule, true)) ?? pathOf(href);
    }
    const tag = ownerNode as HTMLStyleElement | null | undefined;
    const file = tag?.dataset.viteDevId;
    const url = file && urlOfFile(file);
    const found =
      (url && (await this.#inSaved(url, rule))) ||
      (await this.#inServed(tag?.textContent ?? '', url || location.href, rule, false));
    const marks = tag?.getAttributeNames().filter((name) => name.startsWith('data-')) ?? [];
    return (
      found ??
      (file
        ? await describePlace(this.#page, { path: pathOfFile(file) })
        : tag
          ? `<${['style', ...marks].join(' ')}>`
          : 'a style sheet made by a script')
    );
  }
}
