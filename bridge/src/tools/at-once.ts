// The tools that come with the first load, each under its command's name.

export { emit_event } from './emit-event.js';
export { execute_action } from './execute-action.js';
export { get_state } from './get-state.js';
export { list_actions } from './list-actions.js';
export { list_apps } from './list-apps.js';
export { list_events } from './list-events.js';
export { navigate } from './navigate.js';
export { network } from './network.js';
export { permissions } from './permissions.js';
export { readConsole as console } from './console.js';
export { set_state } from './set-state.js';
export { status } from './status.js';
