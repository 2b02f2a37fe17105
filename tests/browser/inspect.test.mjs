import assert from 'node:assert/strict';
import { test } from 'node:test';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { driveDevApp, lineWith } from './dev-app.mjs';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium({ '/site.css': '.a { color: red }\n\n.card {\n  overflow: hidden; height: 10px }' });

async function openApp(t, files, config) {
  const session = await driveDevApp(t, chromium, files, config);
  await session.json('wu_wait_for', { text: 'Assam', timeout: 60_000 });
  return {
    ...session,
    inspect: (selector) => session.json('wu_inspect', { selector }),
    line: (path, text) => lineWith(files, path, text),
  };
}

const REACT = {
  'src/main.jsx': `import { createRoot } from 'react-dom/client';
import { Provider } from 'react-redux';
import { legacy_createStore } from 'redux';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import Cart from './Cart.jsx';
import './app.css';
const store = legacy_createStore(() => ({ user: { name: 'Ada', accessToken: 'LEAK' } }));
const client = new QueryClient();
client.setQueryData(['teas'], ['Assam']);
function App() {
  return (
    <Provider store={store}><QueryClientProvider client={client}>
      <Cart tea="Assam" apiKey="LEAK" />
    </QueryClientProvider></Provider>
  );
}
createRoot(document.querySelector('#app')).render(<App />);`,
  'src/Cart.jsx': `import { useState } from 'react';
import Button from '@mui/material/Button';
import Tooltip from '@mui/material/Tooltip';

export default function Cart({ tea }) {
  const [count, setCount] = useState(0);
  const [token] = useState('LEAK');
  return (
    <div className="shell" title={token.length}>
      <aside className="sidebar">{tea}</aside>
      <Tooltip title="Add">
        <Button variant="contained" onClick={() => setCount(count + 1)}>Add</Button>
      </Tooltip>
    </div>
  );
}`,
  'src/app.css': "@import './layout.css';\n:root {\n  --rail: 40px;\n}\n.sidebar { width: 240px; color: teal }",
  'src/layout.css':
    '.shell { display: flex }\n\n@media (min-width: 1px) {\n  .shell>.sidebar {\n    width: var(--rail);\n  }\n}\n@media print { .sidebar { width: 0 } }',
};

const REACT_18 = { resolve: { alias: { react: 'react18', 'react-dom': 'react-dom18' } } };

for (const [version, config] of [
  [19, {}],
  [18, REACT_18],
]) {
  test(`React ${version}: the component, its line, its props and state, and the stores`, async (t) => {
    const { page, json, inspect, line } = await openApp(t, REACT, { plugins: [react()], ...config });
    assert.equal(await page.$eval('aside', (aside) => '_debugStack' in Object.values(aside)[0]), version === 19);
    for (const count of [1, 2]) {
      await json('wu_click', { text: 'Add', settle: 200 });
      const { component, owners } = await inspect('aside');
      assert.deepEqual(component, {
        name: 'Cart',
        source: line('src/Cart.jsx', '<aside'),
        props: { tea: 'Assam', apiKey: '[REDACTED]' },
        state: { count, token: '[REDACTED]' },
      });
      assert.deepEqual(owners, [{ name: 'App', source: line('src/main.jsx', '<Cart') }]);
    }
    const { component, via } = await inspect('button');
    assert.deepEqual(
      [component.name, component.source, via.name, via.props.variant],
      ['Cart', line('src/Cart.jsx', '<Button'), 'Button', 'contained'],
    );
    assert.deepEqual((await json('wu_inspect')).stores, [
      { kind: 'Redux', state: { user: { name: 'Ada', accessToken: '[REDACTED]' } } },
      { kind: 'TanStack Query', state: [{ key: ['teas'], status: 'success', fetchStatus: 'idle', data: ['Assam'] }] },
    ]);

    const { box, rules } = await inspect('.sidebar');
    assert.equal(box.width, 40);
    assert.deepEqual(rules, [
      {
        selector: '.shell > .sidebar',
        source: 'src/layout.css:4',
        when: '@media (min-width: 1px)',
        sets: 'width: var(--rail)',
      },
      { selector: '.sidebar', source: 'src/app.css:5', sets: 'color: teal', overridden: 'width: 240px' },
      { on: 'div.shell', selector: '.shell', source: 'src/layout.css:1', sets: 'display: flex' },
      { on: 'html', selector: ':root', source: 'src/app.css:2', sets: '--rail: 40px' },
    ]);
  });
}

