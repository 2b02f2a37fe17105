import type { Page } from '../page.js';
import { messageOf } from '../util.js';
import type { open } from './on-first-use.js';

/** The code that is loaded on first use. */
export async function later(page: Page): Promise<ReturnType<typeof open>> {
  const code = await import('./on-first-use.js').catch((error: unknown) => {
    throw new Error(`The bridge's code did not load. Reload the page. (${messageOf(error)})`);
  });
  return code.open(page);
}
