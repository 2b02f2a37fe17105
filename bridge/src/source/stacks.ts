// Stacks as the developer wrote the code.

import type { Page } from '../page/page.js';
import { type Frame, frameOn } from './frame.js';
import { isLibraryFrame, type Located, locate } from './locate.js';
import { isOurs } from './own-code.js';
import { Scripts } from './scripts.js';

const LONGEST_UNFOLDED = 2;
const MOST_FILES = 20;

function describe({ name, raw }: Frame, place: Located | undefined): string {
  if (!place) return `${raw} [not mapped]`;
  const where = `${place.path}:${place.line}:${place.column}`;
  return `    at ${name ? `${name} (${where})` : where}${place.doubt ? ` [${place.doubt}]` : ''}`;
}

async function rewrite(scripts: Scripts, all: Frame[], time: number): Promise<string[]> {
  const ours = await Promise.all(all.map((frame) => isOurs(scripts, frame)));
  const frames = all.filter((_, index) => !ours[index]);
  const files = [...new Set(frames.map(({ url }) => url))].slice(0, MOST_FILES);
  async function read(frame: Frame, isShown: boolean): Promise<{ text: string; isLibrary: boolean; frame: Frame }> {
    const place = isShown && files.includes(frame.url) ? await locate(scripts, frame, time) : undefined;
    return { text: describe(frame, place), isLibrary: place?.isLibrary ?? isLibraryFrame(frame), frame };
  }
  const located = await Promise.all(frames.map((frame) => read(frame, !isLibraryFrame(frame))));
  const [own, foreign] = [located.filter((one) => !one.isLibrary), located.filter((one) => one.isLibrary)];
  // The frame that threw is worth a line even there.
  const kept = foreign.length <= LONGEST_UNFOLDED ? foreign : foreign.slice(0, located[0]?.isLibrary ? 1 : 0);
  const shown = await Promise.all(kept.map(({ frame }) => read(frame, true)));
  const folded = foreign.length - kept.length;
  return [...own, ...shown].map(({ text }) => text).concat(folded ? `    … ${folded} frames in libraries` : []);
}

async function mapStacks(scripts: Scripts, message: string, time: number): Promise<string> {
  const lines: string[] = [];
  let run: Frame[] = [];
  for (const line of [...message.split('\n'), undefined]) {
    const frame = line && frameOn(line);
    if (frame) run.push(frame);
    // A built-in function has no place, and does not end a stack.
    if (frame || (run.length && /^\s+at \S|\[native code]$/.test(line ?? ''))) continue;
    if (run.length) lines.push(...(await rewrite(scripts, run, time)));
    run = [];
    if (line !== undefined) lines.push(line);
  }
  return lines.join('\n');
}

/** The messages with each stack in them mapped to source, the app's own frames first. */
export function mapMessages(page: Page, entries: { message: string; timestamp: number }[]): Promise<string[]> {
  const scripts = new Scripts(page);
  return Promise.all(entries.map(({ message, timestamp }) => mapStacks(scripts, message, timestamp)));
}
