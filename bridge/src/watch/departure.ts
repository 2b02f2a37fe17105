// Notices that an act has begun to load a new document, in the page or in one of its frames.

import { describeElement } from '../util.js';
import type { Work } from './work.js';

export interface Departure {
  hasBegun: boolean;
  /** Known only where the browser has the Navigation API. */
  destination?: string;
  /** Resolves in the document's last moment. */
  gone: Promise<void>;
}

export function watchDeparture(frames: Window[], work: Work, stop: AbortSignal): Departure {
  const options = { signal: stop };
  const departure: Departure = {
    hasBegun: false,
    gone: new Promise((resolve) => addEventListener('pagehide', () => resolve(), options)),
  };
  const begin = (): void => {
    departure.hasBegun = true;
    work.stir();
  };
  for (const type of ['beforeunload', 'pagehide']) addEventListener(type, begin, { ...options, capture: true });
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
