import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ERAS } from '../support/relay.mjs';
import { until } from '../support/wait.mjs';
import { drive, relayFor, toolNames, untilListed, useChromium } from './harness.mjs';
import { app, table, untilConnected } from './page.mjs';

const chromium = useChromium({}, { args: ['--enable-features=WebMCP'] });
const AGENT = { WU_MCP_PROFILE: 'agent' };

/** Client options that keep the latest announced list in `announced`. */
function listening(announced) {
  const onChanged = (error, tools) => announced.push(tools ?? error);
  return { listChanged: { tools: { debounceMs: 0, onChanged } } };
}

for (const era of Object.keys(ERAS)) {
  test(`in the ${era} era, an action registered after start-up is announced, called, followed and cancelled`, async (t) => {
    const announced = [];
    const { page, call, json } = await drive(t, chromium, '', { era, clientOptions: listening(announced) });
    await page.evaluate(() => {
      wu.ai.action('export', {
        description: 'Exports rows',
        parameters: { rows: { type: 'integer', required: true } },
        annotations: { readOnlyHint: true },
        async handler({ rows }, { signal, progress }) {
          if (rows < 10) return { rows };
          progress(1, rows, 'started');
          progress(2, rows);
          await new Promise((resolve) => signal.addEventListener('abort', resolve));
          window.aborted = true;
        },
      });
    });
    const tool = await until(() => announced.flat().find(({ name }) => name === 'app_export'), 'the announcement');
    assert.deepEqual([tool.inputSchema.required, tool.annotations.readOnlyHint], [['rows'], true]);
    assert.deepEqual((await json('app_export', { rows: 3 })).result, { rows: 3 });

    const reports = [];
    const cancel = new AbortController();
    const onprogress = ({ progress, total, message }) =>
      reports.push([progress, total, message]) === 2 && cancel.abort();
    await assert.rejects(call('app_export', { rows: 50 }, { signal: cancel.signal, onprogress }));
    assert.deepEqual(reports, [
      [1, 50, 'started'],
      [2, 50, undefined],
    ]);
    await until(() => page.evaluate(() => window.aborted));

    await page.evaluate(() => void wu.ai.removeAction('export'));
    await until(() => !announced.at(-1).some(({ name }) => name === 'app_export'));
  });
}

