import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from '../browser/harness.mjs';
import { ALL_PERMISSIONS } from '../browser/page.mjs';

const chromium = useChromium({
  '/login': (_request, response) => response.writeHead(200, { 'set-cookie': 'sid=kept; HttpOnly; Path=/' }).end(),
});
const ownKeys = (page) =>
  page.evaluate(() =>
    Object.keys(sessionStorage)
      .filter((key) => key.startsWith('wu-mcp:'))
      .sort(),
  );

test('each area is read, set and cleared, and text stays text', async (t) => {
  const { page, json } = await drive(t, chromium, '');
  for (const area of ['local', 'session', 'cookies']) {
    await json('wu_storage', { area, set: { theme: 'dark', length: 3, gone: 'x' } });
    assert.deepEqual((await json('wu_storage', { area, set: { gone: null } })).items, { length: '3', theme: 'dark' });
    assert.deepEqual((await json('wu_storage', { area, clear: true, set: { theme: 'light' } })).items, {
      theme: 'light',
    });
  }
  await json('wu_storage', { area: 'local', set: { cart: { teas: [1] } } });
  await json('wu_storage', { area: 'cookies', set: { theme: 'a; path=/b' } });
  assert.deepEqual((await json('wu_storage')).items, {
    local: { cart: '{"teas":[1]}', theme: 'light' },
    session: { theme: 'light' },
    cookies: { theme: 'a%3B%20path%3D%2Fb' },
  });
  assert.equal(await page.evaluate(() => localStorage.cart), '{"teas":[1]}');
});

test("secrets are hidden, and the bridge's own keys are neither shown nor cleared", async (t) => {
  const { page, json, refusal } = await drive(t, chromium, '');
  const secret = 'k3v9x2m7q4w8z1p6r5t0';
  await page.evaluate((secret) => {
    Object.assign(localStorage, { access_token: secret, user: JSON.stringify({ name: 'Ada', refreshToken: secret }) });
    document.cookie = `_app=${secret}`;
    document.cookie = `state=${encodeURIComponent(JSON.stringify({ token: secret }))}`;
  }, secret);
  await json('wu_storage', { area: 'session', set: { apiKey: secret } });
  const { items } = await json('wu_storage');
  assert.equal(items.local.user, '{"name":"Ada","refreshToken":"[REDACTED]"}');
  assert.doesNotMatch(JSON.stringify([items, await json('wu_history')]), new RegExp(`${secret}|wu-mcp`));
  const own = await ownKeys(page);
  assert.notDeepEqual(own, []);
  await json('wu_storage', { clear: true });
  assert.deepEqual(await ownKeys(page), own);
  assert.match(await refusal('wu_storage', { area: 'session', set: { [own[0]]: null } }), /kept for the bridge/);
});

test('clear empties all that a script can, an open database too, and says what it cannot', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, '');
  await page.evaluate(async () => {
    const open = (name) =>
      new Promise((resolve) => {
        const request = indexedDB.open(name);
        request.onupgradeneeded = () => request.result.createObjectStore('rows').add('Assam', 1);
        request.onsuccess = () => resolve(request.result);
      });
    (await open('closed')).close();
    window.database = await open('open');
    await caches.open('offline');
    await (await navigator.storage.getDirectory()).getFileHandle('data.db', { create: true });
    await fetch('/login');
    document.cookie = `deep=1; path=${location.pathname}`;
    localStorage.a = sessionStorage.a = 1;
  });
  const { items, cleared, notCleared } = await json('wu_storage', { clear: true });
  assert.deepEqual(items, { local: {}, session: {}, cookies: {} });
  assert.match(
    cleared.join('|'),
    /IndexedDB "closed"\|IndexedDB "open" \(emptied.*the cache "offline"\|the origin's private files/,
  );
  assert.match(notCleared[0], /HttpOnly/);
  const countRows = () =>
    new Promise(
      (resolve) =>
        (window.database.transaction('rows').objectStore('rows').count().onsuccess = ({ target }) =>
          resolve(target.result)),
    );
  assert.equal(await page.evaluate(countRows), 0);
  assert.deepEqual(await page.evaluate(() => caches.keys()), []);
  assert.match(
    await refusal('wu_storage', { area: 'cookies', set: { sid: 'mine' } }),
    /did not change .*sid.*HttpOnly/,
  );
});

test('full or blocked storage gives its cause and loses nothing, and the flag guards it all', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, '');
  await page.evaluate(() => Object.assign(localStorage, { big: 'x'.repeat(5_200_000), a: 'old' }) && 0);
  assert.match(
    await refusal('wu_storage', { area: 'local', set: { a: 'new', b: 'y'.repeat(100_000) } }),
    /localStorage is full/,
  );
  const { items } = await json('wu_storage', { area: 'local' });
  assert.deepEqual([Object.keys(items), items.a, items.big.at(-1)], [['a', 'big'], 'old', '…']);
  assert.match(await refusal('wu_storage', { area: 'cookies', set: { 'a b': '1' } }), /cannot be a cookie's name/);
  assert.match(await refusal('wu_storage', { set: { a: '1' } }), /needs .*area/);

  await page.evaluate(() => {
    const get = () => {
      throw new DOMException('Access is denied', 'SecurityError');
    };
    Object.defineProperty(window, 'localStorage', { get });
  });
  assert.match(await refusal('wu_storage', { area: 'local' }), /blocks this page's storage/);
  assert.match((await json('wu_storage', { clear: true })).notCleared[0], /^local, which the browser refused/);
  await page.evaluate((all) => wu.ai.permissions.configure({ ...all, useStorage: false }), ALL_PERMISSIONS);
  assert.match(await refusal('wu_storage'), /Permission denied: useStorage/);
});
