// The relay sends this before the steps of a `wu_run` with `profile`, and again after them.

import { carryOver, takeOver } from '../base/carry-over.js';
import { clock } from '../base/native-clock.js';
import { refuse } from '../base/util.js';
import type { Page } from '../page/page.js';
import { tool } from '../page/tool.js';
import type { Profiler } from '../profile/profiler.js';
import type { Tallied } from '../profile/tally.js';
import { whenIdle } from '../watch/idle-agent.js';

const MEMORY = 'profile';

interface Running {
  controller: AbortController;
  profiler: Promise<Profiler>;
}

interface Carried {
  tag: string;
  since: number;
  renders: Tallied[];
}

/** A page has one profile at a time, which belongs to the client with this tag. */
const running = new WeakMap<Page, Running & { tag: string }>();

function start(page: Page, tag: string, earlier?: Carried): Promise<Profiler> {
  running.get(page)?.controller.abort();
  const controller = new AbortController();
  const { signal } = controller;
  const profiler = import('../profile/profiler.js').then(({ startProfiler }) => {
    const started = startProfiler(page, controller, earlier?.renders);
    const carry = (): void =>
      carryOver(MEMORY, { tag, since: page.usedAt ?? earlier?.since, renders: started.carried() });
    page.lifecycle.addEventListener('pagehide', carry, { signal });
    return started;
  });
  running.set(page, { tag, controller, profiler });
  signal.addEventListener('abort', () => running.get(page)?.controller === controller && running.delete(page));
  page.stop.addEventListener('abort', () => controller.abort(), { signal });
  // Its client may be gone before the run's end.
  whenIdle(page, earlier?.since ?? clock.wallTime(), signal, () => controller.abort());
  return profiler;
}

export function resumeProfile(page: Page): void {
  const carried = takeOver<Carried>(MEMORY);
  if (carried && page.host.allows('readComponents')) start(page, carried.tag, carried).catch(() => {});
}

export const profile = tool({
  needs: 'readComponents',
  leavesMeanwhile: true,
  args: { stop: 'boolean?' },
  async run({ stop }, { page, client }) {
    if (!stop) return start(page, client.tag).then(() => ({}));
    const own = running.get(page);
    if (own?.tag !== client.tag)
      throw refuse(
        "The profile was lost: another run took it over, or the tab's storage is blocked and the page reloaded",
      );
    return (await own.profiler).finish();
  },
});
