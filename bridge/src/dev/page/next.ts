// The module that Next bundles ahead of the app.

import { type PageSettings, start } from './start.js';

start(JSON.parse(process.env.WU_MCP_PAGE_SETTINGS as string) as PageSettings);
