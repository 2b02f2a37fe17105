import { INSTANCE, shared } from './base/shared.js';
import type { Wu } from './types.js';
import { createWu } from './wu.js';

/** The page's instance. It patches nothing and opens nothing before `wu.mcp.connect()`. */
export const wu: Wu = (shared[INSTANCE] ??= createWu());

export default wu;
export { createWu };
export { createBridge } from './framework.js';
export type { WuFramework } from './framework.js';
export type * from './types.js';
