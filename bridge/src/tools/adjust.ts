// A further `wu_open` on a page that is open. Only the relay sends this.

import { act } from '../act/act.js';
import { ours } from '../base/authorship.js';
import { ownBrowser } from '../base/own-browser.js';
import { refuse } from '../base/util.js';
import { scrub } from '../privacy/redact.js';
import { measureView } from '../read/view-size.js';
import { enter } from '../watch/cause.js';
import { nextFrame } from '../watch/clock.js';
import { visit } from './goto.js';

const FEATURES = [
  ...['dark', 'light'].map((value) => `prefers-color-scheme: ${value}`),
  ...['reduce', 'no-preference'].map((value) => `prefers-reduced-motion: ${value}`),
  ...['coarse', 'fine'].map((value) => `pointer: ${value}`),
];

const viewNow = (): string[] => [
  `${innerWidth} by ${innerHeight}`,
  ...FEATURES.filter((feature) => matchMedia(`(${feature})`).matches),
];

/** Styles follow the window with no change to the DOM. */
function watchSight(): () => string | undefined {
  const before = viewNow();
  return () => {
    const news = viewNow().filter((fact) => !before.includes(fact));
    return news.length ? `the window is now ${news.join(', ')}. Styles may have followed` : undefined;
  };
}

export const adjust = act({
  needs: 'navigate',
  watchSight,
  args: { view: 'object', url: 'name?' },
  aim: () => undefined,
  async gesture(_target, { view, url }, { signal }) {
    const browser = ownBrowser();
    if (!browser) throw refuse('Only a page that wu_open opened can be adjusted');
    await browser.ask('changeView', view);
    enter('act');
    await nextFrame();
    if (url) await visit(url, signal);
    const measured = (key: string) => (): unknown => measureView()[key];
    return {
      page: ours(browser.pageId),
      url: () => scrub(location.href, 300),
      width: measured('width'),
      height: measured('height'),
      note: measured('note'),
    };
  },
});