const VUE = {
  'src/main.js': `import { createApp } from 'vue'; import { createPinia } from 'pinia'; import { VueQueryPlugin } from '@tanstack/vue-query';
import App from './App.vue';
createApp(App).use(createPinia()).use(VueQueryPlugin).mount('#app');`,
  'src/App.vue': `<script setup>
import Cart from './Cart.vue';
</script>
<template>
  <Cart tea="Assam">
    <em>Gift</em>
  </Cart>
</template>`,
  'src/Cart.vue': `<script setup>
import { computed, h, ref } from 'vue';
import { defineStore } from 'pinia';
defineProps(['tea']);
const NBadge = { name: 'Badge', render: () => h('i', 'New') };
const count = ref(2);
const costly = computed(() => (window.computed = true));
const basket = defineStore('basket', { state: () => ({ items: ['Assam'], password: 'LEAK' }) })();
</script>
<template>
  <section>
    <p>{{ count }}</p>
    <p>{{ tea }}</p>
    <slot />
    <component :is="'b'">Dynamic</component>
    <n-badge />
  </section>
</template>
<style scoped>
p { margin: 0 }
</style>`,
};

test('Vue: the component, its line, its props and state, and the stores', async (t) => {
  const { page, json, inspect, line } = await openApp(t, VUE, { plugins: [vue()] });
  const { component, owners, rules } = await inspect('p + p');
  assert.deepEqual(component, {
    name: 'Cart',
    source: line('src/Cart.vue', '{{ tea'),
    props: { tea: 'Assam' },
    state: { count: 2 },
  });
  assert.deepEqual(owners, [{ name: 'App', source: line('src/App.vue', '<Cart') }]);
  assert.equal(rules[0].source, line('src/Cart.vue', 'margin'));
  assert.equal((await inspect('b')).component.source, line('src/Cart.vue', '<component'));
  assert.equal((await inspect('i')).component.source, line('src/Cart.vue', '<n-badge'));
  assert.equal((await inspect('em')).component.source, line('src/App.vue', '<em'));
  assert.deepEqual(
    (await json('wu_inspect')).stores.toSorted((a, b) => a.kind.localeCompare(b.kind)),
    [
      { kind: 'Pinia', name: 'basket', state: { items: ['Assam'], password: '[REDACTED]' } },
      { kind: 'TanStack Query', state: [] },
    ],
  );
  assert.equal(await page.evaluate(() => window.computed), undefined);
});

const SVELTE = {
  'src/main.js':
    "import { mount } from 'svelte'; import App from './App.svelte'; mount(App, { target: document.querySelector('#app') });",
  'src/App.svelte':
    '<script>\n  import Cart from "./Cart.svelte";\n  let count = $state(2);\n</script>\n\n<Cart tea="Assam"\n  {count} />',
  'src/Cart.svelte':
    '<script>\n  let { tea, count } = $props();\n</script>\n<section>\n  {#if count}\n    <p ondblclick={() => {}}>{tea}</p>\n  {/if}\n</section>\n<style>\n  p { margin: 0 }\n</style>',
};

