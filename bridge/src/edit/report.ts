// What an edit changed, in the form of an act's `changes`.

import type { Fields } from '../base/util.js';
import { controlsOn } from '../changes/dom-changes.js';
import { countsOf, fit, hasFailed, shortened, summaryOf, withSourceLines } from '../changes/events.js';
import { urlNow } from '../page/clients.js';
import type { Call } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import { buildError } from '../read/build-error.js';
import { labelOf } from '../read/label.js';
import { type Line, print } from '../read/lines.js';
import { refOf } from '../read/refs.js';
import { shownTo, sightingsOf } from '../read/shown.js';
import { type LiveLook, type Look, takeLook } from './look.js';
import { differences } from './parts.js';

const ROOM = { dom: 1500, visual: 1400 };
const MOST_VISUAL = 12;
const MOST_REMOVED = 12;
const LONGEST_LINE = 600;

interface Written {
  text?: string;
  omitted: number;
}

function fitLines(writers: (() => string)[], room: number, all = writers.length): Written {
  const lines: string[] = [];
  for (const write of writers) {
    const line = write();
    if ((room -= JSON.stringify(line).length) < 0) break;
    lines.push(line);
  }
  return { text: lines.join('\n') || undefined, omitted: all - lines.length };
}

/** The places in `these` of the lines that `those` lacks. */
function onlyIn(these: string[], those: string[]): number[] {
  const counts = new Map<string, number>();
  for (const line of those) counts.set(line, (counts.get(line) ?? 0) + 1);
  return [...these.keys()].filter((index) => {
    const count = counts.get(these[index] as string) ?? 0;
    counts.set(these[index] as string, count - 1);
    return count <= 0;
  });
}

function writeDom(before: Look, { look, lines }: LiveLook, { client }: Call): Written {
  const come = onlyIn(look.lines, before.lines).map((index) => (): string => {
    const line = lines[index] as Line;
    shownTo(client).keep(sightingsOf(controlsOn(line)));
    const text = print(line, ({ element, isControl }) => (isControl ? [`ref=${refOf(element)}`] : []));
    return `+ ${text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text}`;
  });
  const gone = onlyIn(before.lines, look.lines).map((index) => (): string => `- ${before.lines[index]}`);
  const told = [...gone.slice(0, 3), ...come, ...gone.slice(3, MOST_REMOVED)];
  return fitLines(told, ROOM.dom, come.length + gone.length);
}

function writeVisual(before: Look, { look, elements }: LiveLook): Written {
  const all = differences(before, look);
  const writers = all.slice(0, MOST_VISUAL).map(({ part, says }) => () => {
    return `${labelOf(elements.get(part) as Element)}: ${scrub(says, 500)}`;
  });
  return fitLines(writers, ROOM.visual, all.length);
}

async function eventsSince(time: number, { page, client }: Call): Promise<{ errors: string[]; requests: Fields[] }> {
  if (!page.host.allows('readDiagnostics')) return { errors: [], requests: [] };
  const errors = page.errors.entries.filter(({ timestamp }) => timestamp >= time);
  const failed = page.network.ring.entries.filter((one) => one.timestamp >= time && hasFailed(summaryOf(page, one)));
  for (const entry of [...errors, ...failed]) client.told.add(entry);
  const messages = [...new Set(errors.map(({ message }) => shortened(message)))];
  return {
    errors: await withSourceLines(page, messages, errors[0]?.timestamp ?? time),
    requests: failed.map((entry) => summaryOf(page, entry)),
  };
}

/** `before` is absent where the page was not looked at in time. */
export async function reportEdit(
  before: Look | undefined,
  savedAt: number,
  serverErrors: string[],
  call: Call,
): Promise<{ changes: Fields; isPartial: boolean }> {
  const { omitted, ...lists } = fit({ ...(await eventsSince(savedAt, call)), serverErrors });
  const now = before && takeLook(call.page);
  const [dom, visual] = now ? [writeDom(before, now, call), writeVisual(before, now)] : [];
  const changes = {
    url: before && before.url !== location.pathname ? (call.client.url = urlNow()) : undefined,
    dom: dom?.text,
    visual: visual?.text,
    ...lists,
    buildError: buildError(),
    omitted: countsOf({ dom: dom?.omitted, visual: visual?.omitted, ...omitted }),
  };
  return { changes, isPartial: !!now?.look.isPartial };
}
