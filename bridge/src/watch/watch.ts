// All that is watched from an act's gesture to its answer. Nothing of it is left afterwards.

import type { Page } from '../page.js';
import { nearRoots } from '../read/tree.js';
import type { Fields } from '../util.js';
import { type Departure, watchDeparture } from './departure.js';
import { type Answers, answerDialogs, noteWindows } from './dialogs.js';
import { Mutations } from './mutations.js';
import type { NetworkEntry } from './network-entry.js';
import { followChannels, followPromises, followRequests, followScripts } from './requests.js';
import { newAnimations, newBusyIndicators, newSuspense, type Sign, unopenedRoute } from './signs.js';
import { followMessages, followTimers } from './timers.js';
import { Work } from './work.js';

export interface Watch {
  work: Work;
  mutations: Mutations;
  departure: Departure;
  signs: Sign[];
  requests: NetworkEntry[];
  dialogs: Fields[];
  windows: Fields[];
  end(): void;
}

interface Setting extends Answers {
  target?: Element;
  /** The places that were seen changing before the act. */
  restless?: Set<Element | undefined>;
  /** The act loaded this document, so all that is going on in it is the act's. */
  isNewPage?: boolean;
}

export function startWatching(
  page: Page,
  { target, restless = new Set(), isNewPage = false, ...answers }: Setting,
): Watch {
  const watching = new AbortController();
  const { signal: stop } = watching;
  const end = (): void => watching.abort();
  page.stop.throwIfAborted();
  page.stop.addEventListener('abort', end, { signal: stop });

  const roots = nearRoots();
  const views = roots.flatMap((root) => (root as Document).defaultView ?? []);
  const work = new Work();
  if (isNewPage) work.likelyCause = 'act';
  const mutations = new Mutations(work, roots, restless, stop);
  const requests = followRequests(page.network, work, stop);
  const dialogs = answerDialogs(views, page, answers, stop);
  const windows = noteWindows(stop);
  for (const view of views) followTimers(view, work, stop);
  for (const follow of [followMessages, followPromises, followChannels, followScripts]) follow(work, stop);

  const isNoise = (): ((element: Element) => boolean) => mutations.judge();
  const hasResponded = (): boolean =>
    mutations.hasRebuilt || [requests, dialogs, windows].some(({ length }) => length > 0);
  const signs = [
    newAnimations(roots, isNoise),
    newBusyIndicators(roots, isNewPage, isNoise),
    newSuspense(target, isNewPage),
    unopenedRoute(hasResponded, stop),
  ];
  return {
    work,
    mutations,
    departure: watchDeparture(views.slice(1), work, stop),
    signs,
    requests,
    dialogs,
    windows,
    end,
  };
}
