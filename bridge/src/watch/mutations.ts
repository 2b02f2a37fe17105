// Tells the changes to the DOM that an act made from those that the page makes by itself.

import { clock } from '../base/native-clock.js';
import { whileConnected } from '../page/connection-state.js';
import { isElement, isText, parentNodeOf, within } from '../read/dom.js';
import { isInSight } from '../read/sight.js';
import { innerRootOf, lineage, type Root } from '../read/tree.js';
import { type History, isOwnDoing, isStillChanging, RESTLESS, seemsOwnDoing } from './histories.js';
import { isBare, isOrnament } from './ornaments.js';
import type { Work } from './work.js';

const EVERYTHING = {
  subtree: true,
  childList: true,
  attributes: true,
  attributeOldValue: true,
  characterData: true,
  characterDataOldValue: true,
};
const MOST_UNEXPLAINED_STIRS = 3;
/** For an animation by a library that took `requestAnimationFrame` before our patch. */
const LONGEST_RESTYLING = 1000;
/** More changes at once than this are no ornament's, and are not looked at one by one. */
const FEW = 10;
/** Of each kind, on a page that never rests. */
const MOST_KEPT = 20_000;

/** The places that have been seen to change by themselves. */
const knownRestless = whileConnected(() => new WeakSet<Element>());

/** The element in which a record's change was made. */
function placeOf({ target }: MutationRecord): Element | undefined {
  const holder = isText(target) ? parentNodeOf(target) : target;
  return holder && isElement(holder) ? holder : (holder as ShadowRoot | null)?.host;
}

function changesOnlyDigits({ type, target, oldValue, addedNodes, removedNodes }: MutationRecord): boolean {
  const wordsOf = (text: string | null): string => (text ?? '').replace(/[\d.,]+/g, '');
  const joined = (nodes: NodeList): string => Array.from(nodes, (node) => node.textContent).join('');
  if (type === 'characterData') return wordsOf(oldValue) === wordsOf(target.textContent);
  return (
    type === 'childList' &&
    !!addedNodes.length &&
    !!removedNodes.length &&
    wordsOf(joined(addedNodes)) === wordsOf(joined(removedNodes))
  );
}

/** Starts noting what changes while nothing is being done. Returns what ends that, and gives the places. */
export function noteRestless(): () => Set<Element | undefined> {
  const places = new Set<Element | undefined>();
  const observer = new MutationObserver((records) => records.forEach((record) => places.add(placeOf(record))));
  observer.observe(document, EVERYTHING);
  return () => {
    observer.disconnect();
    return places;
  };
}

/** What has changed since it was last reported, for whatever cause. */
export class Touched {
  readonly places = new Set<Element>();
  readonly added = new Set<Element>();
  /** With the place that each was taken from. */
  readonly removed = new Map<Element, Element>();
  /** What each attribute was at first. */
  readonly attributes = new Map<Element, Map<string, string | null>>();
  /** The places that the act itself changed, and the elements that it added or removed. */
  readonly byAct = new Set<Element>();
  readonly subtreesByAct = new WeakSet<Element>();
}

/** `restless` keeps changing, but only since the act. */
export type Doing = 'act' | 'restless' | 'page';

export class Mutations {
  touched = new Touched();
  /** Where the act may have put something new, since this was last emptied. */
  readonly fresh = new Set<Element>();
  /** Told of each element that the act adds. */
  onAdded?: (element: Element) => void;
  /** Only until the act's answer. The watch goes on for what comes late. */
  #work?: Work;
  readonly #roots: Root[];
  readonly #restless: Set<Element | undefined>;
  readonly #observer = new MutationObserver((records) => this.#take(records));
  readonly #started = clock.now();
  readonly #histories = new Map<Element, History>();
  /** For each element that came or went without the act, the history of the place where it did. */
  readonly #subtrees = new WeakMap<Element, History>();
  readonly #restyledByPage = new WeakSet<Element>();
  #unexplainedStirs = 0;

  constructor(work: Work, roots: Root[], restless: Set<Element | undefined>) {
    [this.#work, this.#roots, this.#restless] = [work, roots, restless];
    for (const root of roots) this.#observer.observe(root, EVERYTHING);
  }

  /** From now on nothing is the act's work, and nothing holds the act back. */
  outlastAct(): void {
    this.#work = this.onAdded = undefined;
  }

  stop(): void {
    this.#observer.disconnect();
  }

  /** Gives what has been touched so far, and starts anew. */
  takeTouched(): Touched {
    this.#take(this.#observer.takeRecords());
    const { touched } = this;
    this.touched = new Touched();
    return touched;
  }

  #note(record: MutationRecord, place: Element, added: Element[], removed: Element[]): void {
    const { touched } = this;
    if (touched.places.size < MOST_KEPT) touched.places.add(place);
    if (touched.added.size < MOST_KEPT) for (const element of added) touched.added.add(element);
    if (touched.removed.size < MOST_KEPT) for (const element of removed) touched.removed.set(element, place);
    const { attributeName, oldValue } = record;
    if (!attributeName || touched.attributes.size >= MOST_KEPT) return;
    const olds = touched.attributes.get(place) ?? new Map<string, string | null>();
    if (!olds.has(attributeName)) touched.attributes.set(place, olds.set(attributeName, oldValue));
  }

