// The CSS rules that match an element, and which of their declarations win.

import { rootOf } from '../read/dom.js';
import { split } from '../read/split-css.js';
import { builtIn } from '../util.js';

export interface Declaration {
  text: string;
  longhands: string[];
  isImportant: boolean;
  isOverridden: boolean;
}

export interface Match {
  /** Absent for the element's own `style`. */
  rule?: CSSStyleRule;
  conditions: string[];
  declarations: Declaration[];
}

interface Context {
  /** What `&` stands for. */
  parent?: string;
  layer: number;
  conditions: string[];
  /** A container query, which a script cannot evaluate. */
  isUnsure?: boolean;
}

const UNLAYERED = 1e6;
const [ID, CLASS] = [1e6, 1e3];

function specificityOf(selector: string): number {
  let rest = selector.replace(/\\./g, 'x').replace(/\[(?:"[^"]*"|[^\]])*\]/g, '.x');
  // From the innermost out, each list becomes the weight of its heaviest.
  for (let last = ''; last !== rest;) {
    last = rest;
    rest = rest.replace(/:([\w-]+)\(([^()]*)\)/, (_, name: string, inner: string) => {
      const weight =
        name === 'where' ? 0 : /^(is|not|has)$/.test(name) ? Math.max(...inner.split(',').map(specificityOf)) : CLASS;
      return `{${weight}}`;
    });
  }
  const weightOf = (part: string): number =>
    part[0] === '{' ? Number(part.slice(1, -1)) : part[0] === '#' ? ID : /^(\.|:[^:])/.test(part) ? CLASS : 1;
  return (rest.match(/\{\d+\}|(?:[#.]|::?)?[\w-]+/g) ?? []).reduce((sum, part) => sum + weightOf(part), 0);
}

function declarationsIn(style: CSSStyleDeclaration): Declaration[] {
  const scratch = document.createElement('div').style;
  return split(style.cssText, /^;$/).map((part) => {
    const text = part.trim();
    scratch.cssText = text;
    return { text, longhands: [...scratch], isImportant: text.endsWith('!important'), isOverridden: false };
  });
}

function tryMatch(element: Element, selector: string): boolean {
  try {
    return Element.prototype.matches.call(element, selector);
  } catch {
    return false;
  }
}

/** The strongest first. `unread` counts the style sheets of other origins, which a script may not read. */
export function cascadeOf(element: Element): { found: Match[]; unread: number } {
  const ranked: (Match & Context & { specificity: number })[] = [];
  const layers: string[] = [];
  let unread = 0;
  const layerOf = (name: string): number =>
    layers.includes(name) && name ? layers.indexOf(name) : layers.push(name) - 1;

  function visitSheet(sheet: CSSStyleSheet | null, context: Context): void {
    if (!sheet || sheet.disabled || !matchMedia(sheet.media.mediaText).matches) return;
    try {
      void sheet.cssRules;
    } catch {
      return void unread++;
    }
    for (const rule of sheet.cssRules) visit(rule, context);
  }

  function visit(rule: CSSRule, outer: Context): void {
    const context = { ...outer };
    const { selectorText, style, conditionText, cssRules = [] } = rule as Partial<CSSStyleRule & CSSConditionRule>;
    const heading = conditionText === undefined ? '' : `${/^@[\w-]+/.exec(rule.cssText)?.[0]} ${conditionText}`;
    if (rule.type === CSSRule.IMPORT_RULE) return visitSheet((rule as CSSImportRule).styleSheet, context);
    if (rule.type === CSSRule.KEYFRAMES_RULE) return;
    if (heading.startsWith('@media') && !matchMedia(conditionText ?? '').matches) return;
    if (heading.startsWith('@supports') && !CSS.supports(conditionText ?? '')) return;
    if (heading) context.conditions = [...outer.conditions, heading];
    context.isUnsure ||= heading.startsWith('@container') || 'start' in rule;
    if ('nameList' in rule) (rule as CSSLayerStatementRule).nameList.forEach(layerOf);
    else if ('name' in rule && 'cssRules' in rule) context.layer = layerOf((rule as CSSLayerBlockRule).name);
    // Declarations after a nested rule have their parent's selector.
    const selector =
      selectorText?.replaceAll('&', outer.parent ? `:is(${outer.parent})` : ':scope') ?? (style && outer.parent);
    if (selector && style) {
      context.parent = selector;
      const fitting =
        style.length && tryMatch(element, selector)
          ? split(selector, /^,$/).filter((one) => tryMatch(element, one))
          : [];
      const specificity = Math.max(...fitting.map(specificityOf));
      if (fitting.length)
        ranked.push({ ...context, rule: rule as CSSStyleRule, specificity, declarations: declarationsIn(style) });
    }
    for (const inner of cssRules) visit(inner, context);
  }

  const root = rootOf(element);
  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets])
    visitSheet(sheet, { layer: UNLAYERED, conditions: [] });
  const inline = declarationsIn(builtIn(element as HTMLElement, 'style'));
  if (inline.length) ranked.push({ layer: UNLAYERED, specificity: Infinity, conditions: [], declarations: inline });
  ranked.reverse().sort((a, b) => b.layer - a.layer || b.specificity - a.specificity);

  // Among important declarations, the order of layers is turned round.
  const ofImportant = [...ranked].sort((a, b) => Number(!b.rule) - Number(!a.rule) || a.layer - b.layer);
  const taken = new Set<string>();
  for (const [order, isImportant] of [
    [ofImportant, true],
    [ranked, false],
  ] as const) {
    for (const { declarations, isUnsure } of order) {
      for (const declaration of declarations.filter((one) => one.isImportant === isImportant).reverse()) {
        declaration.isOverridden =
          declaration.longhands.length > 0 && declaration.longhands.every((name) => taken.has(name));
        if (!isUnsure) for (const name of declaration.longhands) taken.add(name);
      }
    }
  }
  return { found: ranked, unread };
}
