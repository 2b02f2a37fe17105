// One run's profile. All that it hooks into hangs on one signal.

import { ours } from '../base/authorship.js';
import { clip } from '../base/mask.js';
import { allOrNone } from '../base/patch.js';
import type { Fields } from '../base/util.js';
import type { Page } from '../page/page.js';
import { Scripts } from '../source/scripts.js';
import { nextFrame } from '../watch/clock.js';
import { followEntries } from './entries.js';
import { describeFrames, followFrames, reportsFrames } from './frames.js';
import { followReact } from './react.js';
import { MOUNTED, NEEDLESS, type Tallied, Tally } from './tally.js';
import { followVue } from './vue.js';

const MOST_SHOWN = 15;
const MOST_CAUSES = 4;
const MOST_CARRIED = 50;
const SLOWER =
  'A development build is slower than the real one, and profiling adds to that. Compare the times only with each other';
const RELOADED =
  'A new document loaded. Its first renders may be missing, and the earlier one has no lines and no long frames here';
const NO_FRAMES = 'This browser reports no long frames, so only long handlers, timers and renders are listed';
const NO_RENDERS = 'No component of React or Vue 3 rendered';

export interface Profiler {
  /** What a next document goes on with. */
  carried(): Tallied[];
  finish(): Promise<Fields>;
}

const wasInVain = ({ isMemoised, causes }: Tallied): boolean =>
  !!isMemoised && Object.keys(causes).some((cause) => cause.includes(NEEDLESS));
const weightOf = ({ count, ms, causes }: Tallied): number => count - (causes[MOUNTED] ?? 0) * 0.9 + ms;

/** The app's own, the most telling first. */
function ranked({ components }: Tally): Tallied[] {
  const all = [...components.values()];
  const own = all.filter(({ isInner }) => !isInner);
  return (own.length ? own : all).sort(
    (one, other) => Number(wasInVain(other)) - Number(wasInVain(one)) || weightOf(other) - weightOf(one),
  );
}

async function describeRenders({ name, count, ms, causes, isMemoised, locate }: Tallied): Promise<Fields> {
  const commonest = Object.entries(causes).sort(([, one], [, other]) => other - one);
  const told = commonest
    .slice(0, MOST_CAUSES)
    .map(([cause, times]) => clip(cause, 120) + (times === count ? '' : ` ×${times}`));
  const { source, usedAt } = (await locate?.()) ?? {};
  return {
    name: clip(name, 80),
    source,
    count,
    cause: ours([...told, ...(commonest.length > told.length ? ['…'] : [])].join(', ')),
    memoised: isMemoised,
    usedAt: usedAt === source ? undefined : usedAt,
    ms: Math.round(ms) || undefined,
  };
}

export function startProfiler(page: Page, controller: AbortController, earlier?: Tallied[]): Profiler {
  const [tally, scripts] = [new Tally(), new Scripts(page)];
  for (const tallied of earlier ?? []) tally.components.set(tallied, tallied);
  const { entries, frames } = allOrNone(controller, (stop) => {
    followReact(page, tally, scripts, stop);
    followVue(page, tally, stop);
    return { entries: followEntries(page, stop), frames: followFrames(stop) };
  });
  return {
    carried: () => ranked(tally).slice(0, MOST_CARRIED),
    async finish() {
      // The browser reports a frame once it has been drawn.
      await nextFrame();
      controller.abort();
      const components = ranked(tally);
      const renders = await Promise.all(components.slice(0, MOST_SHOWN).map(describeRenders));
      const notes = [SLOWER, earlier && RELOADED, !reportsFrames() && NO_FRAMES, !renders.length && NO_RENDERS];
      return {
        renders,
        rendersOmitted: tally.components.size - renders.length || undefined,
        ...(await describeFrames(scripts, frames(), entries, tally.renderings)),
        note: ours(notes.filter(Boolean).join('. ')),
      };
    },
  };
}
