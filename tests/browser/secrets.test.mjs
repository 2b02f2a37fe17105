import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, relayFor, useChromium } from './harness.mjs';
import { app, untilConnected } from './page.mjs';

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

const logged = async ({ json }) => (await json('wu_console')).messages.map(({ message }) => message);

test('the console hides what follows the name of a secret, and not what follows a remark about one', async (t) => {
  const session = await drive(t, chromium);
  await session.page.evaluate(() => {
    console.log('password %s', 'LEAK');
    console.log('%cThe one-time code is %d', 'color: red', 471100);
    console.log('Sending api key:', ['LEAK'], 'token=', 'LEAK');
    console.warn('Session expired', 'redirecting');
    console.error('Could not refresh the token', 'Network is down', 401);
    console.log('auth', { user: 'ada', hasPassword: false, token: 'LEAK' });
  });
  assert.deepEqual(await logged(session), [
    'password [REDACTED]',
    'The one-time code is [REDACTED]',
    'Sending api key: ["[REDACTED]"] token= [REDACTED]',
    'Session expired redirecting',
    'Could not refresh the token Network is down 401',
    'auth {"user":"ada","hasPassword":false,"token":"[REDACTED]"}',
  ]);
});

test("a refusal's reason is shown, and so is a long body after an early session", async (t) => {
  const rows = Array.from({ length: 9000 }, (_, id) => ({ id }));
  const answer = (status, body) => (_request, response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  chromium.routes['/short'] = answer(400, { password: ['This password is too short.'] });
  chromium.routes['/rows'] = answer(200, { session: { id: 'LEAK', user: 'ada' }, rows });
  const { page, json } = await drive(t, chromium, '', { env: { WU_MCP_RESULT_BUDGET: '200000' } });
  await page.evaluate(async () => [await (await fetch('/short')).text(), await (await fetch('/rows')).text()]);
  assert.equal((await json('wu_network', { id: 1 })).responseBody, '{"password":["This password is too short."]}');
  assert.match(
    (await json('wu_network', { id: 2 })).responseBody,
    /^\{"session":\{"id":"\[REDACTED\]","user":"ada"\},"rows".*\{"id":4000\}/,
  );
});

test('a typed password stays hidden in the documents that its act loads', async (t) => {
  const relay = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
  const echo = `document.body.append('You sent ' + new URLSearchParams(location.search).get('p')); console.error(location.search)`;
  const last = chromium.publish(app(relay, echo, '<p>Done</p>'));
  const between = chromium.publish(
    app(relay, `setTimeout(() => location.replace('${last}' + location.search), 60)`, ''),
  );
  const page = await chromium.open(t);
  await page.goto(
    chromium.publish(app(relay, '', `<form action="${between}"><input name="p" type="password"></form>`)),
  );
  await untilConnected(page);
  const results = [await relay.json('wu_type', { selector: 'input', text: PASSWORD, submit: true, settle: 20_000 })];
  assert.match(results[0].changes.dom, /You sent \[REDACTED\]/);
  results.push(await relay.json('wu_snapshot'), await relay.json('wu_console'));
  assert.doesNotMatch(JSON.stringify(results) + (await page.evaluate(() => JSON.stringify(sessionStorage))), /Zq7v/);
});

test("a password that is one of the page's own words is not given away by where it is hidden", async (t) => {
  const { page, json, snapshot } = await drive(
    t,
    chromium,
    '<input type="password" aria-label="Key"><a href="#reset">Forgot password?</a><p>Ask the secretary</p>',
  );
  await json('wu_type', { selector: 'input', text: 'password' });
  assert.match(await snapshot(), /\]: \[REDACTED\]\n- link "Forgot password\?"/);
  await page.evaluate(() => console.log({ sent: 'password' }, '/login?p=password&a=1'));
  assert.deepEqual(await logged({ json }), ['{"sent":"[REDACTED]"} /login?p=[REDACTED]&a=1']);
  await json('wu_type', { selector: 'input', text: 'secret', clear: true });
  assert.match(await snapshot(), /Ask the secretary/);
});

test("with readDiagnostics off, pending does not give a request's URL", async (t) => {
  chromium.routes['/private/hang'] = () => {};
  const body = `<button onclick="fetch('/private/hang')">Go</button>`;
  const { json } = await drive(t, chromium, body, { permissions: { modifyDOM: true, readDOM: true } });
  assert.deepEqual((await json('wu_click', { text: 'Go', settle: 300 })).pending, ['a request']);
});
