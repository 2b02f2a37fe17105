import { PERMISSIONS } from '../host/permissions.js';

/** What a developer's agent is given: all but running scripts of its own, and what is on anyway. */
export const FOR_DEVELOPMENT = PERMISSIONS.filter((flag) => flag !== 'runScripts' && flag !== 'executeActions');
