// What a page asks of the dev server. Each path may follow any prefix, since the app may have a base path.

export const TOKEN_PATH = '__wu-mcp/token';
export const FILES_PATH = '@wu-mcp/';
export const SCRIPT_PATH = `${FILES_PATH}connect`;
/** A page's word that its Content-Security-Policy forbids the link. */
export const BLOCKED_PATH = `${FILES_PATH}blocked`;
/** How many of the app's modules are on their way. Request mockers warn of an unknown path, unless it names a file. */
export const MODULES_PATH = `${FILES_PATH}modules.json`;
