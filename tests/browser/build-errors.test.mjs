import assert from 'node:assert/strict';
import { test } from 'node:test';
import react from '@vitejs/plugin-react';
import { startDevServer } from '../support/dev-server.mjs';
import { relayFor, useChromium } from './harness.mjs';
import { ALL_PERMISSIONS } from './page.mjs';

const chromium = useChromium();
const banner = (markup) => `export default function Banner() {\n  return ${markup};\n}\n`;

test("Vite's error overlay is reported as buildError, and is no part of the page's text", async (t) => {
  const { json, refusal, url, token } = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
  const server = await startDevServer(
    t,
    {
      'index.html': '<div id="root"></div><script type="module" src="/main.jsx"></script>',
      'main.jsx': `import wu from 'wu-mcp-bridge'; import { createRoot } from 'react-dom/client'; import Banner from './Banner.jsx';
        wu.ai.init({ permissions: ${JSON.stringify(ALL_PERMISSIONS)} }); wu.mcp.connect('${url}', { token: '${token}' });
        createRoot(document.querySelector('#root')).render(<Banner />);`,
      'Banner.jsx': banner('<p>Banner v1</p>'),
    },
    { plugins: [react()] },
  );
  const page = await chromium.open(t);
  await page.goto(server.url);
  await page.waitForFunction(() => document.body.textContent.includes('Banner v1'));

  server.save('Banner.jsx', banner('<p>Banner v2</b>'));
  await page.waitForSelector('vite-error-overlay');
  const wait = JSON.parse(await refusal('wu_wait_for', { text: 'Banner v2', timeout: 200 }));
  assert.equal(wait.met, false);
  assert.match(wait.buildError, /closing tag.*Banner\.jsx:2/s);
  const { snapshot, buildError } = await json('wu_snapshot');
  assert.deepEqual([snapshot, buildError], ['- "Banner v1"', wait.buildError]);
  assert.equal((await json('wu_press_key', { key: 'a' })).changes.buildError, buildError);
  assert.equal(JSON.parse(await refusal('wu_click', { text: 'Banner v1' })).buildError, buildError);

  server.save('Banner.jsx', banner('<p>Banner v2</p>'));
  assert.equal((await json('wu_wait_for', { text: 'Banner v2', timeout: 30_000 })).buildError, undefined);
});
