import { PERMISSIONS } from '../host/permissions.js';

/** What a developer's agent is given: all but scripts of its own, the person's login, and what is on anyway. */
export const FOR_DEVELOPMENT = PERMISSIONS.filter(
  (flag) => !['runScripts', 'copyLogin', 'executeActions'].includes(flag),
);
