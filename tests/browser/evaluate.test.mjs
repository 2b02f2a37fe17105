import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium();

test('a script is an expression or a body, may await, and sees the element', async (t) => {
  const { json, refusal, token } = await drive(t, chromium, '<p>Tea</p>');
  const results = {
    '1 + 1; ': 2,
    '{ a: [1] } // an object': { a: [1] },
    'const n = await Promise.resolve(3); return n': 3,
    'element.textContent': 'Tea',
    '(el) => el.localName': 'p',
    undefined: null,
    [JSON.stringify(token)]: '[REDACTED]',
  };
  for (const [script, result] of Object.entries(results))
    assert.deepEqual(await json('wu_evaluate', { script, selector: 'p' }), { result }, script);
  assert.match((await json('wu_evaluate', { script: 'let a = 1; a' })).note, /no return/);
  assert.match(await refusal('wu_evaluate', { script: '1 +' }), /did not run. SyntaxError/);
  assert.match(await refusal('wu_evaluate', { script: 'null.a' }), /threw TypeError/);
});

test('a script that never resolves ends at the time-out', async (t) => {
  const { refusal } = await drive(t, chromium, '', { env: { WU_MCP_TIMEOUT: '1000' } });
  assert.match(await refusal('wu_evaluate', { script: 'new Promise(() => {})' }), /timed out/);
});

test('a policy that forbids scripts is named', async (t) => {
  const { page, refusal } = await drive(t, chromium);
  await page.evaluate(() =>
    document.head.append(
      Object.assign(document.createElement('meta'), {
        httpEquiv: 'Content-Security-Policy',
        content: "script-src 'self'",
      }),
    ),
  );
  assert.match(await refusal('wu_evaluate', { script: '1' }), /Content-Security-Policy forbids/);
});
