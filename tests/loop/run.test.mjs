// `wu_run` with a real page and from a shell. Its rules are in the simulation's flows.rs.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { page, startApp } from '../opened/app.mjs';
import { binaryPath } from '../support/paths.mjs';

const FILES = {
  'index.html': page('<form action="/thanks.html"><input name="who" aria-label="Name"><button>Send</button></form>'),
  'thanks.html': page(
    "<h1></h1><script>document.querySelector('h1').append('Thanks ', new URLSearchParams(location.search).get('who'))</script>",
  ),
};
const flowTo = (text) => [
  { tool: 'wu_open', args: { url: '/' } },
  { tool: 'wu_type', args: { selector: 'role=textbox[name="Name"]', text: 'Ada', submit: true } },
  { tool: 'wu_screenshot' },
  { tool: 'wu_wait_for', args: { text, timeout: text === 'Thanks Ada' ? 30_000 : 0 } },
];

test('a flow opens a browser, crosses a load, and reports its progress and its picture', async (t) => {
  const { call } = await startApp(t, FILES);
  const reports = [];
  const onprogress = ({ message }) => message.startsWith('Step') && reports.push(message);
  const { content, isError } = await call('wu_run', { steps: flowTo('Thanks Ada') }, { onprogress });
  const { ran, steps } = JSON.parse(content[0].text);
  assert.deepEqual([isError, ran, steps[3].met, content[1].type], [false, 4, true, 'image']);
  assert.deepEqual(reports.slice(0, 2), ['Step 1 of 4: wu_open', 'Step 2 of 4: wu_type']);
});

test('from a shell, a flow in a file is a check: it exits 1 when a step fails', async (t) => {
  const { user, root } = await startApp(t, FILES);
  const check = (input, ...more) =>
    spawnSync(binaryPath(), ['call', 'wu_run', '-', ...more], {
      cwd: root,
      env: { HOME: user.home },
      input,
      encoding: 'utf8',
    });
  const saved = `\ufeff${JSON.stringify(flowTo('Thanks Ada'), null, 2).replaceAll('\n', '\r\n')}`;
  const passed = check(saved);
  assert.deepEqual([passed.status, JSON.parse(passed.stdout).ran], [0, 4], passed.stderr);
  const failed = check(JSON.stringify({ steps: flowTo('Thanks Bob') }), '--image', 'last.png');
  assert.deepEqual([failed.status, JSON.parse(failed.stdout).failed, existsSync(join(root, 'last.png'))], [1, 4, true]);
  const refused = check('[{"tool":"wu_open"},{"tool":"wu_clik"}]');
  assert.deepEqual([refused.status, refused.stdout.split('.')[0]], [1, 'Nothing ran, because of step 2']);
});
