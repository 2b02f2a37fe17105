// Stacks as the developer wrote the code.

import { parseStack } from 'error-stack-parser-es/lite';
import type { Page } from '../page.js';
import { isLibrary, pathOf } from './files.js';
import { FRAME_LINE } from './frame-line.js';
import { compiledAt, originalOf, type Place } from './maps.js';
import { isLoadedLater, OWN_FOLDER } from './own-code.js';

const LONGEST_UNFOLDED = 2;
const MOST_FILES = 20;

export interface Frame {
  name?: string;
  url: string;
  line: number;
  column: number;
  raw: string;
}

export function frameOn(raw: string): Frame | undefined {
  const [frame] = FRAME_LINE.test(raw) ? parseStack(raw) : [];
  // WebKit calls the top level "module code" or "global code".
  const name = frame?.function?.endsWith(' code') ? undefined : frame?.function;
  return frame?.file && frame.line
    ? { name, url: frame.file, line: frame.line, column: frame.col ?? 1, raw }
    : undefined;
}

export async function placeOf(page: Page, { url, line, column }: Frame): Promise<Place | undefined> {
  const compiled = await compiledAt(page, url);
  return compiled && originalOf(compiled.map, url, line, column);
}

/** Without its map, which for a library is large. */
export const isLibraryFrame = ({ url }: Frame): boolean =>
  isLibrary(pathOf(url)) || !/^(https?|webpack[\w-]*|file):/.test(url);

/** The frames under an act's events, and those of the wrappers that capture. */
async function isOurs(page: Page, { url }: Frame): Promise<boolean> {
  if (/wu-mcp-bridge|\/@wu-mcp\//.test(url) || isLoadedLater(url)) return true;
  const isBeside = OWN_FOLDER === url.replace(/(index|script)\.js$/, '');
  return isBeside && !!(await compiledAt(page, url))?.map.sources.some((source) => source?.endsWith('watch/patch.ts'));
}

async function rewrite(page: Page, frames: Frame[]): Promise<string[]> {
  const files = [...new Set(frames.map(({ url }) => url))].slice(0, MOST_FILES);
  async function locate(
    frame: Frame,
    isShown = !isLibraryFrame(frame),
  ): Promise<{ text: string; isLibrary: boolean; frame: Frame }> {
    const place = isShown && files.includes(frame.url) ? await placeOf(page, frame) : undefined;
    if (!place) return { text: frame.raw, isLibrary: isLibraryFrame(frame), frame };
    const where = `${place.path}:${place.line}:${place.column}`;
    return { text: `    at ${frame.name ? `${frame.name} (${where})` : where}`, isLibrary: place.isLibrary, frame };
  }
  const ours = await Promise.all(frames.map((frame) => isOurs(page, frame)));
  const located = await Promise.all(frames.filter((_, index) => !ours[index]).map((frame) => locate(frame)));
  const [own, foreign] = [located.filter((one) => !one.isLibrary), located.filter((one) => one.isLibrary)];
  // The frame that threw is worth a line even there.
  const kept = foreign.length <= LONGEST_UNFOLDED ? foreign : foreign.slice(0, located[0]?.isLibrary ? 1 : 0);
  const shown = await Promise.all(kept.map(({ frame }) => locate(frame, true)));
  const folded = foreign.length - kept.length;
  return [...own, ...shown].map(({ text }) => text).concat(folded ? `    … ${folded} frames in libraries` : []);
}

/** A message with each stack in it mapped to source, the app's own frames first. */
export async function mapStacks(page: Page, message: string): Promise<string> {
  const lines: string[] = [];
  let run: Frame[] = [];
  for (const line of [...message.split('\n'), undefined]) {
    const frame = line && frameOn(line);
    if (frame) run.push(frame);
    // A built-in function has no place, and does not end a stack.
    if (frame || (run.length && /^\s+at \S|\[native code]$/.test(line ?? ''))) continue;
    if (run.length) lines.push(...(await rewrite(page, run)));
    run = [];
    if (line !== undefined) lines.push(line);
  }
  return lines.join('\n');
}
