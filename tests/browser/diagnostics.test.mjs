import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { drive, refIn, relayFor, useChromium, isWebKit } from './harness.mjs';
import { connect } from './page.mjs';

const FETCH_FAILED = isWebKit ? 'Load failed' : 'Failed to fetch';
const chromium = useChromium({
  '/data': 'some data',
  '/hang': () => {},
  '/drop': (request) => request.socket.destroy(),
  '/plain': '<body>',
});

const lines = async ({ json }, args) => (await json('wu_console', args)).messages.map(({ message }) => message);

test('the console, uncaught errors, rejections and failed resources are captured', async (t) => {
  const session = await drive(t, chromium);
  await session.page.addScriptTag({
    content: `console.info('hello', { a: 1n }, [document.body], undefined); console.warn('%c%s is %d', 'color: red', 'x', 3, '!');
      console.log('/caf%c3%a9 100%done'); Promise.reject(new Error('rejected')); fetch('/drop');
      document.body.append(Object.assign(new Image(), { src: '/none.png' })); throw new RangeError('thrown');`,
  });
  const errors = await until(async () => {
    const found = await lines(session, { level: 'error' });
    return found.length === 4 && found.map((line) => line.split('\n')[0]).sort();
  });
  assert.deepEqual(errors, [
    'Failed to load img /none.png',
    'Uncaught RangeError: thrown',
    'Unhandled rejection: Error: rejected',
    `Unhandled rejection: TypeError: ${FETCH_FAILED}`,
  ]);
  assert.deepEqual(await lines(session, { level: 'log' }), [
    'hello {"a":"1"} ["<body>"] undefined',
    '/caf%c3%a9 100%done',
  ]);
  assert.deepEqual(await lines(session, { level: 'warn' }), ['x is 3 !']);
});

test('fetch and XHR are captured, pending and failed ones too, and the app gets its own answers', async (t) => {
  const { page, json } = await drive(t, chromium);
  const answers = await page.evaluate(async () => {
    const xhr = new XMLHttpRequest();
    const request = (method, url) =>
      new Promise((resolve) => {
        xhr.onloadend = () => resolve(xhr.responseText);
        xhr.open(method, url);
        xhr.send();
      });
    void fetch('/hang');
    return [
      await (await fetch(new Request('/data', { method: 'PUT', body: 'x' }))).text(),
      (await fetch(new URL('/missing', location))).status,
      await fetch('/drop').catch((error) => error.name),
      await request('post', '/data'),
      await request('GET', '/drop'),
    ];
  });
  assert.deepEqual(answers, ['some data', 404, 'TypeError', 'some data', '']);
  const { requests } = await json('wu_network');
  assert.deepEqual(
    requests.map(({ type, method, url, status, pending, error }) => [
      type,
      method,
      url.split('/').pop(),
      status,
      pending ?? error,
    ]),
    [
      ['fetch', 'GET', 'hang', 0, true],
      ['fetch', 'PUT', 'data', 200, undefined],
      ['fetch', 'GET', 'missing', 404, undefined],
      ['fetch', 'GET', 'drop', 0, FETCH_FAILED],
      ['xhr', 'POST', 'data', 200, undefined],
      ['xhr', 'GET', 'drop', 0, 'network error'],
    ],
  );
  const { total, showing } = await json('wu_network', { status: 404 });
  assert.deepEqual([total, showing], [6, 1]);
});

