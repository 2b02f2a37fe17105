import type { Bridge, Wu } from '../types.js';
import type { BundlerName } from './dev-news.js';

export const INSTANCE = Symbol.for('wu-mcp-bridge');
/** Set where a dev server connects the instance, and told of each other one that is given a store. */
export const ON_OWN_STORE = Symbol.for('wu-mcp-bridge/store');
/** Where the dev server that sends the app's modules tells of those on their way. */
export const MODULES_URL = Symbol.for('wu-mcp-bridge/modules');
/** Where the dev server says which file of the project a path means. */
export const PROJECT_URL = Symbol.for('wu-mcp-bridge/project');
/** Where the dev server takes the login that `wu_open` copies. */
export const LOGIN_URL = Symbol.for('wu-mcp-bridge/login');
/** Where the dev server tells of saved files and of its own errors. */
export const NEWS_URL = Symbol.for('wu-mcp-bridge/news');
export const BUNDLER = Symbol.for('wu-mcp-bridge/bundler');
/** `import()` of any URL, from the one script of ours that no bundler reads. A bundler would warn of it, or rewrite it. */
export const LOAD_MODULE = Symbol.for('wu-mcp-bridge/import');

/** What the copies of this code in one page have in common: a dev server and a bundle may each load one. */
export const shared: {
  [INSTANCE]?: Wu;
  [ON_OWN_STORE]?: (bridge: Bridge) => void;
  [MODULES_URL]?: string;
  [PROJECT_URL]?: string;
  [LOGIN_URL]?: string;
  [NEWS_URL]?: string;
  [BUNDLER]?: BundlerName;
  [LOAD_MODULE]?: (url: string) => Promise<unknown>;
} = typeof window === 'undefined' ? {} : (window as object);
