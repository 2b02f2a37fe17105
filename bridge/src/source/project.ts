// Only the dev server sees the disk, so it has the last word on a file's path and a line's number.

import type { FileAnswer, FileQuestion } from '../base/dev-paths.js';
import { PROJECT_URL, shared } from '../base/shared.js';
import type { Page } from '../page/page.js';
import { pathOf, urlOfFile } from './files.js';

const PATIENCE = 3000;
const LONGEST_TEXT = 1 << 20;

export interface Place {
  path: string;
  line?: number;
  /** The file's text, in which `line` counts. */
  text?: string;
}

/** Gives nothing where the page has no dev server of ours. */
export async function askProject({ network }: Page, { path, line, text }: Place): Promise<FileAnswer | undefined> {
  const url = shared[PROJECT_URL];
  if (!url) return undefined;
  const question: FileQuestion = { path, line, text: text && text.length <= LONGEST_TEXT ? text : undefined };
  try {
    const response = await network.fetch(new URL(url, location.origin), {
      method: 'POST',
      body: JSON.stringify(question),
      referrerPolicy: 'strict-origin',
      signal: AbortSignal.timeout(PATIENCE),
    });
    return response.ok ? ((await response.json()) as FileAnswer) : undefined;
  } catch {
    return undefined;
  }
}

export const NOT_IN_PROJECT = 'not in the project';

/** `src/Cart.tsx:12`. A line that the file no longer has is left out. */
export async function describePlace(page: Page, place: Place): Promise<string> {
  const found = await askProject(page, place);
  const { path, line } = found?.path ? found : place;
  return `${path}${line ? `:${line}` : ''}${found && !found.path ? ` (${NOT_IN_PROJECT})` : ''}`;
}

/** The path of a file that a framework names by its place on disk. */
export function pathOfFile(file: string): string {
  const url = urlOfFile(file);
  return url ? pathOf(url) : file.replace(/\?.*/s, '');
}
