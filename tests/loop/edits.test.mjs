// `wu_wait_for` with `edit` under Vite. tests/frameworks has it in each framework.

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { driveDevApp } from '../browser/dev-app.mjs';
import { drive, useChromium } from '../browser/harness.mjs';
import { page } from '../opened/app.mjs';
import { launchThrottlingChromium } from '../support/browsers.mjs';
import { until } from '../support/wait.mjs';
import { startWithTab } from './tab.mjs';

const sheet = (rules) => `.card { width: 200px; height: 50px; color: rgb(0, 0, 0); ${rules} }`;
const hot = (body) => `${body}\nimport.meta.hot?.accept();`;
const index = (title) =>
  page(`<h1>${title}</h1><div class="card"><b>Card</b></div><p id="hot"></p><p id="cold"></p>
    <input name="cvv" aria-label="Code"><script type="module" src="/src/main.js"></script>`);
const FILES = {
  'index.html': index('Shop'),
  'src/main.js': "import './card.css';\nimport './hot.js';\nimport './cold.js';",
  'src/card.css': sheet(''),
  'src/hot.js': hot("hot.textContent = 'Hot 0';"),
  'src/cold.js': "cold.textContent = 'Cold 0';",
  'src/unused.js': '',
  'src/größe (neu).js': '',
};
const PATIENT = { timeout: 45_000 };

let app;
before(async (t) => (app = await startWithTab(t, FILES)));
const chromium = useChromium();
const waitFor = (edit) => app.answer('wu_wait_for', { edit, ...PATIENT });
const withoutRefs = (text) => text.replace(/ \[ref=e\d+\]/g, '');

test('a style is told where it changes, once its transition has ended, and not on what only inherits it', async () => {
  app.save('src/card.css', sheet('transition: width 0.4s; width: 240px; color: rgb(255, 0, 0)'));
  const { met, edit, changes } = await waitFor('src/card.css');
  assert.deepEqual([met, edit], [true, 'updated']);
  assert.equal(
    withoutRefs(changes.visual),
    'div "Card": went from 200×50 to 240×50, color rgb(0, 0, 0) → rgb(255, 0, 0)',
  );
});

test('a file that wu_inspect has read is still hot-updated', async () => {
  const { rules } = await app.json('wu_inspect', { selector: '.card' });
  assert.equal(rules[0].source, 'src/card.css:1');
  await app.tab.evaluate(() => (window.isSameDocument = true));
  app.save('src/card.css', sheet('width: 250px'));
  assert.equal((await waitFor('src/card.css')).edit, 'updated');
  assert.equal(await app.tab.evaluate(() => window.isSameDocument), true);
});

test('an update by a reload is told from before the edit, whether the call comes first or last', async () => {
  for (let round = 1; round <= 4; round++) {
    app.save('src/cold.js', `cold.textContent = 'Cold ${round}';`);
    if (round % 2) await app.tab.getByText(`Cold ${round}`).waitFor();
    const { edit, changes } = await waitFor('src/cold.js');
    assert.deepEqual([edit, changes], ['reloaded', { dom: `- "Cold ${round - 1}"\n+ "Cold ${round}"` }]);
  }
  app.save('index.html', index('Store'));
  assert.match((await waitFor('index.html')).changes.dom, /^- heading "Shop".*\n\+ heading "Store"/);
});

test('an act that meets a reload on its way runs in the new page, or says that nothing ran', async () => {
  for (let round = 0; round < 3; round++) {
    await app.tab.evaluate(() => localStorage.clear());
    app.save('src/cold.js', `cold.textContent = 'Cold 4'; cold.onclick = () => (localStorage.by = ${round});`);
    const { error } = await app.answer('wu_click', { selector: '#cold' });
    if (error) assert.match(error, /so nothing ran/);
    await waitFor('src/cold.js');
    assert.equal(await app.tab.evaluate(() => localStorage.by), error ? undefined : String(round));
  }
});

test('what is typed into a secret field is not carried over the reload', async () => {
  await app.tab.getByLabel('Code').pressSequentially('4711');
  await app.tab.evaluate(() =>
    addEventListener('pagehide', () => (localStorage.seen = JSON.stringify(sessionStorage))),
  );
  app.save('src/cold.js', "cold.textContent = 'Cold';");
  await waitFor('src/cold.js');
  const stored = await app.tab.evaluate(() => localStorage.seen);
  assert.match(stored, /Cold 4/);
  assert.doesNotMatch(stored, /\b4711\b/);
});

test('several saves are told as one change, and two in quick succession end on the second', async () => {
  await app.json('wu_status');
  app.save('src/hot.js', hot("hot.textContent = 'Hot 1';"));
  await app.tab.getByText('Hot 1').waitFor();
  app.save('src/card.css', sheet('width: 260px; color: rgb(255, 0, 0)'));
  const { changes, meanwhile } = await waitFor('src/card.css');
  assert.deepEqual([changes.dom, meanwhile], ['- "Hot 0"\n+ "Hot 1"', { edits: ['src/hot.js'] }]);
  assert.match(changes.visual, /to 260×50/);

  for (const gap of [0, 10, 30]) {
    app.save('src/hot.js', hot("hot.textContent = 'Passing';"));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, gap);
    app.save('src/hot.js', hot(`hot.textContent = 'After ${gap}';`));
    assert.match((await waitFor('src/hot.js')).changes.dom, new RegExp(`\\+ "After ${gap}"$`));
  }
});

