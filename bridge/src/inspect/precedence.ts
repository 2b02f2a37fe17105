// Which of the declarations that apply to an element win.

export interface Declaration {
  text: string;
  longhands: string[];
  isImportant: boolean;
  isOverridden: boolean;
}

export interface Contender {
  /** Higher for a tree farther out: above 0 for `::part`, below for `::slotted` and `:host`. */
  tree: number;
  /** Its layer's place among its siblings, for each level. What is in no layer, or no deeper one, comes after all. */
  layer: number[];
  /** `Infinity` for the element's own `style`. */
  specificity: number;
  declarations: Declaration[];
  /** Under a condition that a script cannot evaluate, so it overrides nothing for certain. */
  isUnsure?: boolean;
}

const LAST = Number.MAX_SAFE_INTEGER;

function compareLayers(one: number[], other: number[]): number {
  const level = [...one, LAST].findIndex((place, index) => place !== (other[index] ?? LAST));
  return level < 0 ? 0 : (one[level] ?? LAST) - (other[level] ?? LAST);
}

/** `contenders` are in the order of the source. Sets each `isOverridden`, and gives them with the strongest first. */
export function rank<Rule extends Contender>(contenders: Rule[]): Rule[] {
  const isInline = ({ specificity }: Contender): number => Number(specificity === Infinity);
  // Among important declarations, the order of trees and of layers is turned round.
  const strongestFirst = (sign: number): Rule[] =>
    [...contenders]
      .reverse()
      .sort(
        (a, b) =>
          sign * (b.tree - a.tree) ||
          isInline(b) - isInline(a) ||
          sign * compareLayers(b.layer, a.layer) ||
          b.specificity - a.specificity,
      );
  const ranked = strongestFirst(1);
  const taken = new Set<string>();
  for (const [order, isImportant] of [
    [strongestFirst(-1), true],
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
  return ranked;
}
