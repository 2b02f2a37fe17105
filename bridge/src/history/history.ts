// The last steps in this tab, and the faults that followed each.

import { carryOver, takeOver } from '../base/carry-over.js';
import { REDACTED } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { ownBrowser } from '../base/own-browser.js';
import type { Fields } from '../base/util.js';
import { documentStart } from '../base/waiting.js';
import { hasFailed, shortened, summaryOf } from '../changes/events.js';
import type { Page } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import type { Step } from './step.js';

const MOST_STEPS = 100;
const MOST_FAULTS = 3;
const LONGEST_ERROR = 1500;
const MOST_SECRET_FIELDS = 20;
/** Hiding anything shorter would garble the text round it. */
const SHORTEST_HIDDEN = 3;
/** In characters. The tab's storage is the app's too. */
const LARGEST_CARRIED = 300_000;
/** A document that is loaded this soon after a step may be its doing. */
const LONGEST_EFFECT = 10_000;
const GIVEN_UP = /abort/i;
const MEMORY = 'history';

interface Carried {
  steps: Step[];
  /** When the page itself began to leave. The address bar and the reload button send no event. */
  ledAwayAt?: number;
}

export interface Traversal extends Event {
  navigationType: string;
  userInitiated: boolean;
  destination: { index: number; sameDocument: boolean };
}

export const placeNow = (): string => location.pathname + location.search + location.hash;

export class History {
  readonly #page: Page;
  #steps: Step[] = [];
  /** A load that no step caused. It becomes a step once another follows, since a replay needs the same start. */
  #start?: Pick<Step, 'url' | 'at'>;
  #ledAwayAt?: number;
  readonly #assigned = new WeakSet<object>();
  /** The app may copy what they hold into an error or a URL. The text itself stays in its field. */
  #secretFields: WeakRef<HTMLInputElement>[] = [];

  constructor(page: Page) {
    this.#page = page;
    const options = { signal: page.stop };
    this.#arrive(documentStart());
    page.lifecycle.addEventListener('pagehide', () => this.#carryOver(), options);
    addEventListener('pageshow', ({ persisted }) => persisted && this.#arrive(clock.wallTime(), true), options);
    const noteLeaving = (event: Event): void => {
      const { navigationType, userInitiated, destination } = event as Event & Traversal;
      if (destination.sameDocument) return;
      this.#ledAwayAt = navigationType === 'traverse' && userInitiated ? undefined : clock.wallTime();
    };
    (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', noteLeaving, options);
  }

  #arrive(at: number, isRestored = false): void {
    const { steps = [], ledAwayAt = 0 } = takeOver<Carried>(MEMORY) ?? {};
    [this.#steps, this.#start, this.#ledAwayAt] = [steps, undefined, undefined];
    const [loaded] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    const last = steps.at(-1);
    const isLed =
      'navigation' in window
        ? Math.abs(at - ledAwayAt) < 1000 || (isRestored && ledAwayAt > 0)
        : document.referrer.startsWith(location.origin);
    const mayBeItsDoing = last?.tool === 'wu_goto' ? last.by === 'agent' : loaded?.type !== 'reload';
    if (isLed && last && at - last.at < LONGEST_EFFECT && mayBeItsDoing) return;

    // The app may have gone on to another route since.
    const { pathname, search, hash } = isRestored || !loaded ? location : new URL(loaded.name);
    this.#start = { at, url: this.clean(pathname + search + hash, 2000) };
    if (isLed) return;
    if (ownBrowser()) this.#addStart('agent');
    else if (this.#page.host.allows('watchPerson')) this.#addStart('person');
  }

  #addStart(by: Step['by']): void {
    const start = this.#start;
    this.#start = undefined;
    if (start) this.#steps.push({ by, tool: 'wu_goto', args: { url: start.url }, ...start });
  }

  add(by: Step['by'], tool: string, args: Fields, at = clock.wallTime()): Step {
    if (by === 'person' || this.#steps.length) this.#addStart(by);
    this.#start = undefined;
    const step: Step = { by, tool, args, at, url: this.clean(placeNow(), 2000) };
    this.#steps.push(step);
    this.#steps.splice(0, this.#steps.length - MOST_STEPS);
    this.#assignFaults();
    return step;
  }

  last(): Step | undefined {
    return this.#steps.at(-1);
  }

  remove(step: Step): void {
    this.#assignFaults();
    // What followed it is evidence.
    if (!step.errors && !step.requests) this.#steps = this.#steps.filter((one) => one !== step);
  }

  all(): Step[] {
    this.#assignFaults();
    return this.#steps.filter(({ by }) => by === 'agent' || this.#page.host.allows('watchPerson'));
  }

  noteSecretField(field: Element): void {
    if (this.#secretFields.some((known) => known.deref() === field)) return;
    this.#secretFields = [...this.#secretFields.slice(1 - MOST_SECRET_FIELDS), new WeakRef(field as HTMLInputElement)];
  }

  /** A text of the page's, as it may be kept. */
  clean(text: string, length: number): string {
    const secrets = this.#secretFields
      .map((field) => field.deref()?.value ?? '')
      .filter(({ length }) => length >= SHORTEST_HIDDEN);
    const spellings = secrets.flatMap((secret) => [secret, new URLSearchParams({ '': secret }).toString().slice(1)]);
    return scrub(
      spellings.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text),
      length,
    );
  }

  #assignFaults(): void {
    const page = this.#page;
    if (!page.host.allows('readDiagnostics')) return;
    const stepAt = (time: number): Step | undefined => this.#steps.findLast(({ at }) => at <= time);
    const isNew = (entry: object): boolean => !this.#assigned.has(entry) && !!this.#assigned.add(entry);
    for (const { message: whole, timestamp } of page.errors.entries.filter(isNew)) {
      const [step, message] = [stepAt(timestamp), this.clean(shortened(whole), LONGEST_ERROR)];
      if (step && !step.errors?.some((known) => known.message === message))
        step.errors = [...(step.errors ?? []), { message, timestamp }].slice(0, MOST_FAULTS);
    }
    for (const entry of page.network.ring.entries.filter((one) => !one.pending && isNew(one))) {
      const [step, summary] = [stepAt(entry.timestamp), summaryOf(page, entry)];
      if (!step || !hasFailed(summary) || GIVEN_UP.test(entry.error ?? '')) continue;
      step.requests = [...(step.requests ?? []), { ...summary, url: this.clean(summary.url as string, 150) }].slice(
        0,
        MOST_FAULTS,
      );
    }
  }

  #carryOver(): void {
    // An id means nothing in the next document.
    const steps = this.all().map((step) => ({
      ...step,
      requests: step.requests?.map((one) => ({ ...one, id: undefined })),
    }));
    const carried: Carried = { steps, ledAwayAt: this.#ledAwayAt };
    while (JSON.stringify(carried).length > LARGEST_CARRIED) steps.shift();
    if (steps.length) carryOver(MEMORY, carried);
  }
}

const histories = new WeakMap<Page, History>();

export function historyOf(page: Page): History {
  if (!histories.has(page)) histories.set(page, new History(page));
  return histories.get(page) as History;
}
