// The bridge for a page that does not have it, as a script to run ahead of the page's own.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { ALL_PERMISSIONS } from '../browser/page.mjs';
import { bridgeDist } from '../support/paths.mjs';

export async function injectedBridge(folder = bridgeDist()) {
  // For the parts that are loaded on first use.
  const headers = { 'content-type': 'text/javascript', 'access-control-allow-origin': '*' };
  const server = createServer((request, response) =>
    readFile(join(folder, basename(request.url))).then(
      (text) => response.writeHead(200, headers).end(text),
      () => response.writeHead(404).end(),
    ),
  );
  const script = await readFile(join(folder, 'script.js'), 'utf8');
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    scriptFor: ({ url, token }) => `if (window === top && location.protocol.startsWith('http')) {
      ${script.replace('./dom.js', `http://127.0.0.1:${server.address().port}/dom.js`)}
      window[Symbol.for('wu-mcp-bridge/project')] = '/@wu-mcp/file.json';
      WuMcpBridge.wu.ai.init({ permissions: ${JSON.stringify(ALL_PERMISSIONS)} });
      WuMcpBridge.wu.mcp.connect(${JSON.stringify(url)}, { token: ${JSON.stringify(token)} });
    }`,
    close: () => server.close(),
  };
}