test('credentials are redacted in the console, in events and in URLs, and ordinary text is not', async (t) => {
  const session = await drive(t, chromium);
  const ordinary = [
    'author: Ada, passenger=2',
    'see https://example.test/a@b?page=2&q=tea',
    'Basic information',
    'code: 404',
  ];
  await session.page.evaluate(async (ordinary) => {
    const data = {
      password: 'LEAK',
      user: { accessToken: 'LEAK', 'X-API-Key': 'LEAK', userPin: 'LEAK', client_secret: ['LEAK'] },
      kept: 'visible',
    };
    const texts = [
      'Authorization: Basic LEAK',
      'sent Bearer LEAK.a-b_c',
      'got eyJhbGciOiJIUzI1NiJ9.eyJLEAKIjoxfQ.LEAK',
      'Cookie: a=1; b=LEAK',
      'postgres://admin:LEAK@db/app',
      'https://u:p@LEAK@host/',
      '/cb?code=LEAK&state=1#access_token=LEAK',
      'user%5Bpassword%5D=LEAK',
      '/go?next=%2Fcb%3Ftoken%3DLEAK',
      "secret = 'two LEAK'",
      '{"password":"a\\"b LEAK"}',
      JSON.stringify(data),
      JSON.stringify(JSON.stringify(data)),
    ];
    const values = [
      data,
      new Headers({ authorization: 'LEAK' }),
      new Map([['cookie', 'LEAK']]),
      [['token', 'LEAK']],
      new URLSearchParams('pwd=LEAK'),
    ];
    for (const value of [...texts, ...values, new Error('bad token=LEAK')]) {
      console.log(value);
      wu.emit('seen', value);
    }
    console.log('password', 'LEAK');
    console.log('token: %s', 'LEAK');
    for (const text of ordinary) console.warn(text);
    await fetch('/data?api_key=LEAK&page=2', { method: 'POST', body: 'LEAK', headers: { authorization: 'LEAK' } });
    history.pushState(null, '', '/home?tab=1#id_token=LEAK');
  }, ordinary);
  const seen = [
    await session.json('wu_console'),
    (await session.json('wu_list_events', { limit: 200 })).items,
    await session.json('wu_network'),
  ];
  for (const entry of [...seen[0].messages, ...seen[1]]) assert.doesNotMatch(JSON.stringify(entry), /LEAK/);
  assert.equal(seen[1].find(({ data }) => data.kept).data.kept, 'visible');
  assert.equal(seen[2].requests[0].url, '/data?api_key=[REDACTED]&page=2');
  assert.match((await session.json('wu_pages')).pages[0].url, /\/home\?tab=1#id_token=\[REDACTED\]$/);
  assert.deepEqual(await lines(session, { level: 'warn' }), ordinary);
});

test("neither a password field's value nor the token appears in any result", async (t) => {
  const { page, json, call, snapshot, token } = await drive(
    t,
    chromium,
    `
    <form onsubmit="return false"><label>Password <input type="password"></label><input aria-label="PIN" type="password" value="4711"></form><p></p>
    <button onclick="document.querySelector('input').type = 'text'">Show</button>`,
  );
  await page.evaluate((token) => {
    const field = document.querySelector('input');
    document.forms[0].onkeydown = ({ key }) => {
      if (key !== 'Enter') return;
      console.log('logging in with', field.value, token);
      wu.store.set('form', { entered: field.value, copy: token, [token]: 1 });
      wu.emit('login', [field.value]);
      void fetch(`/data?p=${encodeURIComponent(field.value)}`);
      document.querySelector('p').textContent = `You typed ${field.value}`;
    };
  }, token);
  const selector = refIn(await snapshot(), '"Password"');
  const results = [
    await json('wu_type', { selector, text: 'hunter "2"!', submit: true }),
    await json('wu_click', { text: 'Show' }),
    await snapshot(),
  ];
  assert.equal(await page.inputValue('input'), 'hunter "2"!');
  assert.match(results[2], /textbox "Password" \[ref=e\d+\]: \[REDACTED\]/);
  await page.evaluate(() => document.forms[0].remove());
  for (const name of ['wu_snapshot', 'wu_console', 'wu_network', 'wu_get_state', 'wu_list_events'])
    results.push(await call(name));
  assert.doesNotMatch(
    JSON.stringify(results, (key, value) => (typeof value === 'string' ? value.replace(/\d{13}/g, '') : value)),
    new RegExp(`hunter|4711|${token.replace(/\d{13}/g, '')}`),
  );
});

test('the rings and their entries are bounded, and capturing never throws into the app', async (t) => {
  const session = await drive(t, chromium);
  await session.page.evaluate(() => {
    for (let n = 0; n < 700; n++) {
      console.log(n);
      wu.emit('tick', n);
    }
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    const noisy = {
      get again() {
        return console.log(noisy);
      },
      toJSON() {
        throw new Error('no');
      },
    };
    const huge = ['a'.repeat(5e6), '//a'.repeat(1e5), 'token="'.repeat(1e5), Array(1e6).fill({ n: 1 })];
    for (const value of [proxy, noisy, Object.create(null), Symbol('s'), window, ...huge]) {
      console.error(value);
      wu.emit('odd', value);
    }
  });
  const { messages, total } = await session.json('wu_console', { limit: 1 });
  assert.equal(total, 500);
  assert.ok(messages[0].message.length <= 8000);
  assert.equal((await session.json('wu_status')).eventLogSize, 200);
  assert.ok(JSON.stringify(await session.json('wu_list_events', { limit: 1 })).length < 40_000);
});

test('importing patches nothing, and after disconnect() every function is the original again', async (t) => {
  const [relay, other] = [await relayFor(t), await relayFor(t)];
  const page = await chromium.open(t);
  await page.goto(`${chromium.site.url}/plain`);
  await page.evaluate(async () => {
    const owners = {
      window,
      console,
      xhr: XMLHttpRequest.prototype,
      history: History.prototype,
      element: HTMLElement.prototype,
      target: EventTarget.prototype,
    };
    const functions = () =>
      Object.entries(owners).flatMap(([name, owner]) =>
        Object.entries(Object.getOwnPropertyDescriptors(owner))
          .filter(([, { value }]) => typeof value === 'function')
          .map(([key, { value }]) => [`${name}.${key}`, value]),
      );
    window.changed = () =>
      functions()
        .filter(([name, value]) => originals.get(name) !== value)
        .map(([name]) => name)
        .sort();
    const originals = new Map(functions());
    Object.assign(window, { bridge: await import('/bridge/index.js') });
    window.wu = window.bridge.default;
    document.body.innerHTML = '<input>';
  });
  const changed = () => page.evaluate(() => window.changed());
  assert.deepEqual(await changed(), []);

  await connect(page, relay);
  await relay.json('wu_type', { selector: 'input', text: 'a' });
  await relay.json('wu_screenshot');
  const levels = ['debug', 'error', 'info', 'log', 'warn'].map((level) => `console.${level}`);
  const wiring = [
    'element.attachInternals',
    'target.addEventListener',
    'target.removeEventListener',
    'window.CloseWatcher',
  ];
  const personsAnswers = ['window.confirm', 'window.prompt'];
  assert.deepEqual(
    await changed(),
    [...levels, ...wiring, ...personsAnswers, 'window.fetch', 'xhr.open', 'xhr.send'].sort(),
  );
  // Two bridges, ended in the order that leaves the first one's wrappers underneath.
  await page.evaluate(
    async ([url, token]) => {
      const second = window.bridge.createWu();
      await second.mcp.connect(url, { token });
      wu.mcp.disconnect();
      await second.destroy();
    },
    [other.url, other.token],
  );
  assert.deepEqual(await changed(), []);
  await until(async () => !(await relay.hasPage()));
});

test("disconnect() leaves another library's later wrapper in place and working", async (t) => {
  const { page } = await drive(t, chromium);
  const outcome = await page.evaluate(async () => {
    const inner = fetch;
    const outer = (window.fetch = (...args) => inner(...args));
    wu.mcp.disconnect();
    return [fetch === outer, await (await fetch('/data')).text()];
  });
  assert.deepEqual(outcome, [true, 'some data']);
});
