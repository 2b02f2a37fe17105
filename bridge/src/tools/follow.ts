// The second half of an act that loads a new document. Only the relay sends this.

import { Changes } from '../act/changes.js';
import { type HandOver, handOver, stillLoading } from '../act/hand-over.js';
import { LONGEST_CAP, settleAndEnd } from '../act/settle.js';
import { ours } from '../base/authorship.js';
import { clock } from '../base/native-clock.js';
import { ownBrowser } from '../base/own-browser.js';
import type { Fields } from '../base/util.js';
import { fit } from '../changes/events.js';
import { hasDownloadedSince, takeHappenings } from '../changes/happenings.js';
import type { Call } from '../page/page.js';
import { tool } from '../page/tool.js';
import { adoptPasswords } from '../privacy/carried-passwords.js';
import { measureView } from '../read/view-size.js';
import { FRAME, pause } from '../watch/clock.js';
import { startUpSigns } from '../watch/start-up.js';
import { startWatching } from '../watch/watch.js';

/** What started before we watched cannot be followed, so a new page has to be quiet for longer. */
const QUIET = 100;
/** A download may be known this long before the act has handed over. */
const LEAVING = 100;

async function arrive(record: HandOver, cap: number, call: Call): Promise<Fields> {
  const { outcome, leftAt, deadline, answers } = record;
  adoptPasswords(call.page.secrets, record.sealed);
  const watch = startWatching(call.page, { ...answers, isNewPage: true });
  try {
    watch.departure.hasBegun = (call.page.redirectedAt ?? 0) > leftAt;
    // A document from the back/forward cache has older entries too.
    watch.requests.push(...call.page.network.ring.entries.filter(({ timestamp }) => timestamp >= leftAt));
    watch.signs.push(...startUpSigns(call));
    const changes = new Changes(call, watch, { earlier: record });
    const pending = await settleAndEnd(watch, { cap, quiet: QUIET, signal: call.signal });
    if (watch.departure.hasBegun) return handOver(outcome, changes.events(), watch.departure, deadline, record);
    const report = await changes.report();
    return {
      ...outcome,
      ...('url' in outcome && { url: report.url }),
      ...('page' in outcome && measureView()),
      changes: ours(report),
      ...(pending.length && { settled: false, pending: ours(pending) }),
    };
  } finally {
    watch.close();
  }
}

export const follow = tool({
  leavesMeanwhile: true,
  isSequel: true,
  args: { act: 'object' },
  async run({ act }, call) {
    const given = act as HandOver;
    // It was masked as it left the last document.
    const outcome = Object.fromEntries(Object.entries(given.outcome).map(([key, value]) => [key, ours(value)]));
    const record = { ...given, outcome };
    const cap = Math.min(record.deadline - clock.wallTime(), LONGEST_CAP) || 0;
    if (record.from !== performance.timeOrigin) return arrive(record, cap, call);
    // The socket closes when this document goes, and the relay then asks the next.
    const hasDownloaded = (): boolean => hasDownloadedSince(record.leftAt - LEAVING);
    const end = clock.now() + cap;
    while (clock.now() < end && !hasDownloaded()) await pause(ownBrowser() ? FRAME : cap, call.signal);
    if (hasDownloaded()) {
      const downloads = [...(record.events.downloads ?? []), ...takeHappenings(call).downloads];
      return { ...outcome, changes: ours(fit({ ...record.events, downloads }, undefined, record.omitted)) };
    }
    return stillLoading(record, 'is loading, or was a download');
  },
});
