// The CSS rules that match an element.

import { attributeOf, rootOf, shadowOf, slotOf } from '../read/dom.js';
import { split } from '../read/split-css.js';
import type { Root } from '../read/tree.js';
import { builtIn } from '../util.js';
import { type Contender, type Declaration, rank } from './precedence.js';
import { type Alternative, alternativesOf, resolveNesting } from './selectors.js';

export interface Match {
  /** Absent for the element's own `style`. */
  rule?: CSSStyleRule;
  conditions: string[];
  declarations: Declaration[];
}

interface Layer {
  place: number[];
  inner: Map<unknown, Layer>;
}

interface Context {
  /** What `&` stands for. */
  parent?: string;
  layer: Layer;
  conditions: string[];
  /** A container query, which a script cannot evaluate. */
  isUnsure?: boolean;
}

/** A tree whose rules may reach the element. `mayFit` is quick, and spares most selectors the parser. */
interface Source {
  root: Root;
  tree: number;
  mayFit(selector: string): boolean;
  fits(alternative: Alternative): boolean;
}

function declarationsIn(style: CSSStyleDeclaration): Declaration[] {
  const scratch = document.createElement('div').style;
  const declared = (text: string, longhands: string[]): Declaration => ({
    text,
    longhands,
    isImportant: text.endsWith('!important'),
    isOverridden: false,
  });
  // Once a part of a shorthand with var() is overridden, the browser writes its other parts without values.
  const valueless = [...style].filter((name) => !name.startsWith('--') && !style.getPropertyValue(name));
  const texts = split(style.cssText, /^;$/).map((part) => part.trim());
  const nameOf = (text: string): string => text.slice(0, text.indexOf(':'));
  const blanks = texts.filter((text) => valueless.includes(nameOf(text)));
  return texts.flatMap((text) => {
    scratch.cssText = text;
    if (!blanks.includes(text)) return declared(text, [...scratch]);
    const priorityOf = (one: string): string => style.getPropertyPriority(nameOf(one));
    const alike = blanks.filter((one) => priorityOf(one) === priorityOf(text));
    const names = nameOf(text) + (alike.length > 1 ? ` and ${alike.length - 1} more` : '');
    const told = `${names}: from a shorthand with var()${priorityOf(text) && ' !important'}`;
    return text === alike[0] ? declared(told, alike.map(nameOf)) : [];
  });
}

function tryMatch(element: Element, selector: string): boolean {
  try {
    return Element.prototype.matches.call(element, selector);
  } catch {
    return false;
  }
}

/** The names by which the tree round `host` knows a part of its shadow root. */
const exportedBy = (host: Element, names: string[]): string[] =>
  (attributeOf(host, 'exportparts') ?? '')
    .split(',')
    .map((pair) => pair.split(':').map((name) => name.trim()))
    .flatMap(([inner = '', outer = inner]) => (names.includes(inner) ? [outer] : []));

function sourcesOf(element: Element): Source[] {
  const isOn = (one: Alternative): boolean => tryMatch(element, one.element);
  const crossing = (word: string) => (selector: string) => selector.includes(word);
  const own = rootOf(element);
  const sources: Source[] = [
    {
      root: own,
      tree: 0,
      mayFit: (selector) => tryMatch(element, selector),
      fits: (one) => one.kind === 'plain' && isOn(one),
    },
  ];
  let [host, names] = [
    (own as ShadowRoot).host as Element | undefined,
    attributeOf(element, 'part')?.split(/\s+/) ?? [],
  ];
  for (let tree = 1; host && names.length; tree++) {
    const [holder, known] = [host, names];
    const fits = (one: Alternative): boolean =>
      one.kind === 'part' && one.names.every((name) => known.includes(name)) && tryMatch(holder, one.host) && isOn(one);
    sources.push({ root: rootOf(holder), tree, mayFit: crossing('::part'), fits });
    [host, names] = [(rootOf(holder) as ShadowRoot).host, exportedBy(holder, known)];
  }
  let tree = -1;
  for (let next = slotOf(element); next; next = slotOf(next)) {
    const slot = next;
    const fits = (one: Alternative): boolean => one.kind === 'slotted' && tryMatch(slot, one.slot) && isOn(one);
    sources.push({ root: rootOf(slot), tree: tree--, mayFit: crossing('::slotted'), fits });
  }
  const shadow = shadowOf(element);
  if (shadow)
    sources.push({ root: shadow, tree, mayFit: crossing(':host'), fits: (one) => one.kind === 'host' && isOn(one) });
  return sources;
}

