// The frames that held the main thread for long, each with the app's lines that ran in it.

import { ours } from '../base/authorship.js';
import { clip } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import type { Fields } from '../base/util.js';
import { frameOn } from '../source/frame.js';
import { lineOfCode, lineOfOffset } from '../source/functions.js';
import { isLibraryFrame, locate } from '../source/locate.js';
import { isOurs } from '../source/own-code.js';
import type { Scripts } from '../source/scripts.js';
import type { Entry } from './entries.js';
import type { Rendering } from './tally.js';

const KIND = 'long-animation-frame';
const LONG = 50;
const MOST_KEPT = 500;
const MOST_SHOWN = 5;
const MOST_PARTS = 3;
const SHORTEST_PART = 8;

interface Span {
  startTime: number;
  duration: number;
}

interface ScriptTiming extends Span {
  invoker: string;
  sourceURL: string;
  sourceCharPosition: number;
}

export interface LongFrame extends Span {
  styleAndLayoutStart?: number;
  scripts: ScriptTiming[];
}

interface Part {
  ms: number;
  what: string;
  locate(): Promise<string | undefined>;
}

export const reportsFrames = (): boolean => PerformanceObserver.supportedEntryTypes.includes(KIND);

/** Returns what gives the frames so far. */
export function followFrames(stop: AbortSignal): () => LongFrame[] {
  const frames: LongFrame[] = [];
  const keep = (entries: PerformanceEntry[]): unknown =>
    frames.push(...(entries.slice(0, MOST_KEPT - frames.length) as unknown[] as LongFrame[]));
  const observer = new PerformanceObserver((list) => keep(list.getEntries()));
  if (reportsFrames()) observer.observe({ type: KIND });
  stop.addEventListener('abort', () => {
    keep(observer.takeRecords());
    observer.disconnect();
  });
  return () => frames;
}

const isDuring = (time: number, { startTime, duration }: Span): boolean =>
  time >= startTime - 1 && time <= startTime + duration + 1;

async function lineOfEntry(scripts: Scripts, { handler, asked }: Entry): Promise<string | undefined> {
  if (handler) return lineOfCode(scripts, Function.prototype.toString.call(handler), '/src/');
  for (const frame of (asked?.stack ?? '').split('\n').flatMap((line) => frameOn(line) ?? [])) {
    if (isLibraryFrame(frame) || (await isOurs(scripts, frame))) continue;
    const place = await locate(scripts, frame, clock.wallTime());
    if (place && !place.isLibrary) return `${place.path}:${place.line}${place.doubt ? ` (${place.doubt})` : ''}`;
  }
  return undefined;
}

async function partsOfScript(scripts: Scripts, timing: ScriptTiming, entries: Entry[]): Promise<Part[]> {
  const { duration: ms, invoker, sourceURL: url, sourceCharPosition: offset } = timing;
  const awaited = entries.findLast(({ start }) => isDuring(start, timing));
  if (awaited) return awaited.ms ? [] : [{ ms, what: awaited.what, locate: () => lineOfEntry(scripts, awaited) }];
  const frame = { url, line: 1, column: 1, raw: '' };
  if (!url || (await isOurs(scripts, frame))) return [];
  async function locateScript(): Promise<string | undefined> {
    const script = offset < 0 || isLibraryFrame(frame) ? undefined : await scripts.at(url);
    return script && lineOfOffset(scripts, script, offset);
  }
  return [
    {
      ms,
      what: clip(invoker.replace(location.origin, ''), 80) + (isLibraryFrame(frame) ? ', in a library' : ''),
      locate: locateScript,
    },
  ];
}

async function partsOf(scripts: Scripts, frame: LongFrame, entries: Entry[], renderings: Rendering[]): Promise<Part[]> {
  const timed = entries.flatMap((entry) =>
    entry.ms && isDuring(entry.start, frame)
      ? { ms: entry.ms, what: entry.what, locate: () => lineOfEntry(scripts, entry) }
      : [],
  );
  const own = renderings.filter(({ start }) => isDuring(start, frame));
  const rendered = own.map(({ ms, component }) => ({
    ms,
    what: `rendering ${clip(component.name, 60)}`,
    locate: async () => (await component.locate?.())?.source,
  }));
  const others = frame.scripts.filter((timing) => !own.some(({ start }) => isDuring(start, timing)));
  const ofScripts = await Promise.all(others.map((timing) => partsOfScript(scripts, timing, entries)));
  const layout = frame.styleAndLayoutStart ? frame.startTime + frame.duration - frame.styleAndLayoutStart : 0;
  const parts = [
    ...timed,
    ...rendered,
    ...ofScripts.flat(),
    { ms: layout, what: "the browser's styles and layout", locate: () => Promise.resolve(undefined) },
  ];
  return parts.filter(({ ms }) => ms >= SHORTEST_PART).sort((one, other) => other.ms - one.ms);
}

/** A frame that is long only by our own reading of the page, or by waiting, is none of the app's. */
export async function describeFrames(
  scripts: Scripts,
  reported: LongFrame[],
  entries: Entry[],
  renderings: Rendering[],
): Promise<Fields> {
  const measured = [...entries, ...renderings.map(({ start, ms }) => ({ start, ms }))].map(({ start, ms = 0 }) => ({
    startTime: start,
    duration: ms,
    scripts: [],
  }));
  // A browser may report none, as in a hidden tab.
  const unreported = measured.filter(
    ({ startTime, duration }) => duration >= LONG && !reported.some((frame) => isDuring(startTime, frame)),
  );
  const frames = await Promise.all(
    [...reported, ...unreported].map(async (frame) => ({
      frame,
      parts: await partsOf(scripts, frame, entries, renderings),
    })),
  );
  const appsTime = ({ parts }: { parts: Part[] }): number => parts.reduce((sum, { ms }) => sum + ms, 0);
  const long = frames.filter((one) => appsTime(one) >= LONG / 2).sort((one, other) => appsTime(other) - appsTime(one));
  const shown = long.slice(0, MOST_SHOWN).map(async ({ frame, parts }) => ({
    ms: Math.round(frame.duration),
    parts: await Promise.all(
      parts
        .slice(0, MOST_PARTS)
        .map(async (part) => ({ ms: Math.round(part.ms), what: ours(part.what), source: await part.locate() })),
    ),
  }));
  return { longFrames: await Promise.all(shown), longFramesOmitted: long.length - shown.length || undefined };
}
