import type { Bridge, Wu } from './types.js';

export const INSTANCE = Symbol.for('wu-mcp-bridge');
/** Set where a dev server connects the instance, and told of each other one that is given a store. */
export const ON_OWN_STORE = Symbol.for('wu-mcp-bridge/store');

/** What the copies of this code in one page have in common: a dev server and a bundle may each load one. */
export const shared: { [INSTANCE]?: Wu; [ON_OWN_STORE]?: (bridge: Bridge) => void } =
  typeof window === 'undefined' ? {} : (window as object);