/** Declares the layer if it is new. Each one without a name is another. */
function layerIn(outer: Layer, name: string): Layer {
  return (name ? name.split('.') : [Symbol()]).reduce((layer: Layer, key: unknown) => {
    const inner = layer.inner.get(key) ?? { place: [...layer.place, layer.inner.size], inner: new Map() };
    layer.inner.set(key, inner);
    return inner;
  }, outer);
}

/** The strongest first. `unread` counts the style sheets of other origins, which a script may not read. */
export function cascadeOf(element: Element): { found: Match[]; unread: number } {
  const contenders: (Match & Contender)[] = [];
  let unread = 0;

  function visitSheet(sheet: CSSStyleSheet | null, context: Context, source: Source): void {
    if (!sheet || sheet.disabled || !matchMedia(sheet.media.mediaText).matches) return;
    try {
      void sheet.cssRules;
    } catch {
      return void unread++;
    }
    for (const rule of sheet.cssRules) visit(rule, context, source);
  }

  function visit(rule: CSSRule, outer: Context, source: Source): void {
    const context = { ...outer };
    const { selectorText, style, conditionText, cssRules = [] } = rule as Partial<CSSStyleRule & CSSConditionRule>;
    const heading = conditionText === undefined ? '' : `${/^@[\w-]+/.exec(rule.cssText)?.[0]} ${conditionText}`;
    if (rule.type === CSSRule.IMPORT_RULE) {
      const { layerName, styleSheet } = rule as CSSImportRule;
      if (typeof layerName === 'string') context.layer = layerIn(outer.layer, layerName);
      return visitSheet(styleSheet, context, source);
    }
    if (rule.type === CSSRule.KEYFRAMES_RULE || rule.constructor.name === 'CSSStartingStyleRule') return;
    if (heading.startsWith('@media') && !matchMedia(conditionText ?? '').matches) return;
    if (heading.startsWith('@supports') && !CSS.supports(conditionText ?? '')) return;
    if (heading) context.conditions = [...outer.conditions, heading];
    context.isUnsure ||= heading.startsWith('@container') || 'start' in rule;
    if ('nameList' in rule) for (const name of (rule as CSSLayerStatementRule).nameList) layerIn(outer.layer, name);
    else if ('name' in rule && 'cssRules' in rule)
      context.layer = layerIn(outer.layer, (rule as CSSLayerBlockRule).name);
    // Declarations after a nested rule have their parent's selector.
    const selector = selectorText === undefined ? style && outer.parent : resolveNesting(selectorText, outer.parent);
    if (selector && style) {
      context.parent = selector;
      const fitting =
        style.length && source.mayFit(selector) ? alternativesOf(selector).filter((one) => source.fits(one)) : [];
      if (fitting.length) {
        const { conditions, isUnsure, layer } = context;
        const specificity = Math.max(...fitting.map((one) => one.specificity));
        const standing = { tree: source.tree, layer: layer.place, specificity, isUnsure };
        contenders.push({ ...standing, rule: rule as CSSStyleRule, conditions, declarations: declarationsIn(style) });
      }
    }
    for (const inner of cssRules) visit(inner, context, source);
  }

  for (const source of sourcesOf(element)) {
    const context = { layer: { place: [], inner: new Map() }, conditions: [] };
    for (const sheet of [...source.root.styleSheets, ...source.root.adoptedStyleSheets])
      visitSheet(sheet, context, source);
  }
  const declarations = declarationsIn(builtIn(element as HTMLElement, 'style'));
  if (declarations.length) contenders.push({ tree: 0, layer: [], specificity: Infinity, conditions: [], declarations });
  return { found: rank(contenders), unread };
}
