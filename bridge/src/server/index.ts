// `wu-mcp-bridge/mcp-server`: what `wu-framework/mcp-server` exports. Importing it starts nothing.

export { isOriginAllowed, isReservedEvent, tokenMatches } from './checks.js';
export { loadConfig, type WuMcpConfig } from './config.js';
export { main } from './main.js';
export { createCommandRunner, Puente, type PuenteOptions, type WuMcpToolResult } from './puente.js';
export { createMcpServer, type McpTransport, type WuMcpServer } from './transport.js';
