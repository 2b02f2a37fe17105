import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { drive, relayFor, useChromium, isWebKit } from './harness.mjs';

const chromium = useChromium();
const INPUT = '<input type="file" multiple hidden onchange="window.files = [...this.files]">';
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

const received = (page) =>
  page.evaluate(() =>
    Promise.all(
      window.files.map(async (file) => [
        file.name,
        file.type,
        new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer())).toHex(),
      ]),
    ),
  );

/** A project with a secret beside it. */
function newProject(t) {
  const home = mkdtempSync(join(tmpdir(), 'wu-mcp-files-'));
  t.after(() => rmSync(home, { recursive: true }));
  const folder = join(home, 'project');
  for (const path of ['project/docs', 'project/.git', 'project-two']) mkdirSync(join(home, path), { recursive: true });
  for (const path of ['a.txt', 'project-two/a.txt', 'project/.env', 'project/.git/config'])
    writeFileSync(join(home, path), 'secret');
  writeFileSync(join(folder, 'docs/a.txt'), 'public');
  return { home, folder };
}

for (const binary of ['wu-mcp-server', 'wu-mcp-server-smol']) {
  test(`${binary} reads a path only below its folder`, async (t) => {
    const { home, folder } = newProject(t);
    for (const [link, target] of Object.entries({ out: '../a.txt', up: '..', env: '.env', 'near.txt': 'docs/a.txt' }))
      symlinkSync(target, join(folder, link));
    execFileSync('mkfifo', [join(folder, 'pipe')]);
    writeFileSync(join(folder, 'big'), Buffer.alloc((8 << 20) + 1));
    const { page, json, refusal } = await drive(t, chromium, INPUT, { binary, env: { WU_MCP_FILES: folder } });
    const upload = (...paths) => ({ selector: 'input', files: paths.map((path) => ({ path })) });
    const refused = [
      [/outside WU_MCP_FILES/, '../a.txt', '../absent', join(home, 'a.txt'), '../project-two/a.txt', 'out', 'up/a.txt'],
      [/is hidden/, '.env', '.git/config', 'env'],
      [/not a plain file/, 'docs', '.', 'pipe'],
      [/No such file/, 'absent'],
      [/more than 8 MiB/, 'big'],
    ];
    for (const [reason, ...paths] of refused)
      for (const path of paths) assert.match(await refusal('wu_upload', upload('docs/a.txt', path)), reason, path);
    assert.equal(await page.evaluate(() => window.files), undefined);

    await json('wu_upload', upload('docs/../docs/a.txt', join(folder, 'docs/a.txt'), 'near.txt'));
    assert.deepEqual(
      await received(page),
      ['a.txt', 'a.txt', 'near.txt'].map((name) => [name, 'text/plain', digest('public')]),
    );

    writeFileSync(join(folder, 'a.txt'), 'plain');
    writeFileSync(join(folder, ' a.txt'), 'spaced');
    await json('wu_upload', upload(' a.txt'));
    assert.deepEqual(await received(page), [[' a.txt', 'text/plain', digest('spaced')]]);
    assert.match(await refusal('wu_upload', upload('a.txt ')), /Cannot upload "a.txt ": No such file/);
  });

  test(`${binary} is not led outside by a link that is swapped in and out`, async (t) => {
    const { home, folder } = newProject(t);
    const { page, call } = await drive(
      t,
      chromium,
      '<input type="file" onchange="this.files[0].text().then((text) => seen.add(text))">',
      { binary, profile: 'agent', env: { WU_MCP_FILES: folder } },
    );
    await page.evaluate(() => (window.seen = new Set()));
    const [docs, aside, link] = ['docs', 'aside', 'link'].map((name) => join(folder, name));
    symlinkSync(home, link);
    for (let round = 0; round < 100; round++) {
      let isDone = false;
      const uploading = call('wu_upload', { selector: 'input', files: [{ path: 'docs/a.txt' }], settle: 0 }).finally(
        () => (isDone = true),
      );
      while (!isDone) {
        for (let swaps = 0; swaps < 50; swaps++)
          for (const [from, to] of [
            [docs, aside],
            [link, docs],
            [docs, link],
            [aside, docs],
          ])
            renameSync(from, to);
        await new Promise(setImmediate);
      }
      await uploading;
    }
    await call('wu_upload', { selector: 'input', files: [{ path: 'docs/a.txt' }] });
    assert.deepEqual(await page.evaluate(() => [...window.seen]), ['public']);
  });
}

test('8 MiB arrive whole through a peer, under a small message limit', async (t) => {
  const { folder } = newProject(t);
  const photo = randomBytes(8 << 20);
  writeFileSync(join(folder, 'photo.JPG'), photo);
  const { page, port, token } = await drive(t, chromium, INPUT, { env: { WU_MCP_MAX_PAYLOAD: '16384' } });
  const peer = await relayFor(t, { port, token, env: { WU_MCP_PROFILE: 'agent', WU_MCP_FILES: folder } });
  await peer.waitForPage();
  await peer.json('wu_upload', { selector: 'input', files: [{ path: 'photo.JPG' }] });
  assert.deepEqual(await received(page), [['photo.JPG', 'image/jpeg', digest(photo)]]);
});

test('files may be given inline, and a path needs WU_MCP_FILES', async (t) => {
  const { page, json, refusal } = await drive(t, chromium, `${INPUT}<input id="one" type="file">`, {
    env: { WU_MCP_MAX_PAYLOAD: '1024' },
  });
  const bytes = randomBytes(5000);
  const files = [
    { name: 'a', mimeType: 'x/y', base64: `data:x/y;base64,${bytes.toString('base64').replace(/.{76}/g, '$&\n')}` },
    { name: 'b.json', base64: bytes.toString('base64url') },
    { name: 'empty.txt', text: '' },
  ];
  await json('wu_upload', { selector: '[multiple]', files });
  assert.deepEqual(await received(page), [
    ['a', 'x/y', digest(bytes)],
    ['b.json', 'application/json', digest(bytes)],
    ['empty.txt', 'text/plain', digest('')],
  ]);
  assert.match(await refusal('wu_upload', { selector: '#one', files }), /takes one file/);
  for (const [file, reason] of [
    [{ path: 'a.txt' }, /Set WU_MCP_FILES/],
    [{ name: 'a' }, /files\[0\]. must be/],
    [{ name: 'a', base64: '!' }, /not base64/],
  ])
    assert.match(await refusal('wu_upload', { selector: '#one', files: [file] }), reason);
});

test('the target may open a chooser or take a drop, and one that does neither is an error', async (t) => {
  const { page, json, refusal } = await drive(
    t,
    chromium,
    `<button id="made" onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { window.files = [...this.files] } }).click()">a</button>
    <button id="picker" onclick="showOpenFilePicker().then(async ([handle]) => (window.files = [await handle.getFile()]))">b</button>
    <div id="zone" ondragover="return false" ondrop="window.files = [...event.dataTransfer.files]; return false">c</div><p>Prose</p>
    <script>ondragover = ondrop = () => false</script>`,
  );
  for (const name of ['made', ...(isWebKit ? [] : ['picker']), 'zone']) {
    await json('wu_upload', { selector: `#${name}`, files: [{ name, text: name }] });
    assert.deepEqual(await received(page), [[name, '', digest(name)]]);
  }
  assert.match(
    await refusal('wu_upload', { selector: 'p', files: [{ name: 'a', text: 'a' }] }),
    /Nothing was uploaded/,
  );
});
