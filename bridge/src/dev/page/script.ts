// The script that a dev server puts first in the page.

import { LOAD_MODULE, shared } from '../../base/shared.js';
import { type PageSettings, start } from './start.js';

/** The server wraps this script in a function of that name's value. */
declare const WU_MCP_SETTINGS: PageSettings;

// A framework that hydrates the whole document would find an element that it did not render.
document.currentScript?.remove();
shared[LOAD_MODULE] = (url) => import(url);
start(WU_MCP_SETTINGS);
