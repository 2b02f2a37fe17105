import type { Frame } from './frame.js';
import type { Scripts } from './scripts.js';

/** Where the bridge's files are served from. Not by `new URL`, which an app's bundler would take for a file to copy. */
export const OWN_FOLDER = String(import.meta.url).replace(/[^/]*$/, '');

/** Whether a script is a part of the bridge that is loaded on first use. */
export const isLoadedLater = (url: string): boolean =>
  url.startsWith(OWN_FOLDER) && /^dom[.-]/.test(url.slice(OWN_FOLDER.length));

/** The frames under an act's events, and those of the wrappers that capture. */
export async function isOurs(scripts: Scripts, { url }: Frame): Promise<boolean> {
  if (/wu-mcp-bridge|\/@wu-mcp\//.test(url) || isLoadedLater(url)) return true;
  const map = OWN_FOLDER === url.replace(/(index|script)\.js$/, '') && (await (await scripts.at(url))?.map());
  return !!map && map.sources.some((source) => source?.endsWith('watch/patch.ts'));
}
