import assert from 'node:assert/strict';
import { test } from 'node:test';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { driveDevApp, lineWith } from '../browser/dev-app.mjs';
import { drive, useChromium } from '../browser/harness.mjs';
import { ALL_PERMISSIONS } from '../browser/page.mjs';

const chromium = useChromium();
const click = (text) => ({ tool: 'wu_click', args: { text } });
const SPIN = 'export function spin(ms) { for (const end = performance.now() + ms; performance.now() < end; ); }';

const REACT_APP = {
  'src/main.jsx': `import { createRoot } from 'react-dom/client';
import App from './App.jsx';
createRoot(document.querySelector('#app')).render(<App />);`,
  'src/spin.js': SPIN,
  'src/List.jsx': `import { memo } from 'react';

export const List = memo(function List({ teas, onPick }) {
  return <ul>{teas.map((tea) => <li key={tea} onClick={onPick}>{tea}</li>)}</ul>;
});
export const Still = memo(function Still({ teas }) {
  return <p>{teas.length}</p>;
});`,
  'src/App.jsx': `import { createContext, memo, useContext, useState } from 'react';
import { List, Still } from './List.jsx';
import { spin } from './spin.js';
const TEAS = ['Assam', 'Bancha'];
const Theme = createContext();
const Themed = memo(function Themed() { return <i>{useContext(Theme).colour}</i>; });
function Plain() { return <b>Plain</b>; }
function Heavy() { spin(120); return <b>Heavy is here</b>; }
export default function App() {
  const [count, setCount] = useState(0);
  const [isHeavy, setHeavy] = useState(false);
  function sortAll() { spin(150); }
  function later() {
    setTimeout(() => spin(130), 10);
  }
  async function load() {
    await (await fetch('/index.html')).text();
    spin(110);
  }
  return (
    <Theme.Provider value={{ colour: 'red' }}>
      <button onClick={() => setCount(count + 1)}>Add</button> Count {count}
      <button onClick={sortAll}>Sort</button> <button onClick={later}>Later</button>
      <button onClick={load}>Load</button> <button onClick={() => setHeavy(true)}>Show</button>
      <List teas={TEAS} onPick={() => setCount(0)} />
      <Still teas={TEAS} /> <Themed /> <Plain /> {isHeavy && <Heavy />}
    </Theme.Provider>
  );
}`,
};
const VERSIONS = { 19: {}, 18: { resolve: { alias: { react: 'react18', 'react-dom': 'react-dom18' } } } };

async function open(t, files, config, text = 'Count') {
  const session = await driveDevApp(t, chromium, files, config);
  await session.json('wu_wait_for', { text, timeout: 90_000 });
  const profileOf = async (...steps) => (await session.json('wu_run', { steps, profile: true })).profile;
  return { ...session, profileOf, line: (path, part) => lineWith(files, path, part) };
}

const causesIn = ({ renders }) =>
  Object.fromEntries(renders.map(({ name, count, cause }) => [name, `${count}: ${cause}`]));

for (const [version, config] of Object.entries(VERSIONS)) {
  test(`React ${version}: a memoised list that gets a new callback is named, with that prop`, async (t) => {
    const { page, json, profileOf, line, server } = await open(t, REACT_APP, { plugins: [react()], ...config });
    const functions = () => [
      window.__REACT_DEVTOOLS_GLOBAL_HOOK__.onCommitFiberRoot,
      setTimeout,
      fetch,
      Response.prototype.json,
    ];
    await json('wu_hover', { selector: 'ul' });
    const before = await page.evaluateHandle(functions);
    const profile = await profileOf(click('Add'), click('Add'));
    assert.deepEqual(causesIn(profile), {
      List: '2: prop onPick (new but equal: a function with the same code)',
      Themed: '2: context from App (new but equal)',
      App: '2: state count',
      Plain: '2: its parent rendered, with the same props',
    });
    const { source, usedAt, memoised } = profile.renders.find(({ name }) => name === 'List');
    assert.deepEqual(
      [source, usedAt, memoised],
      [line('src/List.jsx', 'function List'), line('src/App.jsx', '<List'), true],
    );
    assert.match(profile.note, /development build is slower/);
    const isSame = ([one, other]) => one.every((method, index) => method === other[index]);
    assert.ok(await page.evaluate(isSame, [before, await page.evaluateHandle(functions)]));

    server.save('src/App.jsx', REACT_APP['src/App.jsx'].replace('Count {', 'Total {'));
    await json('wu_run', { steps: [{ tool: 'wu_wait_for', args: { text: 'Total 2' } }], profile: true });
  });
}

