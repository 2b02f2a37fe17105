import { readConsole } from './console.js';
import { execute_action } from './execute-action.js';
import { get_state } from './get-state.js';
import { list_actions } from './list-actions.js';
import { list_apps } from './list-apps.js';
import { status } from './status.js';

/** The tools that come with the first load, each under its command's name. */
export const atOnce = { console: readConsole, execute_action, get_state, list_actions, list_apps, status };
