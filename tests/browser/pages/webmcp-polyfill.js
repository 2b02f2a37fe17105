export * from '@mcp-b/webmcp-polyfill';
