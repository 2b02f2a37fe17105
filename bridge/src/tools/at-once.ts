// The tools that come with the first load, each under its command's name.

export { execute_action } from './execute-action.js';
export { get_state } from './get-state.js';
export { list_actions } from './list-actions.js';
export { list_apps } from './list-apps.js';
export { readConsole as console } from './console.js';
export { status } from './status.js';
