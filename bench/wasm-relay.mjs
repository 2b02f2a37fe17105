import { main } from '../bridge/dist/mcp-server.js';

await main();
