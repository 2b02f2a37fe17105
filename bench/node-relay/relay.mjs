// A minimal relay on the official SDK and ws: one tool, one page, the v1 login and a time-out.
import process from 'node:process';
import { clearTimeout, setTimeout } from 'node:timers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { WebSocketServer } from 'ws';
import { z } from 'zod';

const pending = new Map();
let page;
let lastId = 0;

const sockets = new WebSocketServer({ host: '127.0.0.1', port: Number(process.env.WU_MCP_PORT) });
sockets.on('connection', (socket) => {
  socket.once('message', (login) => {
    if (JSON.parse(login).token !== process.env.WU_MCP_TOKEN) return socket.close(4401);
    page = socket;
    socket.send(JSON.stringify({ type: 'auth_result', success: true }));
    socket.on('message', (frame) => {
      const { id, result } = JSON.parse(frame);
      pending.get(id)?.(JSON.stringify(result), false);
    });
  });
});

function call(command, params) {
  return new Promise((resolve) => {
    const id = String(++lastId);
    const timer = setTimeout(answer, 30_000, 'timed out', true);
    function answer(text, isError) {
      clearTimeout(timer);
      pending.delete(id);
      resolve({ content: [{ type: 'text', text }], isError });
    }
    pending.set(id, answer);
    page.send(JSON.stringify({ id, command, params }));
  });
}

const server = new McpServer({ name: 'node-relay', version: '1.0.0' });
server.registerTool(
  'wu_execute_action',
  {
    description: 'Run an action in the page',
    inputSchema: { action: z.string(), params: z.record(z.string(), z.unknown()).optional() },
  },
  (args) => call('execute_action', args),
);
process.stdin.on('end', () => process.exit());
await server.connect(new StdioServerTransport());
