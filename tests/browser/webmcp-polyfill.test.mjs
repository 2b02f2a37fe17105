// WebMCP in a browser that lacks it, through the polyfill that apps use.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { bundle, drive, toolNames, untilListed, useChromium } from './harness.mjs';

const chromium = useChromium({ '/polyfill.js': await bundle('webmcp-polyfill.js') });

/** The polyfill comes after the bridge has connected, as it does under a dev server. */
const install = (page, greeting = 'Hello') =>
  page.evaluate(async (greeting) => {
    const { cleanupWebMCPPolyfill, initializeWebMCPPolyfill } = await import('/polyfill.js');
    cleanupWebMCPPolyfill();
    initializeWebMCPPolyfill();
    window.runs = [];
    await document.modelContext.registerTool({
      name: greeting.toLowerCase(),
      description: 'Greets',
      inputSchema: { type: 'object', properties: { who: { type: 'string' } }, required: ['who'] },
      execute(input) {
        window.runs.push(input);
        if (!input.who) throw new TypeError('Nobody to greet');
        return `${greeting}, ${input.who}`;
      },
    });
  }, greeting);

test("a polyfill's tools are listed, checked and run once, whenever it is installed", async (t) => {
  const session = await drive(t, chromium);
  const { page, json, refusal } = session;
  assert.equal(await page.evaluate(() => 'modelContext' in document), false);
  await install(page);
  await untilListed(session, 'app_hello');
  assert.equal((await json('app_hello', { who: 'Ada "é"' })).result, 'Hello, Ada "é"');
  assert.match(await refusal('wu_execute_action', { action: 'hello' }), /who/);
  assert.match(await refusal('app_hello', { who: '' }), /Nobody to greet/);
  assert.deepEqual(await page.evaluate(() => window.runs), [{ who: 'Ada "é"' }, { who: '' }]);

  // Hot reload puts a new one in its place.
  await install(page, 'Welcome');
  await untilListed(session, 'app_welcome');
  assert.ok(!(await toolNames(session)).includes('app_hello'));
  await page.evaluate(async () => (await import('/polyfill.js')).cleanupWebMCPPolyfill());
  await until(async () => !(await toolNames(session)).includes('app_welcome'), 'the tool to go');
});

test("a polyfill's tool can be used right after it is registered, in the classic profile too", async (t) => {
  const { page, json } = await drive(t, chromium, '', { profile: 'classic' });
  await install(page);
  assert.equal((await json('wu_list_actions')).actions[0]?.name, 'hello');
  await install(page, 'Welcome');
  assert.equal((await json('wu_execute_action', { action: 'welcome', params: { who: 'Ada' } })).result, 'Welcome, Ada');
});

test("the page's own tool wins over a frame's where entries have `source` in place of `window`", async (t) => {
  const { page, json } = await drive(t, chromium, '<iframe></iframe>');
  await page.evaluate(() => {
    const from = (source, description) => ({ name: 'pay', description, source });
    const tools = [from(frames[0], 'Framed'), from(window, 'Own')];
    document.modelContext = Object.assign(new EventTarget(), { getTools: async () => tools });
  });
  assert.equal((await json('wu_list_actions')).actions[0].description, 'Own');
});
