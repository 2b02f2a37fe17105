import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium();
const PASSWORD = 'Zq7vKw9xJm4p';

test('no cut leaves a part of a password or of the token', async (t) => {
  const { page, json, call, token } = await drive(
    t,
    chromium,
    '<input type="password"><button onclick="spill()">Go</button>',
  );
  await json('wu_type', { selector: 'input', text: PASSWORD });
  await page.evaluate(
    (secrets) => {
      // Each secret straddles each limit that there is.
      const texts = [60, 100, 150, 200, 250, 2000, 8000].flatMap((limit) =>
        secrets.map((secret) => `${'x '.repeat(limit / 2 - 4)}${secret} more`),
      );
      window.spill = () => {
        for (const text of texts) {
          console.error(text);
          console.log({ text, [text]: 1 });
          wu.emit(text, text);
          alert(text);
          void fetch(`/${text.replaceAll(' ', '-')}`);
          document.body.append(Object.assign(document.createElement('a'), { id: text, href: text, textContent: text }));
        }
        console.log('x '.repeat(3986) + secrets[0] + ' more');
        console.log(`${'x '.repeat(3990)}https://ada:${'Hy3'.repeat(9)}@example.test`);
        document.title = texts[8];
      };
      wu.ai.action('fail', { handler: ({ n }) => Promise.reject(new Error(texts[n])) });
    },
    [PASSWORD, token],
  );
  const results = [
    await call('wu_click', { text: 'Go' }),
    await call('wu_click', { text: 'more' }),
    await call('wu_pages'),
  ];
  for (let n = 1; n <= 14; n++)
    results.push(
      await call('wu_click', { selector: `a:nth-of-type(${n})`, settle: 0, button: 'right' }),
      await call('app_fail', { n: n - 1 }),
    );
  for (const tool of ['wu_snapshot', 'wu_console', 'wu_network', 'wu_list_events']) {
    for (let part = await call(tool); ; part = await call('wu_more', JSON.parse(part.content[1].text))) {
      results.push(part);
      if (!part.content[1]) break;
    }
  }
  assert.doesNotMatch(JSON.stringify(results), new RegExp(`${PASSWORD.slice(0, 4)}|[ -]${token.slice(0, 5)}|Hy3`));
});

test("a password that is one of our own words hides the user's text, and leaves our structure", async (t) => {
  for (const word of ['success', 'password', 'textbox', 'changes', 'REDACTED']) {
    const { page, json, snapshot } = await drive(
      t,
      chromium,
      '<input type="password" aria-label="Key" oninput="echo.textContent = `is ${value}`"><p id="echo"></p>',
    );
    await page.evaluate((word) => void wu.ai.action('echo', { handler: () => ({ [word]: word }) }), word);
    assert.match(
      (await json('wu_type', { selector: 'input', text: word })).changes.dom,
      /^~ textbox "Key" \[type=password\]/,
    );
    assert.deepEqual(await json('app_echo'), { action: 'echo', success: true, result: { '[REDACTED]': '[REDACTED]' } });
    assert.match(
      await snapshot(),
      /^- textbox "Key" \[type=password\] \[focused\] \[ref=e\d+\]: \[REDACTED\]\n- "is \[REDACTED\]"$/,
    );
  }
});
