// Waits until an update has had its effects. Unlike an act's, they cannot be traced, so this goes by signs alone.

import { clock } from '../base/native-clock.js';
import { describeElement } from '../base/util.js';
import type { Call } from '../page/page.js';
import { FRAME, nextFrame, pause } from '../watch/clock.js';
import { describeRequest } from '../watch/requests.js';
import type { Sign } from '../watch/signs.js';
import { startUpSigns } from '../watch/start-up.js';
import type { HotLink } from './standing.js';

/** Longer than the delay with which React's refresh gathers updates. */
const RENDER_DELAY = 40;
const QUIET = 60;
/** What still changes after this does so by itself, and a request that begins later is a poll. */
const LONGEST_EFFECT = 1000;
const LONGEST_ANIMATION = 2000;
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

/** By the browser's own timer, which in a hidden tab is as late as the framework's. */
export async function letFrameworkRender(): Promise<void> {
  await new Promise<void>((resolve) => clock.startTimer(resolve, RENDER_DELAY));
  await nextFrame();
}

function animating(): string | undefined {
  const isEnding = ({ playState, effect, currentTime }: Animation): boolean =>
    playState === 'running' && Number(effect?.getComputedTiming().endTime) - Number(currentTime) <= LONGEST_ANIMATION;
  const { target } = (document.getAnimations().find(isEnding)?.effect as KeyframeEffect | undefined) ?? {};
  return target ? `an animation of ${describeElement(target)}` : undefined;
}

function loadingSheet(): string | undefined {
  const links = document.querySelectorAll<HTMLLinkElement>('link[rel=stylesheet][href]');
  const isLoading = ({ sheet, disabled, href }: HTMLLinkElement): boolean =>
    !sheet && !disabled && href.startsWith(location.origin);
  return [...links].some(isLoading) ? 'a style sheet is loading' : undefined;
}

/** Gives what was still going on after `cap` ms. */
export async function settleAfterEdit(
  link: HotLink,
  { savedAt, isNewPage, cap }: { savedAt: number; isNewPage: boolean; cap: number },
  call: Call,
): Promise<string[]> {
  const { page, signal } = call;
  const [deadline, lastEffect] = [clock.now() + cap, clock.wallTime() + LONGEST_EFFECT];
  const requesting: Sign = () => {
    const { entries } = page.network.ring;
    const open = entries.find(({ pending, timestamp }) => pending && timestamp >= savedAt && timestamp <= lastEffect);
    return open && describeRequest(page, open);
  };
  const signs = [() => link.underWay(), requesting, loadingSheet, animating, ...(isNewPage ? startUpSigns(call) : [])];
  let lastStir = clock.wallTime();
  const observer = new MutationObserver(() => (lastStir = Math.max(lastStir, Math.min(clock.wallTime(), lastEffect))));
  observer.observe(document, EVERYTHING);
  try {
    for (let renderedAt = -1; ; await pause(FRAME, signal)) {
      const shown = signs.flatMap((sign) => sign() ?? []);
      if (shown.length) lastStir = clock.wallTime();
      else if (link.lastActive > renderedAt) {
        renderedAt = clock.wallTime();
        await letFrameworkRender();
      } else if (clock.wallTime() - lastStir >= QUIET) return [];
      if (clock.now() >= deadline) return shown;
    }
  } finally {
    observer.disconnect();
  }
}