test('a long frame is traced to its handler, its timer, its request or its render', async (t) => {
  const { profileOf, line } = await open(t, REACT_APP, { plugins: [react()] });
  for (const [button, what, code] of [
    ['Sort', 'click handlers', 'function sortAll'],
    ['Later', 'a callback of setTimeout', 'setTimeout('],
    ['Load', "the code after a response's body", 'await fetch'],
    ['Show', 'rendering Heavy', 'function Heavy'],
  ]) {
    const { longFrames } = await profileOf(click(button));
    const parts = longFrames.flatMap((frame) => frame.parts).map((part) => `${part.what} at ${part.source}`);
    assert.ok(parts.includes(`${what} at ${line('src/App.jsx', code)}`), `${button}: ${JSON.stringify(longFrames)}`);
  }
});

test('a profile goes on over a reload, comes with a failed run, and needs no hook for developer tools', async (t) => {
  const { call, profileOf } = await open(t, REACT_APP, { oxc: { jsx: { runtime: 'automatic' } } });
  assert.equal(causesIn(await profileOf(click('Add'))).App, '1: state count');
  const steps = [
    click('Add'),
    { tool: 'wu_goto', args: { history: 'reload' } },
    { tool: 'wu_click', args: { selector: '$' } },
  ];
  const { failed, profile } = JSON.parse((await call('wu_run', { steps, profile: true })).content[0].text);
  assert.equal(failed, 3);
  assert.match(profile.renders.find(({ name }) => name === 'List').cause, /onPick/);
  assert.match(profile.note, /A new document loaded/);
});

test("Vue's renders have their state or their prop", async (t) => {
  const files = {
    'src/main.js': "import { createApp } from 'vue'; import App from './App.vue'; createApp(App).mount('#app');",
    'src/List.vue':
      '<script setup>\ndefineProps([\'teas\']);\n</script>\n<template>\n<ul><li v-for="tea in teas">{{ tea }}</li></ul>\n</template>',
    'src/Hint.vue': '<template><p>Enough</p></template>',
    'src/App.vue': `<script setup>
import { ref } from 'vue';
import Hint from './Hint.vue';
import List from './List.vue';
const count = ref(0);
const all = ['Assam'];
</script>
<template>
  <button @click="count++">Add</button> Count {{ count }}
  <List :teas="all.filter(() => count >= 0)" />
  <Hint v-if="count > 1" />
</template>`,
  };
  const { page, profileOf, line } = await open(t, files, { plugins: [vue()] });
  const profile = await profileOf(click('Add'), click('Add'));
  assert.deepEqual(causesIn(profile), {
    App: '2: state count',
    List: '2: prop teas (new but equal)',
    Hint: '1: mounted',
  });
  const { source, usedAt } = profile.renders.find(({ name }) => name === 'List');
  assert.deepEqual([source, usedAt], [line('src/List.vue', '<ul'), line('src/App.vue', '<List')]);
  assert.deepEqual(await page.$eval('ul', ({ __vueParentComponent: { bu, u } }) => [...bu, ...u].length), 0);
});

test('with readComponents off, a profiled run does nothing', async (t) => {
  const permissions = { ...ALL_PERMISSIONS, readComponents: false };
  const { page, refusal } = await drive(t, chromium, '<button onclick="this.append(1)">Add</button>', { permissions });
  const { ran, profile } = JSON.parse(await refusal('wu_run', { steps: [click('Add')], profile: true }));
  assert.equal(ran, 0);
  assert.match(profile.error, /Permission denied: readComponents/);
  assert.equal(await page.textContent('button'), 'Add');
});
