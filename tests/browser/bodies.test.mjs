import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { until } from '../support/wait.mjs';
import { drive, useChromium } from './harness.mjs';

const answer = (status, type, body) => (_request, response) =>
  response.writeHead(status, { 'content-type': type, 'x-api-key': 'LEAK' }).end(body);
const open = [];
const endless = (type) => (_request, response) => {
  open.push(response);
  response.writeHead(200, { 'content-type': type }).write('data: first\n\n');
};
const chromium = useChromium({
  '/save': answer(
    422,
    'application/json',
    '{"message":"Postcode is missing","id":9007199254740993,"auth":{"a":{"b":1},"key":"LEAK"}}',
  ),
  '/graphql': answer(200, 'application/json', '{"data":null,"errors":[{"message":"Unknown field \\"teas\\""}]}'),
  '/echo': async (request, response) => response.end(await text(request)),
  '/photo': answer(200, 'image/png', Buffer.alloc(300)),
  '/huge': (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/plain', 'content-length': 100 << 20 }).write('a'),
  '/long': answer(200, 'text/plain', 'tea '.repeat(50_000)),
  '/events': endless('text/event-stream'),
  '/slow': endless('text/plain'),
  '/entry.js': "import '/absent.js'",
});
const BUTTONS = `<button onclick="fetch('/save', { method: 'POST', headers: { authorization: 'LEAK', 'x-trace': '7' }, body: JSON.stringify({ postcode: '', password: 'LEAK' }) })">Save</button>
  <button onclick="fetch('/graphql', { method: 'POST', body: JSON.stringify({ query: '{ teas }' }) })">List</button>`;

async function lastRequest({ json }) {
  const [{ id }] = (await json('wu_network', { limit: 1 })).requests;
  return json('wu_network', { id });
}

test('a failed save gives its body in a second call, and a GraphQL error is marked in the first', async (t) => {
  const { json } = await drive(t, chromium, BUTTONS);
  const [{ id }] = (await json('wu_click', { text: 'Save' })).changes.requests;
  const { status, requestHeaders, requestBody, responseHeaders, responseBody } = await json('wu_network', { id });
  assert.deepEqual(
    [status, requestHeaders, responseHeaders['x-api-key']],
    [422, { authorization: '[REDACTED]', 'x-trace': '7' }, '[REDACTED]'],
  );
  assert.equal(requestBody, '{"postcode":"","password":"[REDACTED]"}');
  assert.equal(
    responseBody,
    '{"message":"Postcode is missing","id":9007199254740993,"auth":{"a":{"b":1},"key":"[REDACTED]"}}',
  );

  const errors = ['Unknown field "teas"'];
  assert.deepEqual((await json('wu_click', { text: 'List' })).changes.requests[0].graphqlErrors, errors);
  assert.deepEqual(
    (await json('wu_network', { url: 'GraphQL' })).requests.map((request) => request.graphqlErrors),
    [errors],
  );
});

test('with readBodies off nothing of a body is given or kept', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, BUTTONS);
  const allow = (readBodies) => page.evaluate((readBodies) => wu.ai.permissions.configure({ readBodies }), readBodies);
  await json('wu_click', { text: 'List' });
  await allow(false);
  assert.doesNotMatch(JSON.stringify([await json('wu_click', { text: 'List' }), await json('wu_network')]), /teas/);
  assert.match(await refusal('wu_network', { id: 1 }), /Permission denied: readBodies/);
  await allow(true);
  for (const id of [1, 2]) assert.match(JSON.stringify(await json('wu_network', { id })), /^(?!.*teas).*were not kept/);
});

