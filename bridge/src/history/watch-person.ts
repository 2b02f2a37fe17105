import type { Page } from '../page/page.js';
import { recordPerson } from './person.js';
import { watchPointing } from './pointing.js';
import { listening } from './real-events.js';

/** Listens for as long as `watchPerson` is on, and not at all while it is off. */
export function watchPerson(page: Page): void {
  let watching: AbortController | undefined;
  function update(): void {
    const isWanted = !page.stop.aborted && page.host.allows('watchPerson');
    if (isWanted === !!watching) return;
    watching?.abort();
    watching = isWanted ? new AbortController() : undefined;
    if (!watching) return;
    const { signal } = watching;
    // First, so that a click which only points is no step.
    watchPointing(listening(page, signal), signal);
    recordPerson(page, listening(page, signal), signal);
  }
  const unsubscribe = page.host.onChange(update);
  page.stop.addEventListener('abort', () => {
    unsubscribe();
    update();
  });
  update();
}
