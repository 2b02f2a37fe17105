import { ours } from '../base/authorship.js';
import { type Fields, refuse } from '../base/util.js';
import { latest } from '../capture/ring.js';
import { editsOf } from '../edit/edits.js';
import { historyOf } from '../history/history.js';
import type { Step } from '../history/step.js';
import { denialWithRemedy } from '../host/permissions.js';
import type { Call } from '../page/page.js';
import { tool } from '../page/tool.js';
import { headlineOf, mapEntries } from '../source/headline.js';

const MOST_SERVER_ERRORS = 3;

const ifAny = <Item>(items: Item[]): Item[] | undefined => (items.length ? items : undefined);

async function describe(steps: Step[], { page, client }: Call): Promise<Fields[]> {
  const server = page.host.allows('readServerLog') ? editsOf(page)?.server : undefined;
  const mayDiagnose = page.host.allows('readDiagnostics');
  // They would stand in `meanwhile` too.
  const isListed = (time: number): boolean => time >= (steps[0]?.at ?? Infinity);
  for (const entry of [...page.errors.entries, ...page.network.ring.entries])
    if (isListed(entry.timestamp) && !('pending' in entry)) client.told.add(entry);
  for (const error of server?.errors.filter(({ at }) => isListed(at)) ?? []) client.told.add(error);

  const each = steps.map(async ({ by, tool, args, at, errors = [], requests, failed, note }, index) => {
    const until = steps[index + 1]?.at ?? Infinity;
    const ofServer = server?.errors.filter((error) => error.at >= at && error.at < until) ?? [];
    const mapped = mayDiagnose ? await mapEntries(page, errors) : [];
    return {
      by: ours(by),
      tool: ours(tool),
      args,
      errors: ifAny([...new Set(mapped.map(({ message }) => headlineOf(message)))]),
      requests: mayDiagnose ? requests : undefined,
      serverErrors: ifAny([...new Set(ofServer.map(({ headline }) => headline))].slice(0, MOST_SERVER_ERRORS)),
      failed,
      note: ours(note),
    };
  });
  return Promise.all(each);
}

export const history = tool({
  needs: 'readDOM',
  args: { limit: 'number?', format: 'name?' },
  async run({ limit = 100, format = 'steps' }, call) {
    if (format !== 'steps' && format !== 'playwright') throw refuse('"format" must be steps or playwright');
    const steps = latest(historyOf(call.page).all(), limit);
    const unwatched = call.page.host.allows('watchPerson')
      ? undefined
      : `The person's steps are left out. ${denialWithRemedy('watchPerson')}`;
    const [first] = steps;
    if (format === 'steps') {
      const from = first && !(first.tool === 'wu_goto' && first.args.url) ? first.url : undefined;
      return { from, steps: await describe(steps, call), note: ours(unwatched) };
    }
    if (!first) throw refuse(['There are no steps to make a test of', unwatched].filter(Boolean).join('. '));
    const { playwrightTest } = await import('../history/playwright.js');
    // Its texts were masked as they were kept. Masking the code might break it.
    return { test: ours(playwrightTest(steps, location.origin)), note: ours(unwatched) };
  },
});
