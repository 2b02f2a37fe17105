import type { Page } from '../page.js';
import { clip } from '../privacy/mask.js';
import type { ConsoleEntry } from '../watch/console.js';
import { FRAME_LINE } from './frame-line.js';

/** Source maps are code of their own, which a page with no stack in its console never loads. */
export async function withMappedStacks(page: Page, message: string): Promise<string> {
  if (!FRAME_LINE.test(message)) return message;
  try {
    return await (await import('./stacks.js')).mapStacks(page, message);
  } catch {
    return message;
  }
}

export const mapEntries = (page: Page, entries: ConsoleEntry[]): Promise<ConsoleEntry[]> =>
  Promise.all(entries.map(async (entry) => ({ ...entry, message: await withMappedStacks(page, entry.message) })));

/** An error's first line, and where it was thrown. */
export function headlineOf(message: string): string {
  const lines = message.replace(/^Uncaught /, '').split('\n');
  const frame = lines.find((line) => FRAME_LINE.test(line));
  const [, path, line] =
    /(?:^\s+at |[(@])(?:\w+:\/\/[^/]+\/)?([^()@?]+?(?:\/@[^()?]+?)?)(?:\?[^:]*)?:(\d+):\d+\)?$/.exec(frame ?? '') ?? [];
  return clip(lines[0] ?? '', 250) + (path ? ` (${clip(`${path}:${line}`, 120)})` : '');
}
