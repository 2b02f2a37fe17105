import { FRAME_LINE, INNER_ERROR } from '../base/frame-line.js';
import { clip } from '../base/mask.js';
import type { ConsoleEntry } from '../capture/console.js';
import type { Page } from '../page/page.js';
import { frameOn } from './frame.js';

const LONGEST_HEADLINE = 700;
const DOUBT = / \[([^\][]+)\]$/;

/** Source maps are code of their own, which a page with no stack in its console never loads. */
export async function mapEntries<Entry extends Omit<ConsoleEntry, 'level'>>(
  page: Page,
  entries: Entry[],
): Promise<Entry[]> {
  if (!entries.some(({ message }) => FRAME_LINE.test(message))) return entries;
  try {
    const messages = await (await import('./stacks.js')).mapMessages(page, entries);
    return entries.map((entry, index) => ({ ...entry, message: messages[index] }));
  } catch {
    return entries;
  }
}

function placeOn(text: string): string | undefined {
  const frame = frameOn(text.replace(DOUBT, ''));
  if (!frame) return undefined;
  const path = frame.url.replace(/^[\w-]+:\/\/[^/]*\/|\?.*/g, '');
  const doubt = DOUBT.exec(text)?.[1] ?? (path === frame.url ? undefined : 'not mapped');
  return clip(`${path}:${frame.line}`, 160) + (doubt ? `, ${clip(doubt, 30)}` : '');
}

function summaryOf(error: string): string {
  const lines = error.split('\n');
  const place = lines.map(placeOn).find(Boolean);
  return clip(lines[0] ?? '', 250) + (place ? ` (${place})` : '');
}

/** An error's first line and where it was thrown, and then the same of each error inside it. */
export function headlineOf(message: string): string {
  const summaries = message
    .replace(/^Uncaught /, '')
    .split(INNER_ERROR)
    .map(summaryOf);
  let room = LONGEST_HEADLINE;
  const kept = summaries.filter(({ length }) => (room -= length + 2) >= 0);
  return [...kept, ...(kept.length < summaries.length ? ['More in wu_console'] : [])].join('. ');
}
