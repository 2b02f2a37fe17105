// Which of the declarations that apply to an element win.

export interface Declaration {
  text: string;
  longhands: string[];
  /** One for each longhand. Those of a shorthand with var() are empty. */
  values: string[];
  isImportant: boolean;
  /** The longhands that nothing stronger sets. */
  wins: string[];
}

export const isOverridden = ({ longhands, wins }: Declaration): boolean => longhands.length > 0 && !wins.length;

export interface Contender {
  /** Higher for a tree farther out: above 0 for `::part`, below for `::slotted` and `:host`. */
  tree: number;
  /** Its layer's place among its siblings, for each level. What is in no layer, or no deeper one, comes after all. */
  layer: number[];
  /** `Infinity` for the element's own `style`. */
  specificity: number;
  declarations: Declaration[];
  /** Under `@scope`, how many levels the scope's root is above the element. */
  distance?: number;
}

const LAST = Number.MAX_SAFE_INTEGER;
const OUTSIDE_ALL = /^(--|direction$|unicode-bidi$)/;

function compareLayers(one: number[], other: number[]): number {
  const level = [...one, LAST].findIndex((place, index) => place !== (other[index] ?? LAST));
  return level < 0 ? 0 : (one[level] ?? LAST) - (other[level] ?? LAST);
}

/** `contenders` are in the order of the source. Sets what each declaration `wins`, and gives them with the strongest first. */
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
          b.specificity - a.specificity ||
          (a.distance ?? LAST) - (b.distance ?? LAST),
      );
  const ranked = strongestFirst(1);
  const taken = new Set<string>();
  const isTaken = (name: string): boolean => taken.has(name) || (taken.has('all') && !OUTSIDE_ALL.test(name));
  for (const [order, isImportant] of [
    [strongestFirst(-1), true],
    [ranked, false],
  ] as const) {
    for (const { declarations } of order) {
      for (const declaration of declarations.filter((one) => one.isImportant === isImportant).reverse()) {
        declaration.wins = declaration.longhands.filter((name) => !isTaken(name));
        // It hands the choice on to the layers below.
        if (declaration.values[0] !== 'revert-layer') for (const name of declaration.longhands) taken.add(name);
      }
    }
  }
  return ranked;
}
