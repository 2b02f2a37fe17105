// Copying some 400 properties for each element is most of a screenshot's time, and a page sets few of them.

import { builtIn } from '../base/util.js';
import { innerRootOf, type Root } from '../read/tree.js';

/** What the layout works out, what the browser sets by an element's state, and what a picture's root inherits. */
const ALWAYS = new RegExp(
  '^(display|position|top|right|bottom|left|(max-)?(width|height)|box-sizing|visibility|overflow-[xy]|opacity|' +
    '(margin|padding)-(top|right|bottom|left)|outline-(style|width|color)|color(-scheme)?|background-color|direction|' +
    'font-(family|size|style|weight)|line-height|text-(align|wrap-mode)|white-space-collapse|list-style-type|' +
    'grid-template-(rows|columns)|fill|stroke(-width)?|stop-color)$',
);

const withoutVendor = (name: string): string => name.replace(/^-(webkit|moz)-/, '');

function declaredIn(roots: Root[], elements: Element[]): Set<string> {
  const names = new Set<string>();
  const add = (style: Iterable<string> = []): void => {
    for (const name of style) names.add(name);
  };
  const sheets = new Set<Partial<CSSStyleRule & CSSImportRule> | CSSStyleSheet>(
    roots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]),
  );
  for (const holder of sheets as Set<Partial<CSSStyleRule & CSSImportRule>>) {
    // The descriptors of a rule such as @position-try cannot be iterated.
    add(Array.from({ length: holder.style?.length ?? 0 }, (_, index) => holder.style?.item(index) ?? ''));
    if (holder.styleSheet) sheets.add(holder.styleSheet);
    for (const rule of holder.cssRules ?? []) sheets.add(rule);
  }
  for (const element of elements) add(builtIn(element as HTMLElement, 'style'));
  for (const { effect } of roots.flatMap((root) => root.getAnimations())) {
    const keys = (effect as KeyframeEffect).getKeyframes().flatMap(Object.keys);
    add(keys.map((key) => key.replace(/[A-Z]/g, '-$&').toLowerCase()));
  }
  return names;
}

/** The properties worth copying, or nothing where that cannot be told. `elements` are all of the page's. */
export function usedStyles(elements: Element[]): string[] | undefined {
  let declared;
  try {
    declared = declaredIn([document, ...elements.flatMap((element) => innerRootOf(element) ?? [])], elements);
  } catch {
    // A sheet from another origin cannot be read.
    return undefined;
  }
  if (declared.has('all')) return undefined;
  // A computed style lists `background-position`, where a rule lists `background-position-x`.
  const used = new Set([...declared].map(withoutVendor).flatMap((name) => [name, name.replace(/-[xy]$/, '')]));
  // Every value is copied with its variables filled in, but for what a <use> draws.
  const needsVariables = elements.some(({ localName }) => localName === 'use');
  const variables = needsVariables ? [...declared].filter((name) => name.startsWith('--')) : [];
  const isWorthCopying = (name: string): boolean =>
    !name.startsWith('--') && (ALWAYS.test(name) || used.has(withoutVendor(name)));
  return [...[...getComputedStyle(document.documentElement)].filter(isWorthCopying), ...variables];
}
