// What the code that is loaded on first use keeps from one call to the next. `disconnect()` drops all of it.

import type { Page } from './page.js';

interface State {
  /** An app may connect several instances. They share the document, and so its refs and its pointer. */
  pages: Set<Page>;
  ended: AbortController;
  parts: Map<unknown, unknown>;
}

let state: State | undefined;

/** Says whether the page is new here. */
export function attach(page: Page): boolean {
  if (page.stop.aborted || state?.pages.has(page)) return false;
  const own = (state ??= { pages: new Set(), ended: new AbortController(), parts: new Map() });
  own.pages.add(page);
  page.stop.addEventListener('abort', () => {
    own.pages.delete(page);
    if (own.pages.size) return;
    own.ended.abort();
    state = undefined;
  });
  return true;
}

export const attachedPages = (): Iterable<Page> => state?.pages ?? [];

/** Declares a part of the state, which is made when it is first asked for. `stop` tells it of its end. */
export function whileConnected<Part>(make: (stop: AbortSignal) => Part): () => Part {
  return () => {
    // A call that was cut off may still be winding up.
    if (!state) return make(AbortSignal.abort());
    if (!state.parts.has(make)) state.parts.set(make, make(state.ended.signal));
    return state.parts.get(make) as Part;
  };
}
