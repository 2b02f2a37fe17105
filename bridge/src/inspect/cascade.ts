// The CSS rules that match an element.

import { builtIn } from '../base/util.js';
import { attributeOf, rootOf, shadowOf, slotOf, viewOf } from '../read/dom.js';
import type { Root } from '../read/tree.js';
import { ancestryOf, containersHold, matchesFrom, scopeRootsOf } from './conditions.js';
import { declarationsIn } from './declarations.js';
import { type Contender, type Declaration, rank } from './precedence.js';
import { type Alternative, alternativesOf, resolveNesting, SCOPE_ROOT, withinScope } from './selectors.js';

export interface Match {
  /** Absent for the element's own `style`. */
  rule?: CSSStyleRule;
  /** With the selectors of the rules that it is nested in. */
  selector?: string;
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
  /** Under `@scope`, the roots of the scopes that hold the element, the nearest first. */
  scopes?: Element[];
}

/** A tree whose rules may reach the element. `mayFit` is quick, and spares most selectors the parser. */
interface Source {
  root: Root;
  tree: number;
  mayFit(selector: string): boolean;
  fits(alternative: Alternative): boolean;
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

function selectorOf(text: string, { parent, scopes }: Context): string {
  return scopes && parent === SCOPE_ROOT ? withinScope(text) : resolveNesting(text, parent);
}

function scopesOf(element: Element, { start, end, parentStyleSheet }: CSSScopeRule, outer: Context): Element[] {
  const selector = start && selectorOf(start, outer);
  const isRoot = (one: Element): boolean =>
    selector
      ? (outer.scopes?.some((root) => matchesFrom(root, selector, one)) ?? tryMatch(one, selector))
      : one === (parentStyleSheet?.ownerNode?.parentElement ?? ancestryOf(element).at(-1));
  return scopeRootsOf(element, isRoot, end ? withinScope(end) : undefined);
}

/** How strongly the selector holds for the element, if it does. */
function standingOf(
  element: Element,
  selector: string,
  { scopes }: Context,
  source: Source,
): Pick<Contender, 'specificity' | 'distance'> | undefined {
  if (!scopes && !source.mayFit(selector)) return undefined;
  const alternatives = alternativesOf(selector);
  for (const root of scopes ?? [undefined]) {
    const fitting = alternatives.filter((one) => (root ? matchesFrom(root, one.element, element) : source.fits(one)));
    if (!fitting.length) continue;
    const specificity = Math.max(...fitting.map((one) => one.specificity));
    return { specificity, distance: root && ancestryOf(element).indexOf(root) };
  }
  return undefined;
}

/** The strongest first. `unread` counts the style sheets of other origins, which a script may not read. */
export function cascadeOf(element: Element): { found: Match[]; unread: number } {
  const contenders: (Match & Contender)[] = [];
  const { writingMode, direction } = getComputedStyle(element);
  const flow = { writingMode, direction };
  const holdsNow = (media = ''): boolean => viewOf(element).matchMedia(media).matches;
  let unread = 0;

  function visitSheet(sheet: CSSStyleSheet | null, context: Context, source: Source): void {
    if (!sheet || sheet.disabled || !holdsNow(sheet.media.mediaText)) return;
    try {
      void sheet.cssRules;
    } catch {
      return void unread++;
    }
    for (const rule of sheet.cssRules) visit(rule, context, source);
  }

  function enter(rule: CSSStyleRule, selector: string, context: Context, source: Source): void {
    const standing = rule.style.length ? standingOf(element, selector, context, source) : undefined;
    const { conditions, layer } = context;
    const queries = standing ? conditions.filter((heading) => heading.startsWith('@container')) : [];
    if (!standing || (queries.length && !containersHold(element, queries))) return;
    contenders.push({
      ...standing,
      tree: source.tree,
      layer: layer.place,
      rule,
      selector: selector.replaceAll(`${SCOPE_ROOT} `, '').replaceAll(SCOPE_ROOT, ':scope'),
      conditions,
      declarations: declarationsIn(rule.style, flow),
    });
  }

  function visit(rule: CSSRule, outer: Context, source: Source): void {
    const context = { ...outer };
    const { selectorText, style, conditionText, cssRules = [] } = rule as Partial<CSSStyleRule & CSSConditionRule>;
    const kind = rule.constructor.name;
    if (kind === 'CSSImportRule') {
      const { layerName, styleSheet, media } = rule as CSSImportRule;
      if (typeof layerName === 'string') context.layer = layerIn(outer.layer, layerName);
      return holdsNow(media.mediaText) ? visitSheet(styleSheet, context, source) : undefined;
    }
    if (/^CSS(Keyframes|StartingStyle|Page)Rule$/.test(kind)) return;
    if (kind === 'CSSMediaRule' && !holdsNow(conditionText)) return;
    if (kind === 'CSSSupportsRule' && !CSS.supports(conditionText ?? '')) return;
    if (conditionText !== undefined)
      context.conditions = [...outer.conditions, `@${kind.slice(3, -4).toLowerCase()} ${conditionText}`];
    if (kind === 'CSSScopeRule') {
      [context.scopes, context.parent] = [scopesOf(element, rule as CSSScopeRule, outer), SCOPE_ROOT];
      context.conditions = [...outer.conditions, rule.cssText.replace(/\s*\{.*/s, '')];
    }
    if (kind === 'CSSLayerStatementRule')
      for (const name of (rule as CSSLayerStatementRule).nameList) layerIn(outer.layer, name);
    if (kind === 'CSSLayerBlockRule') context.layer = layerIn(outer.layer, (rule as CSSLayerBlockRule).name);
    // Declarations after a nested rule have their parent's selector.
    const selector = selectorText === undefined ? style && outer.parent : selectorOf(selectorText, outer);
    if (selector && style) enter(rule as CSSStyleRule, (context.parent = selector), context, source);
    for (const inner of cssRules) visit(inner, context, source);
  }

  for (const source of sourcesOf(element)) {
    const context = { layer: { place: [], inner: new Map() }, conditions: [] };
    for (const sheet of [...source.root.styleSheets, ...source.root.adoptedStyleSheets])
      visitSheet(sheet, context, source);
  }
  const declarations = declarationsIn(builtIn(element as HTMLElement, 'style'), flow);
  if (declarations.length) contenders.push({ tree: 0, layer: [], specificity: Infinity, conditions: [], declarations });
  return { found: rank(contenders), unread };
}
