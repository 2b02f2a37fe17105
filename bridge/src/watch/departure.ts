// Notices that an act has begun to load a new document, in the page or in one of its frames.

import { describeElement } from '../base/util.js';
import type { Page } from '../page/page.js';
import { duePromises, endWaits } from './clock.js';
import type { Work } from './work.js';

/** Enough for a gesture to return, once it has nothing left to wait for. */
const LAST_MICROTASKS = 1000;

export interface Departure {
  hasBegun: boolean;
  /** Known only where the browser has the Navigation API. */
  destination?: string;
  /** Resolves in the document's last moment, after a gesture that was in its last wait has returned. */
  gone: Promise<void>;
}

export function watchDeparture(page: Page, frames: Window[], work: Work, stop: AbortSignal): Departure {
  const options = { signal: stop };
  const hidden = new Promise((resolve) => page.lifecycle.addEventListener('pagehide', resolve, options));
  const departure: Departure = {
    hasBegun: false,
    gone: hidden.then(endWaits).then(() => duePromises(LAST_MICROTASKS)),
  };
  const begin = (): void => {
    departure.hasBegun = true;
    work.stir();
  };
  addEventListener('beforeunload', begin, { ...options, capture: true });
  page.lifecycle.addEventListener('pagehide', begin, options);
  const noteDestination = (event: Event): void => {
    departure.destination = (event as { destination?: { url: string } }).destination?.url;
  };
  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', noteDestination, options);

  for (const view of frames) {
    const frame = view.frameElement;
    const awaitLoad = (): void =>
      frame?.addEventListener('load', work.begin(`${describeElement(frame)} is loading`), options);
    view.addEventListener('beforeunload', awaitLoad, options);
  }
  return departure;
}