test('in the classic profile, a handler that ignores a cancel runs to its end', async (t) => {
  const { page, call } = await drive(t, chromium, '', { profile: 'classic' });
  await page.evaluate(() => {
    wu.ai.action('slow', {
      async handler(_, { signal, progress }) {
        window.signal = signal;
        progress(1);
        await new Promise((resolve) => (window.goOn = resolve));
        window.finished = true;
      },
    });
  });
  const cancel = new AbortController();
  await assert.rejects(
    call('wu_execute_action', { action: 'slow' }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  );
  await until(() => page.evaluate(() => window.signal.aborted));
  await page.evaluate(() => window.goOn());
  assert.equal(await page.evaluate(() => window.finished), true);
});

test('a WebMCP tool is listed, called and cancelled', async (t) => {
  const session = await drive(t, chromium);
  const { page, call, json, refusal } = session;
  await page.evaluate(async () => {
    window.registration = new AbortController();
    const register = (name, execute, inputSchema) =>
      document.modelContext.registerTool(
        { name, description: `Does ${name}`, inputSchema, execute },
        { signal: window.registration.signal },
      );
    await register('greet', async ({ who }) => ({ hello: who }), {
      type: 'object',
      properties: { who: { type: 'string' } },
      required: ['who'],
    });
    await register('cart.fail', async () => ({ content: [{ type: 'text', text: 'sold out' }], isError: true }));
    await register('linger', (_, { signal }) => new Promise(() => (window.signal = signal)));
  });
  await untilListed(session, 'app_linger');
  assert.deepEqual((await json('app_greet', { who: 'Ada' })).result, { hello: 'Ada' });
  assert.match(await refusal('wu_execute_action', { action: 'greet', params: {} }), /'who' is required/);
  assert.match(await refusal((await toolNames(session)).find((name) => name.startsWith('app_cart'))), /sold out/);

  const cancel = new AbortController();
  const lingering = call('app_linger', {}, { signal: cancel.signal });
  await until(() => page.evaluate(() => window.signal?.aborted === false));
  cancel.abort();
  await assert.rejects(lingering);
  await until(() => page.evaluate(() => window.signal.aborted));

  await page.evaluate(() => wu.ai.permissions.configure({ executeActions: false }));
  assert.match(await refusal('app_greet', { who: 'Ada' }), /Permission denied: executeActions/);
  await page.evaluate(() => window.registration.abort());
  await until(async () => !(await toolNames(session)).includes('app_greet'));
});

test("WebMCP: the top page's tool wins, titles and hints are kept, and results keep their kind", async (t) => {
  const session = await drive(t, chromium, `<iframe src="${chromium.publish('<p>Frame')}"></iframe>`);
  const { page, call, json, client } = session;
  const content = [
    { type: 'text', text: 'A dot' },
    { type: 'image', mimeType: 'image/gif', data: 'R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=' },
    { type: 'text', text: 'Below it' },
  ];
  await page.evaluate(async () => {
    const annotations = { readOnlyHint: true, consequentialHint: true };
    const tool = { name: 'echo', title: 'Say it back', description: 'Echoes', annotations };
    await document.modelContext.registerTool({ ...tool, execute: ({ value }) => value });
    for (const name of ['echo', 'framed'])
      await frames[0].document.modelContext.registerTool({ name, description: 'Framed', execute: () => 'frame' });
  });
  await untilListed(session, 'app_framed');
  const { title, annotations } = (await client.listTools()).tools.find(({ name }) => name === 'app_echo');
  assert.deepEqual([title, annotations.readOnlyHint, annotations.destructiveHint], ['Say it back', true, true]);
  for (const value of [42, false, null, [1], 'top', '007', '1e3', '"quoted"', { content: [1] }])
    assert.deepEqual((await json('app_echo', { value })).result, value);
  assert.deepEqual((await call('app_echo', { value: { content } })).content, content);
});

test('a pattern is listed only if a JavaScript engine compiles it', async (t) => {
  const session = await drive(t, chromium);
  const pieces =
    String.raw`a z 0 ( ) (?: (?= (?<! (?<n> [ [^ ] - ^ $ * + ? | . { } {2} {3,1} {1,} \ \d \b \- \. \u0041 \u{ \p{L} \1 \0 é`.split(
      ' ',
    );
  let seed = 1;
  const roll = (sides) => (seed = (seed * 48271) % 2147483647) % sides;
  const patterns = Array.from({ length: 2000 }, () =>
    Array.from({ length: 1 + roll(6) }, () => pieces[roll(pieces.length)]).join(''),
  );
  await session.page.evaluate((patterns) => {
    patterns.forEach((pattern, at) => wu.ai.action(`p${at}`, { parameters: { a: { pattern } }, handler() {} }));
  }, patterns);
  await untilListed(session, 'app_p1999');
  const listed = (await session.client.listTools()).tools.filter(({ name }) => name.startsWith('app_'));
  const compiles = (pattern) => {
    try {
      return !!new RegExp(pattern, 'u');
    } catch {
      return false;
    }
  };
  patterns.forEach((pattern, at) => {
    const isListed = listed[at].inputSchema.properties.a.pattern === pattern;
    if (isListed || !pattern.includes('\\1')) assert.equal(isListed, compiles(pattern), pattern);
  });
  assert.ok(patterns.filter(compiles).length > 200);
});

test('under hot reload the newest handler runs, and the action is listed once', async (t) => {
  const session = await drive(t, chromium);
  for (const version of [1, 2, 3]) {
    // A dev server may also load the bridge itself again, under a new URL.
    await session.page.evaluate(async (version) => {
      const { default: again } = await import(`/bridge/index.js?v=${version}`);
      again.ai.action('version', { handler: () => version });
    }, version);
    await untilListed(session, 'app_version');
    assert.equal((await session.json('app_version')).result, version);
  }
  assert.deepEqual(
    (await toolNames(session)).filter((name) => name.startsWith('app_')),
    ['app_version'],
  );
});

test('a thousand actions, odd names, and schemas that are broken or too large spoil neither the list nor the link', async (t) => {
  const session = await drive(t, chromium);
  await session.page.evaluate(() => {
    const handler = () => 'ran';
    const circular = { type: 'object', properties: {} };
    circular.properties.self = circular;
    const schemas = [circular, { type: 'object', properties: 7, required: 1n }, 'text', { a: null }];
    schemas.forEach((parameters, n) => wu.ai.action(`broken${n}`, { parameters, handler }));
    for (const name of ['a b', 'a.b', '__proto__', '日本語', '"\n']) wu.ai.action(name, { handler });
    for (const name of ['huge', 'huger']) wu.ai.action(name, { description: 'x'.repeat(700_000), handler });
    wu.ai.action('plain', { handler });
    for (let n = 0; n < 1000; n++) wu.ai.action(`n${n}`, { handler });
    wu.on('wu:mcp:status', () => (window.dropped = true));
  });
  await untilListed(session, 'app_plain');
  for (const action of ['n999', 'huger', '__proto__', 'broken1'])
    assert.equal((await session.json('wu_execute_action', { action })).result, 'ran');
  assert.equal(await session.page.evaluate(() => window.dropped), undefined);
});

test('two clients drive two tabs at once without crossing, across a reload', async (t) => {
  const one = await relayFor(t, { env: AGENT });
  const two = await relayFor(t, {
    env: AGENT,
    port: one.port,
    token: one.token,
    era: 'stateless',
    binary: 'wu-mcp-server-smol',
  });
  // Registered late, as by an app that fetches something first.
  const script = `document.title = location.hash.slice(1);
    setTimeout(() => wu.ai.action('whoami', { handler: () => document.title }), 300);`;
  const url = chromium.publish(app(one, script, '<input>'));
  const tabs = {};
  for (const name of ['left', 'right']) {
    tabs[name] = await chromium.open(t);
    await tabs[name].goto(`${url}#${name}`);
  }
  const titles = async () =>
    (await two.json('wu_pages')).pages
      .map(({ title }) => title)
      .sort()
      .join();
  await until(async () => (await titles()) === 'left,right');
  assert.match(await one.refusal('wu_snapshot'), /left[^]*right|right[^]*left/);

  const { pages } = await one.json('wu_pages');
  await Promise.all(
    [
      [one, 'left'],
      [two, 'right'],
    ].map(async ([client, name]) => {
      await client.json('wu_pages', { select: pages.find(({ title }) => title === name).id });
      await untilListed(client, 'app_whoami');
      for (let round = 0; round < 3; round++) {
        await tabs[name].reload({ waitUntil: 'commit' });
        await untilConnected(tabs[name]);
        assert.equal((await client.json('app_whoami')).result, name);
        await client.json('wu_type', { selector: 'input', text: name, clear: true });
        assert.equal(await tabs[name].inputValue('input'), name);
      }
    }),
  );
});

test('a duplicated tab gets an id of its own, keeps it, and displaces nobody', async (t) => {
  const relay = await relayFor(t, { env: AGENT });
  const original = await chromium.open(t);
  await original.goto(chromium.publish(app(relay, "wu.store.set('isCopy', !!opener)")));
  await untilConnected(original);
  const ids = async () => (await relay.json('wu_pages')).pages.map(({ id }) => id);
  const [originalId] = await ids();
  await relay.json('wu_status');
  // Like the browser's Duplicate, this copies the tab's session storage.
  const [copy] = await Promise.all([original.waitForEvent('popup'), original.evaluate(() => void open(location.href))]);
  await untilConnected(copy);
  const both = (await ids()).sort();
  assert.equal(new Set([originalId, ...both]).size, 2);
  await copy.reload();
  await untilConnected(copy);
  assert.deepEqual((await ids()).sort(), both);
  assert.equal((await relay.json('wu_get_state', { path: 'isCopy' })).value, false);
  assert.deepEqual(await original.evaluate(() => window.statuses), ['connecting', 'connected']);
});

test('a 2,000-row table and a 900 kB store come back within the budget, and wu_more yields the rest', async (t) => {
  const { page, call } = await drive(t, chromium, table(2000));
  async function whole(name) {
    const parts = [];
    for (
      let result = await call(name);
      ;
      result = await call('wu_more', { cursor: JSON.parse(result.content[1].text).cursor })
    ) {
      assert.equal(result.isError, false, result.content[0].text);
      assert.ok([...result.content[0].text].length <= 40_000);
      parts.push(result.content[0].text);
      if (!result.content[1]) break;
    }
    assert.ok(parts.length > 1);
    return JSON.parse(parts.join(''));
  }
  const rows = (await whole('wu_snapshot')).snapshot.split('\n').filter((line) => line.includes('button "Refund"'));
  assert.equal(rows.length, 2000);
  assert.match(rows.at(-1), /link "Order 2000".*"Customer 2000"/);

  const state = {
    orders: Array.from({ length: 12_000 }, (_, id) => ({ id, note: `Order ${id} 😀 "é"`.padEnd(50, '.') })),
  };
  assert.ok(Buffer.byteLength(JSON.stringify(state)) > 900_000);
  await page.evaluate((json) => wu.store.set('', JSON.parse(json)), JSON.stringify(state));
  assert.deepEqual((await whole('wu_get_state')).value, state);
});
