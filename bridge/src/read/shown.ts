// A ref stands for what its client was last shown. A list may hand a row's nodes to another row, so the element alone
// does not say that: its role and name are kept, and the texts that told its row from the others.

import { quote } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { refuse } from '../base/util.js';
import type { Client } from '../page/page.js';
import { whileConnected } from '../page/connection-state.js';
import { isField } from './controls.js';
import { within } from './dom.js';
import { OUR_ROLE } from './entries.js';
import type { Entry } from './items.js';
import { entryOf } from './outline.js';
import { refOf, renewRef } from './refs.js';
import { type Placed, placesOf, rowTexts } from './rows.js';
import { squeeze } from './tree.js';

const HOLDS = /^(droppable|scrollable|area)$/;

/** What one element was shown as, under which ref. */
export interface Sighting extends Placed {
  ref: string;
  time: number;
}

/** What any client was last shown. It stands in where a ref was passed to a client that has not seen it. */
const lastSightings = whileConnected(() => new WeakMap<Element, Sighting>());

/** As the controls are now. They count as shown only once a client is given them. */
export function sightingsOf(controls: Entry[], all = controls): Map<Element, Sighting> {
  // So that new refs are numbered in the page's order.
  for (const { element } of controls) refOf(element);
  const sightings = placesOf(controls, all) as Map<Element, Sighting>;
  const time = clock.now();
  for (const [element, sighting] of sightings) [sighting.ref, sighting.time] = [refOf(element), time];
  return sightings;
}

/** A ref to hand out for one element, in a sentence. */
export function showRef(element: Element): string {
  const entry = lastSightings().has(element) ? undefined : entryOf(element);
  for (const [shown, sighting] of entry ? sightingsOf([entry]) : []) lastSightings().set(shown, sighting);
  return `ref=${refOf(element)}`;
}

export class Shown {
  readonly #sightings = new WeakMap<Element, Sighting>();
  /** For each field that this client has typed into: what it was seen to hold before, and what the client left. */
  readonly #entered = new WeakMap<Element, { before: string[]; left: string }>();

  #of(element: Element): Sighting | undefined {
    return this.#sightings.get(element) ?? lastSightings().get(element);
  }

  has(element: Element): boolean {
    return this.#of(element) !== undefined;
  }

  /** Of two sightings of an element, the later counts, in whatever order the client is given them. */
  keep(sightings: Map<Element, Sighting>): void {
    const last = lastSightings();
    for (const [element, sighting] of sightings) {
      if ((this.#sightings.get(element)?.time ?? 0) > sighting.time) continue;
      this.#sightings.set(element, sighting);
      last.set(element, sighting);
    }
  }

  /** For a snapshot, which may show a control without its row. Call it before the refs are written. */
  keepAll(controls: Entry[], showsRow: (row: Element) => boolean): void {
    const unchanged = new Set<Entry>();
    for (const entry of controls) {
      const was = this.#of(entry.element);
      if (!was?.row || showsRow(was.row) || was.name !== entry.name) continue;
      if (this.newRowOf(entry.element)) renewRef(entry.element);
      else if (was.ref === refOf(entry.element)) unchanged.add(entry);
    }
    const kept = [...unchanged].map(({ element }): [Element, Sighting] => [element, this.#of(element) as Sighting]);
    const changed = unchanged.size ? controls.filter((entry) => !unchanged.has(entry)) : controls;
    this.keep(sightingsOf(changed, controls));
    this.keep(new Map(kept));
  }

  /** A row is still itself after the client's own entry, though the field's text was what told it from the others. */
  async whileEntering<Result>(field: Element, enter: () => Promise<Result>): Promise<Result> {
    if (!isField(field)) return enter();
    const earlier = this.#entered.get(field);
    const before = [...(earlier?.left === field.value ? earlier.before.slice(-10) : []), squeeze(field.value)];
    return enter().finally(() => this.#entered.set(field, { before, left: field.value }));
  }

  /** What the row now says, where that is no longer the row that the element was shown in. */
  newRowOf(element: Element): string | undefined {
    const { row, rowLabels = [] } = this.#of(element) ?? {};
    if (!row || !rowLabels.length) return undefined;
    const texts = rowTexts(row);
    const wasTypedOver = (label: string): boolean =>
      within(row, 'input,textarea').some((field) => {
        const entered = this.#entered.get(field);
        return entered?.left === (field as HTMLInputElement).value && entered.before.includes(label);
      });
    return rowLabels.every((label) => texts.includes(label) || wasTypedOver(label))
      ? undefined
      : quote(texts.join(' '), 100);
  }

  /** Refuses a ref that has come to mean something else. */
  demand(ref: string, element: Element): void {
    const stale = (how: string): Error => refuse(`ref=${ref} is stale: ${how}. Take a new snapshot`);
    const was = [this.#sightings.get(element), lastSightings().get(element)].find((one) => one?.ref === ref);
    if (!was && ref !== refOf(element)) throw stale('its row now shows something else');
    if (was && was !== this.#of(element)) this.#sightings.set(element, was);
    const now = was && entryOf(element);
    // A zone is named by what it holds, which is what drops change.
    if (!was || !now || HOLDS.test(was.role)) return;
    const tell = ({ role, name }: Placed | Entry): string => role + (name && ` ${quote(name, 100)}`);
    // What can be done to an element with no role follows its cursor, which a hover may change.
    const isSameRole = was.role === now.role || (OUR_ROLE.test(was.role) && OUR_ROLE.test(now.role));
    if (!isSameRole || was.name !== now.name) throw stale(`it was ${tell(was)}, and is now ${tell(now)}`);
    const row = this.newRowOf(element);
    if (row)
      throw stale(`it was ${tell(was)} beside ${quote(was.rowLabels.join(' '), 100)}, and is now in the row ${row}`);
  }
}

const byClient = whileConnected(() => new WeakMap<Client, Shown>());

export function shownTo(client: Client): Shown {
  const shown = byClient().get(client) ?? new Shown();
  byClient().set(client, shown);
  return shown;
}
