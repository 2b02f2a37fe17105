// Whose text a part of a result is. A plain string is the page's and is masked, so a tool cannot leak by forgetting.

/** Not a class, since the code that is loaded later would have another. */
export const AUTHOR = Symbol.for('wu-mcp-bridge/author');

export interface Authored {
  [AUTHOR]: 'us' | 'app';
  content: unknown;
}

export const isAuthored = (value: unknown): value is Authored =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, AUTHOR);

/** Our own words, into which any text of the page's was put by `clip`, `quote` or `scrub`. They are sent as they are. */
export const ours = (content: unknown): Authored | undefined =>
  content === undefined ? undefined : { [AUTHOR]: 'us', content };

/** The app's data, whose keys are masked as well. */
export const theirs = (content: unknown): Authored | undefined =>
  content === undefined ? undefined : { [AUTHOR]: 'app', content };