test('each kind of request body is kept and redacted, by fetch and by XHR, and the server gets it whole', async (t) => {
  const session = await drive(t, chromium);
  const expected = {
    params: 'tea=a b&user[password]=[REDACTED]',
    form: '{"tea":"a","token":"[REDACTED]","photo":"[a.png, 3 bytes]"}',
    blob: '{"tea":1,"secret":"[REDACTED]"}',
    bytes: '[not kept: binary, 3 bytes]',
    xml: '<tea>a</tea><password>[REDACTED]</password>',
  };
  for (const [kind, shown] of Object.entries(expected)) {
    for (const via of ['fetch', 'xhr', ...(kind === 'params' ? ['request'] : [])]) {
      const echoed = await session.page.evaluate(
        async ([kind, via]) => {
          const form = new FormData();
          for (const entry of [
            ['tea', 'a'],
            ['token', 'x,LEAK'],
            ['photo', new File(['abc'], 'a.png')],
          ])
            form.append(...entry);
          const body = {
            params: new URLSearchParams({ tea: 'a b', 'user[password]': 'x,LEAK' }),
            form,
            blob: new Blob(['{"tea":1,"secret":"LEAK"}'], { type: 'application/json' }),
            bytes: new TextEncoder().encode('LEAK'.slice(1)),
            xml: '<tea>a</tea><password>LEAK</password>',
          }[kind];
          const init = { method: 'POST', body, headers: { 'x-csrf-token': 'LEAK' } };
          if (via !== 'xhr')
            return (await (via === 'fetch' ? fetch('/echo', init) : fetch(new Request('/echo', init)))).text();
          const xhr = new XMLHttpRequest();
          xhr.open('POST', '/echo');
          xhr.setRequestHeader('x-csrf-token', 'LEAK');
          xhr.send(body);
          return new Promise((resolve) => (xhr.onload = () => resolve(xhr.responseText)));
        },
        [kind, via],
      );
      assert.match(echoed, /EAK/);
      const { requestBody, requestHeaders, responseBody } = await lastRequest(session);
      assert.deepEqual([requestBody, requestHeaders['x-csrf-token']], [shown, '[REDACTED]'], `${kind} by ${via}`);
      if (kind === 'xml') assert.equal(responseBody, shown);
    }
  }
});

test('a binary, huge or streaming body is only noted, and the app reads, cancels and aborts as before', async (t) => {
  const session = await drive(t, chromium);
  const { page } = session;
  const bodyOf = async (path) => {
    const first = await page.evaluate(async (path) => {
      window.stop = new AbortController();
      window.reader = (await fetch(path, { signal: window.stop.signal })).body.getReader();
      return (await window.reader.read()).value.length;
    }, path);
    assert.ok(first > 0);
    return (await lastRequest(session)).responseBody;
  };
  assert.match(await bodyOf('/photo'), /^\[not kept: image\/png/);
  assert.equal(await bodyOf('/huge'), '[not kept: text/plain, 104857600 bytes]');
  assert.match(await bodyOf('/events'), /^\[not kept: text\/event-stream/);
  assert.equal(
    await page.evaluate(() => (window.stop.abort(), window.reader.read().catch(({ name }) => name))),
    'AbortError',
  );

  assert.match(await bodyOf('/slow'), /\[cut: text\/plain.*still arriving\]$/);
  open[1].write('more');
  assert.equal(await page.evaluate(async () => (await window.reader.read()).value.length), 4);
  await page.evaluate(() => window.reader.cancel());
  await until(() => open.every(({ closed }) => closed));
});

test('a long body is cut, and the oldest go once 8 MiB are kept', async (t) => {
  const { page, json } = await drive(t, chromium, '', { env: { WU_MCP_RESULT_BUDGET: '100000' } });
  await page.evaluate(async () => {
    for (let n = 0; n < 140; n++) if ((await (await fetch('/long')).text()).length !== 200_000) throw new Error('cut');
  });
  assert.match((await json('wu_network', { id: 140 })).responseBody, /^(tea ){15000,16384}… \[cut/);
  assert.match((await json('wu_network', { id: 1 })).note, /not kept/);
});

test('scripts, styles and images that fail to load are listed, those from before the link too', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<link rel="stylesheet" href="/absent.css"><script type="module" src="/entry.js"></script>
    <button onclick="document.body.append(Object.assign(new Image(), { src: '/absent.png' }))">Show</button>`,
  );
  await json('wu_click', { text: 'Show' });
  const failed = await until(async () => {
    const { requests } = await json('wu_network', { status: 404 });
    return requests.length === 3 && requests.map(({ type, url }) => `${type} ${new URL(url).pathname}`);
  });
  assert.deepEqual(failed.sort(), ['img /absent.png', 'link /absent.css', 'script /absent.js']);
});

test("a form's repeated field keeps each value, and a body is read in the charset that it declares", async (t) => {
  chromium.routes['/latin'] = answer(200, 'text/plain; charset="ISO-8859-1"', Buffer.from('café', 'latin1'));
  const session = await drive(t, chromium);
  await session.page.evaluate(async () => {
    const body = new FormData();
    for (const entry of ['tag=a', 'size=1', 'tag=b', 'pin=1', 'pin=2']) body.append(...entry.split('='));
    await fetch('/latin', { method: 'POST', body });
  });
  const { requestBody, responseBody } = await lastRequest(session);
  assert.deepEqual(
    [requestBody, responseBody],
    ['{"tag":["a","b"],"size":"1","pin":["[REDACTED]","[REDACTED]"]}', 'café'],
  );
});
