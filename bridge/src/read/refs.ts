import { tabMemory } from '../util.js';
import { documentOf, isConnected } from './dom.js';

const refs = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((ref) => elements.delete(ref));
// The numbers go on after a reload, or an old ref would come to mean some other element.
let count = Number(tabMemory('refs')) || 0;
let isSaved = true;

/** An element keeps its ref for as long as it lives. */
export function refOf(element: Element): string {
  let ref = refs.get(element);
  if (ref) return ref;
  ref = `e${++count}`;
  refs.set(element, ref);
  elements.set(ref, new WeakRef(element));
  collected.register(element, ref);
  if (isSaved) {
    isSaved = false;
    queueMicrotask(() => {
      isSaved = true;
      tabMemory('refs', String(count));
    });
  }
  return ref;
}

/** The `e12` of `ref=e12`, which may also be copied with its brackets or without its prefix. */
export function parseRef(selector: string): string | undefined {
  return /^\[?(?:ref ?= ?)?["']?(e\d+)["']?\]?$/.exec(selector.trim())?.[1];
}

export function elementOf(ref: string): Element | undefined {
  const element = elements.get(ref)?.deref();
  // An element of a frame that has navigated is still connected, to a document that has no window.
  return element && isConnected(element) && documentOf(element).defaultView ? element : undefined;
}
