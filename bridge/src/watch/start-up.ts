import { sinceScriptsRan } from '../base/waiting.js';
import type { Call } from '../page/page.js';
import { isPageLarge } from '../read/near.js';
import { outline } from '../read/outline.js';
import { wholePage } from '../read/tree.js';
import { dormancyOf } from './hydration.js';
import { describeRequest } from './requests.js';
import type { Sign } from './signs.js';

const LONGEST_BLANK = 1000;

/** What tells that a new document is not ready yet. */
export function startUpSigns({ page }: Call): Sign[] {
  const early = page.network.ring.entries.filter(({ pending }) => pending);
  return [
    () => early.filter(({ pending }) => pending).map((entry) => describeRequest(page, entry))[0],
    () => (document.readyState === 'complete' ? undefined : 'the document is loading'),
    () => (dormancyOf(wholePage()) ? 'the page is not hydrated' : undefined),
    () =>
      sinceScriptsRan() < LONGEST_BLANK && !isPageLarge() && !outline(wholePage()).length
        ? 'the page is blank'
        : undefined,
  ];
}
