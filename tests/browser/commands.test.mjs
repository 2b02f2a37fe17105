import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, relayFor, untilListed, useChromium } from './harness.mjs';

const chromium = useChromium();

test('each command needs its own permission and no other', async (t) => {
  const body = '<button>Go</button><input><select><option>a</select><div id="cart"></div><input type="file">';
  const { page, json, call, refusal } = await drive(t, chromium, body, { permissions: {} });
  await page.evaluate(() => {
    wu.store.set('a', 1);
    wu.on('shell:navigate', () => {});
    wu.define('cart', { mount() {} });
  });
  const needs = {
    readStore: [['wu_get_state'], ['wu_wait_for', { path: 'a', equals: 1 }]],
    writeStore: [['wu_set_state', { path: 'a', value: 2 }]],
    emitEvents: [
      ['wu_emit_event', { event: 'x' }],
      ['wu_navigate', { route: '/x' }],
    ],
    readDiagnostics: [['wu_list_events'], ['wu_console'], ['wu_network']],
    readComponents: [['wu_inspect']],
    runScripts: [['wu_evaluate', { script: '1' }]],
    navigate: [['wu_goto', { url: '#a' }]],
    readDOM: [
      ['wu_inspect', { selector: 'button' }],
      ['wu_snapshot'],
      ['wu_screenshot'],
      ['wu_wait_for', { text: 'Go' }],
    ],
    modifyDOM: [
      ['wu_click', { text: 'Go' }],
      ['wu_hover', { selector: 'button' }],
      ['wu_type', { selector: 'input', text: 'a' }],
      ['wu_press_key', { key: 'a' }],
      ['wu_select_option', { selector: 'select', values: ['a'] }],
      ['wu_fill', { fields: [{ selector: 'input', value: 'b' }] }],
      ['wu_drag', { selector: 'button', dx: 1 }],
      ['wu_scroll', { y: 1 }],
      ['wu_upload', { selector: '[type=file]', files: [{ name: 'a', text: 'a' }] }],
      ['wu_mount_app', { appName: 'cart' }],
      ['wu_unmount_app', { appName: 'cart' }],
    ],
  };
  for (const [flag, calls] of Object.entries(needs)) {
    for (const [name, args] of calls)
      assert.match(
        JSON.parse(await refusal(name, args)).error,
        new RegExp(`^Permission denied: ${flag}\\. .*permissions: { ${flag}: true }`),
      );
    await page.evaluate((flag) => wu.ai.permissions.configure({ [flag]: true }), flag);
    for (const [name, args] of calls) assert.equal((await call(name, args)).isError, false, name);
    await page.evaluate((flag) => wu.ai.permissions.configure({ [flag]: false }), flag);
  }
  assert.deepEqual((await json('wu_status')).storeKeys, []);
  assert.deepEqual(await page.evaluate(() => wu.store.get()), { a: 2 });
});

test('awkward values are serialised sensibly', async (t) => {
  const { page, json } = await drive(t, chromium, '<input id="pw" type="password" value="hunter2">');
  await page.evaluate(() => {
    const twice = { n: 1 };
    const value = {
      big: 2n ** 70n,
      map: new Map([['a', 1]]),
      pairs: new Map([[1, 2]]),
      set: new Set([1]),
      bytes: new Uint8Array([1, 2]),
      error: Object.assign(new TypeError('bad'), { code: 7 }),
      date: new Date(0),
      pattern: /a/g,
      nan: NaN,
      holes: [undefined],
      node: document.querySelector('#pw'),
      window,
      run() {},
      shared: [twice, twice],
      cut: '😀'.slice(0, 1),
      get trap() {
        throw new Error('no');
      },
      ...JSON.parse('{"__proto__":1}'),
    };
    value.self = value;
    wu.ai.action('odd', { handler: () => value });
  });
  const { cut, ...result } = (await json('wu_execute_action', { action: 'odd' })).result;
  assert.equal(cut.length, 1);
  assert.deepEqual(result, {
    big: '1180591620717411303424',
    map: { a: 1 },
    pairs: [[1, 2]],
    set: [1],
    bytes: [1, 2],
    error: { code: 7, name: 'TypeError', message: 'bad' },
    date: '1970-01-01T00:00:00.000Z',
    pattern: '/a/g',
    nan: null,
    holes: [null],
    node: '<input#pw>',
    window: '[Window]',
    run: '[Function run]',
    shared: [{ n: 1 }, { n: 1 }],
    trap: '[Unreadable]',
    ['__proto__']: 1,
    self: '[Circular]',
  });
});

test('a result that is too large or too deep fails that call alone', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, '', { profile: 'classic' });
  await page.evaluate(() => {
    const nested = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, 1);
    wu.store.set('', {
      fits: 'x'.repeat(1_048_000),
      long: 'x'.repeat(1_048_576),
      wide: 'é'.repeat(600_000),
      doubling: nested(60, (inner) => [inner, inner]),
      deep: nested(600, (inner) => [inner]),
      abyss: nested(100_000, (inner) => [inner]),
    });
    wu.on('wu:mcp:status', () => (window.dropped = true));
  });
  for (const path of ['long', 'wide', 'doubling'])
    assert.match(await refusal('wu_get_state', { path }), /ran.*WU_MCP_MAX_PAYLOAD/);
  assert.match(await refusal('wu_get_state', { path: 'abyss' }), /cannot be written as JSON/);
  assert.deepEqual((await json('wu_get_state', { path: 'deep' })).value.flat(600), [1]);
  assert.equal((await json('wu_get_state', { path: 'fits' })).value.length, 1_048_000);
  assert.equal(await page.evaluate(() => window.dropped), undefined);
});

