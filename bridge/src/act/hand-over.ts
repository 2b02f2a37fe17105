// An act that loads a new document leaves a record with the relay, which passes it to whichever document answers next.

import { ours } from '../base/authorship.js';
import { clock } from '../base/native-clock.js';
import { ownBrowser } from '../base/own-browser.js';
import type { Fields } from '../base/util.js';
import { type Events, fit, type Omitted } from '../changes/events.js';
import { scrub } from '../privacy/redact.js';
import type { Departure } from '../watch/departure.js';
import type { Answers } from '../watch/dialogs.js';

const WAY_BACK = '. wu_open with a url leads back. With visible:true, the person can log in there';

export interface HandOver {
  /** The `timeOrigin` of the document that is being left. */
  from: number;
  /** These two are by `Date.now()`, which both documents share. */
  leftAt: number;
  deadline: number;
  /** When the act began, and where. With these the relay asks the dev server, if no document answers. */
  since?: number;
  origin?: string;
  outcome: Fields;
  events: Events;
  /** How many of each kind were too many to carry. */
  omitted?: Omitted;
  destination?: string;
  answers: Answers;
  sealed?: number[];
}

/** The result for as long as the old document is all that there is. */
export function stillLoading({ outcome, events, omitted, destination }: HandOver, why: string): Fields {
  return {
    ...outcome,
    changes: ours(fit(events, undefined, omitted)),
    settled: false,
    pending: ours([`a new document${destination ? ` (${destination})` : ''} ${why}`]),
  };
}

/** The record must fit a message, and only the first few errors are ever shown. */
function firstOf(all: Events, earlier: Omitted = {}): Pick<HandOver, 'events' | 'omitted'> {
  const [events, omitted]: [Events, Omitted] = [{}, { ...earlier }];
  for (const [key, items] of Object.entries(all)) {
    const most = key === 'errors' ? 8 : 100;
    events[key as keyof Events] = items.slice(0, most);
    if (items.length > most) omitted[key] = (omitted[key] ?? 0) + items.length - most;
  }
  return { events, omitted };
}

export function handOver(
  outcome: Fields,
  events: Events,
  departure: Departure,
  deadline: number,
  { answers, sealed, since, omitted: earlier }: Pick<HandOver, 'answers' | 'sealed' | 'since' | 'omitted'>,
): Fields {
  const destination = departure.destination && scrub(departure.destination, 200);
  const carried = firstOf(events, earlier);
  const record: HandOver = {
    from: performance.timeOrigin,
    leftAt: clock.wallTime(),
    deadline,
    since,
    origin: location.origin,
    outcome,
    ...carried,
    destination,
    answers,
    sealed,
  };
  if (deadline <= clock.wallTime()) return stillLoading(record, 'is loading');
  return {
    $follow: {
      ...record,
      events: ours(carried.events),
      origin: ours(record.origin),
      destination: ours(destination),
      answers: ours(answers),
    },
    $otherwise: stillLoading(
      record,
      `has not connected to the relay. It may be outside the app${ownBrowser() ? WAY_BACK : ''}`,
    ),
  };
}
