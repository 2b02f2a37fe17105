import { quote } from '../base/mask.js';
import { describeElement, refuse } from '../base/util.js';
import { inFrontOfModals, isControl } from './controls.js';
import { attributeOf, is } from './dom.js';
import type { Candidates } from './find.js';
import { entriesIn } from './items.js';
import { isPageLarge, type Narrowing, once, rowsLikelyToShow } from './near.js';
import { NotYet } from './not-yet.js';
import { entryOf, outline } from './outline.js';
import { showRef } from './shown.js';
import { isInSight } from './sight.js';
import { isVisible, lineage, squeeze, visibleText } from './tree.js';

interface Match {
  element: Element;
  /** Lower is better. */
  rank: number;
  shown: string;
  isControl: boolean;
}

// A match's rank is the sum of how well it fits and where its text was found.
const FIT = { exact: 0, otherCase: 1, part: 4 };
const PLACE = { ownText: 0, name: 0.25, prose: 0.5, caption: 2 };

/** What stands for text on an element that shows none. */
function captionOf(element: Element): string {
  const isButton = is(element, 'input') && /^(button|submit|reset)$/.test(element.type);
  const caption = ['aria-label', 'alt', 'title', 'placeholder'].map((name) => attributeOf(element, name)).find(Boolean);
  return squeeze(isButton && element.value ? element.value : (caption ?? ''));
}

/** What a result calls an element: the snapshot's name, or else its text. */
export function shownNameOf(element: Element): string {
  const label = is(element, 'input') ? element.labels?.[0] : undefined;
  return entryOf(element)?.name || squeeze(visibleText(label ?? element)) || captionOf(element);
}

function matchesIn(scopes: Element[], wanted: string, narrowing?: Narrowing): Match[] {
  const lower = wanted.toLowerCase();
  const fitOf = (shown: string): number => {
    const lowerShown = shown.toLowerCase();
    return shown === wanted
      ? FIT.exact
      : lowerShown === lower
        ? FIT.otherCase
        : lowerShown.includes(lower)
          ? FIT.part
          : Infinity;
  };
  const found = new Map<Element, Match>();
  const holdsMatch = new Set<Element>();
  function offer(match: Match): void {
    if (match.rank < (found.get(match.element)?.rank ?? Infinity)) found.set(match.element, match);
  }

  function visit(element: Element, raw: string): void {
    const own = holdsMatch.has(element) ? '' : squeeze(raw).normalize();
    const caption = captionOf(element).normalize();
    const byText = fitOf(own);
    const rank = Math.min(byText, fitOf(caption) + PLACE.caption);
    if (rank === Infinity) return;
    const line = lineage(element);
    if (byText < Infinity) for (const ancestor of line) holdsMatch.add(ancestor);
    const control = line.find((candidate) => isControl(candidate) || is(candidate, 'label'));
    const shown = rank === byText ? own : caption;
    offer({
      element: control ?? element,
      rank: rank + (control ? PLACE.ownText : PLACE.prose),
      shown,
      isControl: !!control,
    });
  }

  for (const scope of scopes.filter(isVisible)) {
    visibleText(scope, visit, narrowing);
    for (const { element, name, isControl } of entriesIn(outline(scope, { narrowing }))) {
      const shown = name.normalize();
      offer({ element, rank: fitOf(shown) + (isControl ? PLACE.name : PLACE.caption), shown, isControl });
    }
  }
  return [...found.values()];
}

const bestOf = (matches: Match[]): Match[] => {
  const best = matches.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  return matches.filter(({ rank }) => rank === best);
};

/** The elements that show `text`, or that a snapshot names so. Exact beats another case, which beats a part. */
export function findByText(text: string, scopes: Element[]): Candidates {
  const wanted = squeeze(text).normalize();
  const likely = wanted && isPageLarge() ? matchesIn(scopes, wanted, once(rowsLikelyToShow(wanted))) : [];
  // A far row may have it in pieces, in its shadow root, or from another element.
  const all = !wanted || likely.some(({ rank }) => rank < FIT.part) ? likely : matchesIn(scopes, wanted);
  const [best] = bestOf(all);
  if (!best) throw new NotYet(`Element not found: nothing visible has the text ${quote(text, 200)}`);
  // A match in front of a modal wins, but a heading or a part of a text there does not stand in for a button behind.
  const isAsGood = ({ rank, isControl }: Match): boolean =>
    (rank < FIT.part || best.rank >= FIT.part) && (isControl || !best.isControl);
  const reachable = new Set(inFrontOfModals(all.filter(isAsGood).map(({ element }) => element)));
  const inFront = all.filter(({ element }) => reachable.has(element));
  const winners = bestOf(inFront.length ? inFront : all);
  if (best.rank >= FIT.part && new Set(winners.map(({ shown }) => shown)).size > 1) {
    const list = winners
      .slice(0, 10)
      .map(({ element, shown }) => `${describeElement(element)} ${quote(shown, 60)} [${showRef(element)}]`);
    throw refuse(`${quote(text, 200)} is only part of several texts. Choose one: ${list.join(', ')}`);
  }
  const elements = winners.map(({ element }) => element);
  const inSight = elements.length > 1 ? elements.filter(isInSight) : [];
  return (inSight.length ? inSight : elements) as Candidates;
}
