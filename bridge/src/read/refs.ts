import { soon } from '../base/native-clock.js';
import { tabMemory } from '../base/util.js';
import { whileConnected } from '../page/connection-state.js';
import { documentOf, isConnected } from './dom.js';

class Refs {
  readonly newest = new WeakMap<Element, string>();
  readonly elements = new Map<string, WeakRef<Element>>();
  readonly #collected = new FinalizationRegistry<string>((ref) => this.elements.delete(ref));
  #isSaved = true;

  make(element: Element): string {
    const ref = `e${++count}`;
    this.newest.set(element, ref);
    this.elements.set(ref, new WeakRef(element));
    this.#collected.register(element, ref);
    if (this.#isSaved) {
      this.#isSaved = false;
      soon(() => {
        this.#isSaved = true;
        tabMemory('refs', String(count));
      });
    }
    return ref;
  }
}

// The numbers go on after a reload or a `disconnect()`, or an old ref would come to mean some other element.
let count = Number(tabMemory('refs')) || 0;
const refs = whileConnected(() => new Refs());

/** An element keeps its ref for as long as it lives, unless that is renewed. */
export const refOf = (element: Element): string => refs().newest.get(element) ?? refs().make(element);

/** For an element that has come to mean something else. Its old ref still leads to it, to be judged. */
export const renewRef = (element: Element): string => refs().make(element);

/** The `e12` of `ref=e12`, which may also be copied with its brackets or without its prefix. */
export function parseRef(selector: string): string | undefined {
  return /^\[?(?:ref ?= ?)?["']?(e\d+)["']?\]?$/.exec(selector.trim())?.[1];
}

export function elementOf(ref: string): Element | undefined {
  const element = refs().elements.get(ref)?.deref();
  // An element of a frame that has navigated is still connected, to a document that has no window.
  return element && isConnected(element) && documentOf(element).defaultView ? element : undefined;
}
