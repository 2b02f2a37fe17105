// All that is watched from an act's gesture to its answer.

import { allOrNone } from '../base/patch.js';
import { builtIn, type Fields } from '../base/util.js';
import type { NetworkEntry } from '../capture/network-entry.js';
import type { Page } from '../page/page.js';
import { matches } from '../read/dom.js';
import { nearRoots } from '../read/tree.js';
import { followStorage, followViewTransitions, followWindowMessages } from './browser-work.js';
import { noteDrawing } from './canvases.js';
import { type Departure, watchDeparture } from './departure.js';
import { type Answers, answerDialogs, noteWindows } from './dialogs.js';
import { type Download, noteDownloads } from './downloads.js';
import {
  askingDevServer,
  followLoad,
  followScripts,
  importingHandler,
  unopenedLink,
  unopenedRoute,
} from './modules.js';
import { Mutations, type Touched } from './mutations.js';
import { ornamentDurations } from './ornaments.js';
import { followChannels, followPromises, followRequests } from './requests.js';
import { newAnimations, newBusyIndicators, newSuspense, type Sign } from './signs.js';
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
  canvases: Set<Element>;
  downloads: () => Download[];
  /** Only where our dev server sends the app's modules. */
  isModuleLoading?: () => Promise<boolean>;
  /** Stops waiting for the timers that only clear away a ripple or the like. */
  excuseOrnaments: () => void;
  /** Takes off every patch. The mutations are watched until `close`. */
  end(): void;
  /** Gives the mutations to whoever goes on watching them, and must stop them. */
  passOnMutations(): Mutations;
  close(): void;
}

interface Setting extends Answers {
  target?: Element;
  /** The places that were seen changing before the act. */
  restless?: Set<Element | undefined>;
  /** The act loaded this document, so all that is going on in it is the act's. */
  isNewPage?: boolean;
}

const FOLLOWERS = [
  followMessages,
  followWindowMessages,
  followPromises,
  followChannels,
  followScripts,
  followStorage,
  followViewTransitions,
];
/** A router marks these as current before it has anything to show. */
const FRAME_OF_A_VIEW = 'html,body,a,li,button';

/** Whether the page shows other words. A progress bar or a ripple has none. */
function hasNewWords({ places, added, removed, attributes }: Touched): boolean {
  const hasWords = (element: Element): boolean =>
    !matches(element, 'script,style,title,head') && !!builtIn(element, 'textContent').trim();
  const holders = new Set([...removed.values(), ...[...added].map(({ parentElement }) => parentElement)]);
  const isRewritten = (place: Element): boolean =>
    attributes.has(place) ? !matches(place, FRAME_OF_A_VIEW) : !holders.has(place);
  return [...added, ...removed.keys(), ...[...places].filter(isRewritten)].some(hasWords);
}

export function startWatching(page: Page, setting: Setting): Watch {
  page.stop.throwIfAborted();
  const watching = new AbortController();
  return allOrNone(watching, () => watchWith(watching, page, setting));
}

function watchWith(
  watching: AbortController,
  page: Page,
  { target, restless = new Set(), isNewPage = false, ...answers }: Setting,
): Watch {
  const { signal: stop } = watching;
  const end = (): void => watching.abort();
  page.stop.addEventListener('abort', end, { signal: stop });

  const roots = nearRoots();
  const views = roots.flatMap((root) => (root as Document).defaultView ?? []);
  const work = new Work();
  if (isNewPage) work.likelyCause = 'act';
  addEventListener('keydown', () => (work.hasTyped = true), { capture: true, signal: stop });
  const requests = followRequests(page, work, stop);
  const dialogs = answerDialogs(views, page, answers, stop);
  const windows = noteWindows(stop);
  const downloads = noteDownloads(stop);
  const canvases = noteDrawing(work, target, stop);
  const excusers = views.map((view) => followTimers(view, work, stop));
  for (const follow of FOLLOWERS) follow(work, stop);

  const isNoise = (): ((element: Element) => boolean) => {
    const doingOf = mutations.judge();
    return (element) => doingOf(element) !== 'act';
  };
  const hasResponded = (): boolean =>
    [requests, dialogs, windows, downloads(), [...canvases]].some(({ length }) => length > 0) ||
    hasNewWords(mutations.touched);
  const signs = [
    newAnimations(roots, isNoise),
    newBusyIndicators(roots, isNewPage, isNoise),
    newSuspense(target, isNewPage),
    unopenedLink(hasResponded, stop),
    unopenedRoute(hasResponded),
    importingHandler(hasResponded, stop),
  ];
  const departure = watchDeparture(page, views.slice(1), work, stop);

  // Last, since a failure above would not stop it.
  const mutations = new Mutations(work, roots, restless);
  mutations.onAdded = (element) => followLoad(element, work, stop);
  stop.addEventListener('abort', () => mutations.outlastAct());
  let isPassedOn = false;
  return {
    work,
    mutations,
    departure,
    signs,
    requests,
    dialogs,
    windows,
    canvases,
    downloads,
    isModuleLoading: askingDevServer(page.network),
    excuseOrnaments: () => excusers.forEach((excuse) => excuse(() => ornamentDurations(roots))),
    end,
    passOnMutations() {
      isPassedOn = true;
      return mutations;
    },
    close() {
      end();
      if (!isPassedOn) mutations.stop();
    },
  };
}