test('an edit that shows nowhere says so, and a new error comes with its line', async () => {
  app.save('src/card.css', `${sheet('width: 260px; color: rgb(255, 0, 0)')} .card:hover { color: blue }`);
  const { changes, note } = await waitFor('src/card.css');
  assert.deepEqual(changes, {});
  assert.match(note, /No text, box or usual style differs/);
  app.save('src/hot.js', hot("\nconsole.error(new Error('new fault'));"));
  assert.deepEqual((await waitFor('src/hot.js')).changes.errors, ['Error: new fault (src/hot.js:2)']);
});

test('an update that fails says why, and every result says that the code is old until it is mended', async () => {
  for (const [code, cause] of [
    ["import './missing.js';", /Failed to resolve import/],
    ["throw new Error('at the top');", /at the top/],
  ]) {
    app.save('src/hot.js', hot(code));
    const { met, edit, buildError } = await waitFor('src/hot.js');
    assert.deepEqual([met, edit], [false, 'failed']);
    assert.match(buildError, cause);
    for (const tool of ['wu_snapshot', 'wu_status'])
      assert.deepEqual((await app.json(tool)).meanwhile.oldCode, ['src/hot.js: its update failed']);
    app.save('src/hot.js', hot("hot.textContent = 'Mended';"));
    assert.equal((await waitFor('src/hot.js')).met, true);
    assert.equal((await app.json('wu_status')).meanwhile?.oldCode, undefined);
  }
});

test('a read that follows a save at once is about the new code, or says that it is not', async () => {
  for (let width = 300; width < 310; width++) {
    app.save('src/card.css', sheet(`width: ${width}px`));
    const { box, meanwhile } = await app.json('wu_inspect', { selector: '.card' });
    assert.match(meanwhile[box.width === width ? 'edits' : 'oldCode'][0], /^src\/card\.css/);
    await waitFor('src/card.css');
  }
  assert.equal((await app.json('wu_status')).meanwhile, undefined);
});

test('a path is understood as people write it, or refused with the cause', async () => {
  const whole = join(app.root, 'src/card.css');
  for (const path of [
    'src\\card.css',
    '.\\src\\card.css',
    '/src/card.css',
    whole,
    `file://${whole}`,
    ' "src/card.css:1" ',
  ])
    assert.equal((await waitFor(path)).met, true, path);
  app.save('../outside.css', '');
  symlinkSync(join(app.root, '../outside.css'), join(app.root, 'src/link.css'));
  for (const path of ['../outside.css', '../nothing.css', join(app.user.home, 'outside.css'), 'src/link.css'])
    assert.match((await waitFor(path)).error, /is outside the project/, path);
  assert.match((await waitFor('src/crad.css')).error, /"src\/crad.css" does not exist/);
  assert.match((await waitFor('src/\0')).error, /does not exist/);
  assert.match((await waitFor('src')).error, /is a folder/);
  for (const path of ['src/unused.js', 'src/größe (neu).js']) {
    app.save(path, '// saved');
    const { met, edit } = await waitFor(path);
    assert.deepEqual([met, edit], [false, 'not loaded']);
  }
});

test('a tab behind another tells the same', async (t) => {
  const late = (words) => hot(`setTimeout(() => (hot.textContent = '${words}'), 16);`);
  const hidden = await startWithTab(t, FILES, { launch: launchThrottlingChromium });
  await (await hidden.browser.newPage()).bringToFront();
  await until(() => hidden.evaluate('document.hidden'));
  hidden.save('src/hot.js', late('Drawn late'));
  assert.match((await hidden.json('wu_wait_for', { edit: 'src/hot.js', ...PATIENT })).changes.dom, /\+ "Drawn late"/);
});

test('where a save goes unnoticed, or nothing tells of updates, the answer says what it cannot know', async (t) => {
  const blind = await startWithTab(t, FILES, { server: { watch: { ignored: ['**/*.css'] } } });
  blind.save('src/card.css', sheet('width: 1px'));
  const { met, error, meanwhile } = await blind.answer('wu_wait_for', { edit: 'src/card.css', timeout: 200 });
  assert.equal(met, false);
  assert.match(error, /^Timed out.*Vite has not noticed the save/);
  assert.deepEqual(meanwhile.oldCode, ['src/card.css: Vite has not noticed the save']);
  await blind.tab.reload();
  assert.equal((await blind.answer('wu_wait_for', { edit: 'src/card.css', timeout: 200 })).met, false);

  const plain = await drive(t, chromium, '<p>No dev server');
  assert.match(await plain.refusal('wu_wait_for', { edit: 'src/card.css' }), /cannot know whether it runs a file/);
});

test('a save that leaves the code as it was makes no page old, whichever plugin finds that out', async (t) => {
  const component = (width) => `<aside>Menu</aside><style>aside { width: ${width}px }</style>`;
  const files = {
    'src/main.js':
      "import { mount } from 'svelte'; import App from './App.svelte'; mount(App, { target: document.body });",
    'src/App.svelte': component(200),
  };
  const { json, server } = await driveDevApp(t, chromium, files, { plugins: [svelte()] });
  await json('wu_wait_for', { text: 'Menu', timeout: 90_000 });
  const save = (width) => (
    server.save('src/App.svelte', component(width)),
    json('wu_wait_for', { edit: 'src/App.svelte' })
  );
  assert.match((await save(201)).changes.visual, /200×\d+ to 201×/);
  // Svelte's plugin sends the first of these all the same.
  for (const { edit, meanwhile } of [await save(201), await save(201)])
    assert.deepEqual([edit, meanwhile?.oldCode], ['updated', undefined]);
});