  #historyOf(place: Element): History {
    const now = clock.now();
    const wasChanging = this.#restless.has(place);
    const history = this.#histories.get(place) ?? {
      count: 0,
      first: now,
      last: now,
      isLikeClock: true,
      isPolled: false,
      isPushed: false,
      wasChanging,
    };
    if (this.#histories.size < MOST_KEPT) this.#histories.set(place, history);
    return Object.assign(history, { last: now });
  }

  #take(records: MutationRecord[]): void {
    const work = this.#work;
    const cause = work?.causeNow();
    const isAnswer = cause === 'message' && !!work?.hasAsked;
    const counted = new Set<History>();
    let [stirs, isShown, isPlain] = [false, false, false];
    for (const record of records) {
      const place = placeOf(record);
      if (!place || record.attributeName?.startsWith('data-wu-')) continue;
      const added = [...record.addedNodes].filter(isElement);
      const removed = [...record.removedNodes].filter(isElement);
      this.#note(record, place, added, removed);
      if (work && !isShown) {
        const parts = added.length ? added : [place];
        const isOfOrnament = records.length <= FEW && parts.every(isOrnament) && removed.every(isBare);
        isPlain ||= !isOfOrnament;
        isShown ||= !isOfOrnament && (records.length > FEW || record.type === 'attributes' || isInSight(place));
      }
      if (cause === 'act') {
        this.touched.byAct.add(place);
        for (const element of [...added, ...removed]) this.touched.subtreesByAct.add(element);
        for (const element of added) this.#welcome(element);
      } else if (record.attributeName === 'style') {
        const isPages = cause === 'background' || this.#restless.has(place);
        if (isPages) this.#restyledByPage.add(place);
        stirs ||= !cause && !isPages && clock.now() - this.#started < LONGEST_RESTYLING;
        continue;
      } else {
        const history = this.#historyOf(place);
        if (!counted.has(history)) history.count++;
        counted.add(history);
        history.isLikeClock &&= !isAnswer && changesOnlyDigits(record);
        history.isPolled ||= cause === 'background' && !work?.hasAsked;
        history.isPushed ||= cause === 'message' && !isAnswer;
        for (const element of [...added, ...removed]) this.#subtrees.set(element, history);
        if (!work || seemsOwnDoing(history) || history.count >= RESTLESS) continue;
        stirs ||= !cause && this.#unexplainedStirs++ < MOST_UNEXPLAINED_STIRS;
      }
      for (const element of added.length ? added : [place]) this.fresh.add(element);
    }
    if (!work || !isPlain) return;
    if (isShown) work.lastShown = clock.now();
    if (cause === 'act') work.effects++;
    if (cause === 'act' || stirs) work.stir();
  }

  /** A new element may bring a root of its own. */
  #welcome(element: Element): void {
    for (const one of [element, ...within(element, '*')]) {
      const root = innerRootOf(one);
      if (root && !this.#roots.includes(root)) {
        this.#roots.push(root);
        this.#observer.observe(root, EVERYTHING);
      }
    }
    this.onAdded?.(element);
  }

  isRestyledByPage(element: Element): boolean {
    return this.#restyledByPage.has(element);
  }

  /** Gives a test of whose doing the change to an element is, as things stand. `isLate` is for `meanwhile`. */
  judge({ byAct, subtreesByAct }: Touched = this.touched, isLate = false): (element: Element) => Doing {
    const doings = new Map<History, Doing>();
    const places: Record<Doing, Element[]> = { act: [...byAct], restless: [], page: [] };
    for (const [place, history] of this.#histories) {
      const isKnown = knownRestless().has(place);
      if (history.count > 1 && (history.wasChanging || history.isPolled || history.isPushed))
        knownRestless().add(place);
      const isPages = isLate
        ? (isKnown || isOwnDoing(history)) && isStillChanging(history, clock.now())
        : isKnown || seemsOwnDoing(history);
      const doing = isPages ? 'page' : history.count >= RESTLESS && !isLate ? 'restless' : 'act';
      doings.set(history, doing);
      places[doing].push(place);
    }
    if (!places.page.length && !places.restless.length) return () => 'act';
    const [aroundAct, aroundRestless, aroundPage] = [places.act, places.restless, places.page].map(
      (some) => new Set(some.flatMap(lineage)),
    );
    return (element) => {
      const line = lineage(element);
      if (aroundAct?.has(element) || line.some((one) => subtreesByAct.has(one))) return 'act';
      const history = line.map((one) => this.#subtrees.get(one)).find(Boolean);
      if (aroundRestless?.has(element)) return 'restless';
      return aroundPage?.has(element) ? 'page' : ((history && doings.get(history)) ?? 'act');
    };
  }
}
