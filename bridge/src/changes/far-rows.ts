// On a large page, `changes` compares the rows that were in view, and adds the far ones that the act touched.

import { countOf, isConnected, parentNodeOf } from '../read/dom.js';
import { isPageLarge, type Narrowing, nearRows, once, rowsOf } from '../read/near.js';
import { lineage, parentOf } from '../read/tree.js';
import type { Touched } from '../watch/mutations.js';

/** More would not fit in the report. */
const MOST_FAR_ROWS = 60;

export class FarRows {
  /** For each long list, the rows that were read before the act. */
  readonly #read: Map<Element, Element[]>;
  readonly before: Narrowing;
  readonly #readAfter = new Map<Element, Element[]>();
  /** Those that were there before the act, but were not read then. */
  readonly #unread = new Set<Element>();
  /** The lists that are still on the page. */
  readonly #met = new Set<Element>();
  #omitted = 0;

  constructor(read = new Map<Element, Element[]>()) {
    [this.#read, this.before] = [read, once(nearRows, read)];
  }

  /** For a comparison that goes on from this one. */
  next(): FarRows {
    return new FarRows(this.#readAfter);
  }

  /** How many rows came, went or changed, and are in neither outline. */
  get omitted(): number {
    const gone = [...this.#read].filter(([list]) => !this.#met.has(list));
    return gone.reduce((sum, [list, rows]) => sum + Math.max(0, countOf(list) - rows.length), this.#omitted);
  }

  isInUse(): boolean {
    return this.#read.size > 0 || isPageLarge();
  }

  after({ places, added, removed }: Touched): Narrowing {
    const touched = new Set<Element>();
    for (const place of [...places, ...added])
      for (let one: Element | null = place; one && !touched.has(one); one = parentOf(one)) touched.add(one);

    return once((list) => {
      const earlier = this.#read.get(list);
      const near = nearRows(list);
      if (!earlier) {
        // It was read whole, or it is new.
        if (!near || !lineage(list).some((one) => added.has(one))) return this.#grown(list, near, added);
        this.#omitted += countOf(list) - near.length;
        return near;
      }
      this.#met.add(list);
      const wasRead = new Set(earlier);
      for (const [row, from] of removed) if (from === list && !isConnected(row) && !wasRead.has(row)) this.#omitted++;
      const kept = earlier.filter((row) => parentNodeOf(row) === list);
      const hasNews = [...touched].some((row) => parentNodeOf(row) === list && (added.has(row) || !wasRead.has(row)));
      if (!hasNews) return kept;

      const isNear = new Set(near);
      let room = MOST_FAR_ROWS;
      return rowsOf(list).filter((row) => {
        if (wasRead.has(row) || !touched.has(row)) return wasRead.has(row);
        if (!isNear.has(row) && room-- <= 0) return !++this.#omitted;
        if (!added.has(row) || removed.has(row)) this.#unread.add(row);
        return true;
      });
    }, this.#readAfter);
  }

  /** A list that has only now become long keeps the rows that it had. */
  #grown(list: Element, near: Element[] | undefined, added: Set<Element>): Element[] | undefined {
    if (!near) return undefined;
    const isNear = new Set(near);
    return rowsOf(list).filter((row) => isNear.has(row) || !added.has(row) || !++this.#omitted);
  }

  /** Whether a line of this element has changed, though it has none to be compared with. */
  wasUnread(element: Element): boolean {
    return this.#unread.size > 0 && lineage(element).some((one) => this.#unread.has(one));
  }
}
