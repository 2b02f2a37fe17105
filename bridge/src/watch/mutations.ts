// Tells the changes to the DOM that an act made from those that the page makes by itself.

import { attributeOf, isElement, isText, matches, parentNodeOf, within } from '../read/dom.js';
import { innerRootOf, lineage, type Root } from '../read/tree.js';
import { startTimer } from './clock.js';
import type { Work } from './work.js';

const EVERYTHING = {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
  characterDataOldValue: true,
};
/** A part of the page that changes this often, for no cause that we know, does so by itself. */
const RESTLESS = 3;
const MOST_UNEXPLAINED_STIRS = 3;
/** For an animation by a library that took `requestAnimationFrame` before our patch. */
const LONGEST_RESTYLING = 1000;
const LOADS = 'script[src],link[rel=stylesheet][href],link[rel=modulepreload][href]';
const LONGEST_LOAD = 30_000;

/** Of a place that changed without the act: in how many batches, and which elements came or went there. */
interface History {
  batches: number;
  subtrees: Element[];
}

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
  const observer = new MutationObserver((records) => {
    // A page that is still being built changes its structure, and may well do so again for the act.
    for (const record of records)
      if (record.attributeName === 'style' || changesOnlyDigits(record)) places.add(placeOf(record));
  });
  observer.observe(document, EVERYTHING);
  return () => {
    observer.disconnect();
    return places;
  };
}

/** What has changed since the gesture began, for whatever cause. */
export interface Touched {
  places: Set<Element>;
  added: Set<Element>;
  /** With the place that each was taken from. */
  removed: Map<Element, Element>;
}

export class Mutations {
  readonly touched: Touched = { places: new Set(), added: new Set(), removed: new Map() };
  /** Where the act may have put something new, since this was last emptied. */
  readonly fresh = new Set<Element>();
  /** Whether the act added or removed an element. */
  hasRebuilt = false;
  readonly #work: Work;
  readonly #roots: Root[];
  readonly #stop: AbortSignal;
  readonly #restless: Set<Element | undefined>;
  readonly #observer = new MutationObserver((records) => this.#take(records));
  readonly #started = performance.now();
  readonly #byAct = new Set<Element>();
  readonly #noise = new Map<Element, History>();
  readonly #unexplained = new Map<Element, History>();
  readonly #subtreesByAct = new Set<Element>();
  #unexplainedStirs = 0;

  constructor(work: Work, roots: Root[], restless: Set<Element | undefined>, stop: AbortSignal) {
    [this.#work, this.#roots, this.#restless, this.#stop] = [work, roots, restless, stop];
    for (const root of roots) this.#observer.observe(root, EVERYTHING);
    stop.addEventListener('abort', () => this.#observer.disconnect());
  }

  #take(records: MutationRecord[]): void {
    const cause = this.#work.causeNow();
    const counted = new Set<Element>();
    let stirs = false;
    for (const record of records) {
      const place = placeOf(record);
      if (!place || record.attributeName?.startsWith('data-wu-')) continue;
      const added = [...record.addedNodes].filter(isElement);
      const removed = [...record.removedNodes].filter(isElement);
      const subtrees = [...added, ...removed];
      this.touched.places.add(place);
      for (const element of added) this.touched.added.add(element);
      for (const element of removed) this.touched.removed.set(element, place);
      if (cause === 'act') {
        this.#byAct.add(place);
        for (const element of subtrees) this.#subtreesByAct.add(element);
        for (const element of added) this.#welcome(element);
        this.hasRebuilt ||= subtrees.length > 0;
      } else if (record.attributeName === 'style') {
        stirs ||= !cause && !this.#restless.has(place) && performance.now() - this.#started < LONGEST_RESTYLING;
        continue;
      } else {
        const isNoise = this.#restless.has(place) || changesOnlyDigits(record) || (!!cause && !this.#work.hasAsked);
        const places = isNoise ? this.#noise : this.#unexplained;
        const known = places.get(place) ?? { batches: isNoise ? RESTLESS : 0, subtrees: [] };
        places.set(place, known);
        for (const element of subtrees) known.subtrees.push(element);
        if (!isNoise && !counted.has(place)) known.batches++;
        if (!isNoise) counted.add(place);
        if (known.batches >= RESTLESS) continue;
        stirs ||= !cause && this.#unexplainedStirs++ < MOST_UNEXPLAINED_STIRS;
      }
      for (const element of added.length ? added : [place]) this.fresh.add(element);
    }
    if (cause === 'act') this.#work.effects++;
    if (cause === 'act' || stirs) this.#work.stir();
  }

  /** A new element may bring a root of its own, or a file that the app waits for. */
  #welcome(element: Element): void {
    for (const one of [element, ...within(element, '*')]) {
      const root = innerRootOf(one);
      if (root && !this.#roots.includes(root)) {
        this.#roots.push(root);
        this.#observer.observe(root, EVERYTHING);
      }
    }
    const isRun = /^(|module|(text|application)\/javascript)$/.test(attributeOf(element, 'type') ?? '');
    if (!matches(element, LOADS) || !(isRun || matches(element, 'link')) || (element as HTMLLinkElement).sheet) return;
    const end = this.#work.begin('a script or a style sheet');
    for (const type of ['load', 'error']) element.addEventListener(type, end, { signal: this.#stop });
    const timer = startTimer(end, LONGEST_LOAD);
    this.#stop.addEventListener('abort', () => clearTimeout(timer));
  }

  /** Gives a test of whether only the page's own activity touched an element, as things stand now. */
  judge(): (element: Element) => boolean {
    const around = (places: Element[]): Set<Element> => new Set(places.flatMap(lineage));
    const [ours, ourSubtrees] = [[...this.#byAct], new Set(this.#subtreesByAct)];
    const [noise, noisySubtrees] = [[] as Element[], new Set<Element>()];
    for (const [place, { batches, subtrees }] of [...this.#noise, ...this.#unexplained]) {
      (batches < RESTLESS ? ours : noise).push(place);
      for (const element of subtrees) (batches < RESTLESS ? ourSubtrees : noisySubtrees).add(element);
    }
    if (!noise.length) return () => false;
    const [aroundOurs, aroundNoise] = [around(ours), around(noise)];
    return (element) => {
      if (aroundOurs.has(element)) return false;
      const line = lineage(element);
      if (line.some((one) => ourSubtrees.has(one))) return false;
      return aroundNoise.has(element) || line.some((one) => noisySubtrees.has(one));
    };
  }
}