test('Svelte: the component, its line, its props and its owner, and a line on what is missing', async (t) => {
  const { json, inspect, line } = await openApp(t, SVELTE, { plugins: [svelte({ configFile: false, onwarn() {} })] });
  const { component, owners, rules, note } = await inspect('p');
  assert.deepEqual(component, {
    name: 'Cart',
    source: line('src/Cart.svelte', '<p'),
    props: { tea: 'Assam', count: 2 },
    usage: '<Cart tea="Assam" {count} />',
  });
  assert.deepEqual(owners, [{ name: 'App', source: line('src/App.svelte', '<Cart') }]);
  assert.equal(rules[0].source, line('src/Cart.svelte', 'margin'));
  assert.match(note, /state out of reach/);
  assert.match((await json('wu_snapshot')).snapshot, /"Assam" \[dblclick\] \[ref=/);
});

test('it tells what hides, clips or covers an element, and by which rule', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<link rel="stylesheet" href="/site.css"><style>@layer base { #deep { z-index: 1; top: 1px !important } } p { z-index: 2; top: 2px !important }</style>
    <div class="card"><p id="cut">a</p></div><nav style="display:none"><p id="gone">b</p></nav><p id="deep">c</p>
    <div style="position:relative"><p id="under">d</p><div id="veil" style="position:absolute;inset:0"></div></div>`,
  );
  const inspect = (selector, styles) => json('wu_inspect', { selector, styles });
  const cut = await inspect('#cut');
  assert.equal(cut.clippedBy, 'div.card (overflow-y: hidden)');
  assert.deepEqual(cut.rules.at(-1), {
    on: 'div.card',
    selector: '.card',
    source: 'site.css:3 (as served, not mapped)',
    sets: 'overflow: hidden',
  });
  assert.equal((await inspect('#gone')).hiddenBy, 'nav (display: none)');
  assert.equal((await inspect('#under')).coveredBy, 'div#veil (position: absolute)');
  const { styles, rules, note } = await inspect('#deep', ['zIndex', 'top', 'colour']);
  assert.deepEqual([styles['z-index'], styles.top, styles.colour], ['2', '1px', '[no such property]']);
  assert.deepEqual(
    rules.map(({ sets }) => sets),
    ['z-index: 2', 'top: 1px !important'],
  );
  assert.match(note, /No component was found/);
});

test('a shorthand with var() wins, though its own rule overrides a part of it', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<style>p { margin: 1px } .a { --gap: 2px; margin: var(--gap); margin-bottom: 0 }</style><p class="a">Text</p>`,
  );
  const { rules } = await json('wu_inspect', { selector: 'p' });
  assert.deepEqual(
    rules.map(({ sets, overridden }) => [sets, overridden]),
    [
      ['--gap: 2px; margin-top and 2 more: from a shorthand with var(); margin-bottom: 0px', undefined],
      [undefined, 'margin: 1px'],
    ],
  );
});

test('awkward props are cut with a marker, no getter is run, and broken internals cost only the component', async (t) => {
  const { page, json } = await drive(t, chromium, '<p>a</p><b>b</b>');
  await page.evaluate(() => {
    const { proxy: revoked, revoke } = Proxy.revocable({}, {});
    revoke();
    const props = {
      revoked,
      node: document.body,
      huge: Array(1e7),
      map: new Map([['token', 'LEAK']]),
      get costly() {
        return (window.ran = true);
      },
    };
    props.self = props;
    const parent = { tag: 0, type: function Odd() {}, memoizedProps: props, return: null };
    document.querySelector('p').__reactFiber$a = { tag: 5, type: 'p', return: parent };
    document.querySelector('b').__vueParentComponent = {};
  });
  const { huge, ...rest } = (await json('wu_inspect', { selector: 'p' })).component.props;
  assert.deepEqual(rest, {
    revoked: '[Unreadable]',
    node: '<body>',
    map: [['token', '[REDACTED]']],
    costly: '[getter]',
    self: '[Circular]',
  });
  assert.deepEqual(
    [huge.length, huge.at(-1), await page.evaluate(() => window.ran)],
    [21, '… 9999980 more', undefined],
  );
  const { box, note } = await json('wu_inspect', { selector: 'b' });
  assert.ok(box.width > 0);
  assert.match(note, /component could not be read/);

  await page.evaluate(() => wu.ai.permissions.configure({ readComponents: false }));
  const without = await json('wu_inspect', { selector: 'p' });
  assert.deepEqual([without.component, without.owners], [undefined, undefined]);
  assert.match(without.note, /Permission denied: readComponents/);
});
