// Sets the stage for the tour: the builds, the shop's server, a browser, and the relay under the official client.

import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer as createListener } from 'node:net';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { chromium } from 'playwright-core';
import { createServer } from 'vite';
import { drawPicture } from './picture.js';
import { tour } from './tour.js';

const NO_CHROMIUM = `The demo needs Chromium or Chrome. Install one:
  Debian    sudo apt-get install chromium
  Ubuntu    sudo snap install chromium
  Fedora    sudo dnf install chromium
  macOS     brew install --cask google-chrome
or set WU_MCP_CHROMIUM to the path of one that you have.`;

function findChromium(): string {
  const directories = (process.env.PATH ?? '').split(delimiter);
  const usual = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => directories.map((directory) => join(directory, name)))
    .concat('/Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
  const found = (process.env.WU_MCP_CHROMIUM ? [process.env.WU_MCP_CHROMIUM] : usual).find((path) => existsSync(path));
  if (found) return found;
  console.error(NO_CHROMIUM);
  process.exit(1);
}

/** Returns the path of the relay's binary. */
function buildAll(): string {
  console.log('Building the relay and the bridge');
  const cargo = ['build', '--locked', '--bin', 'wu-mcp-server', '--message-format=json-render-diagnostics'];
  const messages = execFileSync('cargo', cargo, { cwd: '..', encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  execFileSync('npm', ['run', '--silent', 'build'], { stdio: 'inherit' });
  const artifacts = messages
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { executable?: string });
  return artifacts.findLast(({ executable }) => executable)?.executable as string;
}

async function freePort(): Promise<number> {
  const listener = createListener().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

const { values: options } = parseArgs({ options: { picture: { type: 'string' } } });
const executablePath = findChromium();
const command = buildAll();
const token = randomBytes(32).toString('hex');
const { DISPLAY, WAYLAND_DISPLAY, CI } = process.env;
const headless = Boolean(CI) || (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY);

const shop = await createServer({
  root: 'example',
  configFile: false,
  logLevel: 'error',
  resolve: { alias: { 'wu-mcp-bridge': resolve('dist/index.js') } },
  server: { host: '127.0.0.1', port: await freePort(), watch: null },
});
const client = new Client({ name: 'wu-mcp-demo', version: '1.0.0' });
const browser = await chromium.launch({ executablePath, headless });
try {
  await shop.listen();
  const port = await freePort();
  const env = { WU_MCP_TOKEN: token, WU_MCP_PORT: String(port), WU_MCP_PROFILE: 'agent', WU_MCP_LOG: 'off' };
  await client.connect(new StdioClientTransport({ command, env }));
  const page = await browser.newPage({ viewport: { width: 960, height: 640 } });
  await page.goto(shop.resolvedUrls?.local[0] as string);
  const recording = await tour({ client, page, url: `ws://127.0.0.1:${port}`, token, pause: headless ? 0 : 1200 });
  if (options.picture) await drawPicture(browser, recording, resolve(process.env.CALLED_FROM ?? '', options.picture));
} finally {
  await Promise.all([client.close(), browser.close(), shop.close()]);
}
