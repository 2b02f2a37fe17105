/** Where the bridge's files are served from. Not by `new URL`, which an app's bundler would take for a file to copy. */
export const OWN_FOLDER = String(import.meta.url).replace(/[^/]*$/, '');

/** Whether a script is a part of the bridge that is loaded on first use. */
export const isLoadedLater = (url: string): boolean =>
  url.startsWith(OWN_FOLDER) && /^dom[.-]/.test(url.slice(OWN_FOLDER.length));
