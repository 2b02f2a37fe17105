import { ours } from '../base/authorship.js';
import { type Fields, refuse } from '../base/util.js';
import { mocksOf } from '../mock/mocks.js';
import { type Rule, RULE_ARGS, ruleOf } from '../mock/rule.js';
import { tool } from '../page/tool.js';
import { scrub } from '../privacy/redact.js';

const NO_HIT =
  'A mock with 0 hits has matched no request. Reload or act, and compare with wu_network. ' +
  "Only the page's own fetch and XHR are reached, not the server's, a worker's or a socket's";
const NOT_CARRIED = "The tab's storage is full or blocked, so a reload ends the mocks";

const describe = ({ url, method, operation, answer, fail, delay, times, hits }: Rule): Fields => ({
  url: scrub(url, 200),
  method,
  operation,
  status: answer?.status,
  fail,
  delay,
  times,
  hits,
});

export const mock = tool({
  needs: 'mockNetwork',
  args: { ...RULE_ARGS, clear: 'boolean?' },
  run({ clear, ...given }, { page, client }) {
    const mocks = mocksOf(page);
    const names = Object.entries(given).flatMap(([name, value]) => (value === false ? [] : name));
    if (clear && names.some((name) => name !== 'url'))
      throw refuse(
        '"clear" goes alone, or with the url of one mock. A new mock for the same url takes its place anyway',
      );
    const added = !clear && names.length ? ruleOf(given) : undefined;
    const ended = added ? mocks.add(added) : mocks.remove(({ url }) => !!clear && url === (given.url?.trim() ?? url));
    if (clear && given.url && !ended.length)
      throw refuse('No mock has exactly that url', { mocks: mocks.rules.map(describe) });
    // So that it hears of their end.
    client.hasActed = true;
    const notes = [
      [...mocks.rules, ...ended].some((rule) => rule !== added && !rule.hits) && NO_HIT,
      added && !mocks.canOutlastReload() && NOT_CARRIED,
    ];
    return {
      mocks: mocks.rules.map(describe),
      ended: ended.length ? ended.map(describe) : undefined,
      note: ours(notes.filter(Boolean).join('. ') || undefined),
    };
  },
});