test('mount and unmount wait for the outcome and report it', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, '<div id="slow"></div>');
  await page.evaluate(() => {
    const later = (work) => (container) =>
      new Promise((resolve) => setTimeout(resolve, 50)).then(() => work(container));
    wu.define('slow', { mount: later((box) => box.append('Mounted')), unmount: later((box) => box.replaceChildren()) });
    wu.define('broken', { mount: () => Promise.reject(new Error('no chunk')) });
    wu.define('stuck', { mount() {}, unmount: () => Promise.reject(new Error('busy')) });
  });
  const mounted = { mounted: 'slow', container: '#slow' };
  assert.deepEqual(await Promise.all([1, 2].map(() => json('wu_mount_app', { appName: 'slow' }))), [mounted, mounted]);
  assert.equal(await page.textContent('#slow'), 'Mounted');
  await json('wu_unmount_app', { appName: 'slow' });
  assert.equal(await page.textContent('#slow'), '');

  assert.match(await refusal('wu_unmount_app', { appName: 'slow' }), /not mounted/);
  assert.match(await refusal('wu_mount_app', { appName: 'absent' }), /not defined. Defined: slow, broken, stuck/);
  assert.match(await refusal('wu_mount_app', { appName: 'slow', container: '#none' }), /not found: #none/);
  assert.match(await refusal('wu_mount_app', { appName: 'broken', container: '#slow' }), /no chunk/);
  await json('wu_mount_app', { appName: 'stuck', container: '#slow' });
  assert.match(await refusal('wu_unmount_app', { appName: 'stuck' }), /busy/);
  assert.deepEqual(
    (await json('wu_list_apps')).items.map((app) => app.mounted),
    [false, false, true],
  );
});

test('a wait sees text, elements and values come and go, and says what it missed', async (t) => {
  const { page, json, refusal } = await drive(
    t,
    chromium,
    '<p id="spinner">Loading</p><p hidden>Done</p><div id="host"></div>',
  );
  assert.match(
    await refusal('wu_wait_for', { text: 'Done', timeout: 50 }),
    /Timed out after 50 ms waiting for the text \\"Done/,
  );
  assert.match(await refusal('wu_wait_for', { selector: '##' }), /neither a CSS selector/);
  assert.match(await refusal('wu_wait_for', { selector: 'ref=e99' }), /stale/);
  const waits = [
    { text: 'all done' },
    { selector: '#host b', text: 'done' },
    { selector: '#spinner', gone: true },
    { path: 'job', equals: { b: [2], a: 1 } },
  ];
  for (const wait of waits) assert.match(await refusal('wu_wait_for', { ...wait, timeout: 0 }), /Timed out/);
  const all = Promise.all(waits.map((wait) => json('wu_wait_for', { ...wait, timeout: 25_000 })));
  await json('wu_status');
  await page.evaluate(() => {
    document.querySelector('#spinner').hidden = true;
    document.querySelector('#host').attachShadow({ mode: 'open' }).innerHTML = 'All\n <b>done</b>';
    wu.store.set('job', { a: 1, b: [2] });
  });
  assert.deepEqual(
    (await all).map(({ met }) => met),
    [true, true, true, true],
  );
});

test('createBridge reports what a WU instance did, not what it returned', async (t) => {
  const relay = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
  const page = await chromium.open(t, '<div id="box"></div>');
  await page.evaluate(
    async ([url, token]) => {
      const { createBridge } = await import('/bridge/index.js');
      // As WU does, this one resolves a failed mount, refuses an event by returning false, and ignores executeActions.
      const mounted = new Map();
      window.flags = { modifyDOM: true, emitEvents: true, executeActions: true };
      window.framework = {
        ai: {
          permissions: { check: (flag) => window.flags[flag] },
          tools: () => wu.ai.tools(),
          execute: (name, params) => wu.ai.execute(name, params),
        },
        store: wu.store,
        eventBus: { on: wu.on, emit: () => false },
        getStats: () => ({ apps: ['cart', 'broken'] }),
        getAppInfo: (name) => ({ mounted: mounted.get(name) }),
        mount: async (name, containerSelector) => name === 'cart' && mounted.set(name, { containerSelector }),
        unmount: async (name, options) => options?.force && mounted.delete(name),
      };
      await createBridge(window.framework).connect(url, { token });
    },
    [relay.url, relay.token],
  );
  await relay.waitForPage();
  await relay.json('wu_mount_app', { appName: 'cart', container: '#box' });
  assert.deepEqual((await relay.json('wu_status')).apps[0], { name: 'cart', mounted: true, container: '#box' });
  await relay.json('wu_unmount_app', { appName: 'cart' });
  assert.match(await relay.refusal('wu_mount_app', { appName: 'broken', container: '#box' }), /did not mount/);
  assert.match(await relay.refusal('wu_emit_event', { event: 'x' }), /strict mode/);
  await page.evaluate(() => void wu.ai.action('late', { handler: () => 7 }));
  await untilListed(relay, 'app_late');
  assert.equal((await relay.json('app_late')).result, 7);
  await page.evaluate(() => (window.flags.executeActions = false));
  assert.match(await relay.refusal('app_late'), /Permission denied: executeActions/);
});
