// One page in each framework, for the edit loop: a sidebar, and a form whose server fails on a name with a space.

const SHEET = '.layout { display: flex }\n.sidebar { flex: none; width: 200px; color: black }\n';
const PLACE_ORDER = `export function placeOrder({ name }) {
  // A name is one word.
  const [first] = /^\\w+$/.exec(name);
  return 'Thanks, ' + first;
}
`;
const SEND = `async function send(form) {
  const response = await fetch('/api/orders', { method: 'POST', body: JSON.stringify(Object.fromEntries(new FormData(form))) });
  return response.ok ? response.text() : 'Not saved';
}`;
const FIELDS =
  '<label>Name <input name="name" /></label><label><input type="checkbox" name="gift" /> Gift</label><button>Order</button>';

const reactPage = (sheet) => `import { useState } from 'react';
import '${sheet}';
${SEND}
export default function Orders() {
  const [said, setSaid] = useState('');
  const submit = (event) => (event.preventDefault(), send(event.target).then(setSaid));
  return (
    <div className="layout">
      <aside className="sidebar" style={{ height: 100 }}>Menu 0</aside>
      <form onSubmit={submit}>${FIELDS}<p>{said}</p></form>
    </div>
  );
}
`;

/** `load` is the source of an expression for the module that places orders. */
const apiPlugin = (imports, load) => `import { json } from 'node:stream/consumers';
${imports}
export default {
  name: 'api',
  configureServer(server) {
    server.middlewares.use('/api/orders', async (request, response, next) => {
      try {
        response.end((${load}).placeOrder(await json(request)));
      } catch (error) {
        next(error);
      }
    });
  },
};
`;

const viteFiles = (main, plugin) => ({
  'orders.html': `<!doctype html>\n<html><body><div id="app"></div><script type="module" src="/${main}"></script></body></html>\n`,
  'src/orders.css': SHEET,
  'server/orders.js': PLACE_ORDER,
  'server/api.js': plugin,
});

/** Each names its files. `brokenPage` is a path that fails as the server renders it. */
export const VITE_REACT = {
  path: '/orders.html',
  sheet: 'src/orders.css',
  component: 'src/Orders.jsx',
  server: 'server/orders.js',
  files: {
    ...viteFiles('src/start-orders.jsx', apiPlugin('', "await server.ssrLoadModule('/server/orders.js')")),
    'src/Orders.jsx': reactPage('./orders.css'),
    'src/start-orders.jsx': `import Orders from './Orders.jsx';\nimport { createRoot } from 'react-dom/client';
createRoot(document.getElementById('app')).render(<Orders />);\n`,
  },
};

/** Its server's code is bundled with the config, and its styles are in the component. */
export const VITE_VUE = {
  path: '/orders.html',
  sheet: 'src/Orders.vue',
  component: 'src/Orders.vue',
  server: 'server/orders.js',
  files: {
    ...viteFiles('src/start-orders.js', apiPlugin("import * as orders from './orders.js';", 'orders')),
    'src/Orders.vue': `<script setup>
import { ref } from 'vue';
const said = ref('');
${SEND}
const submit = async (event) => (said.value = await send(event.target));
</script>
<template><div class="layout">
  <aside class="sidebar" style="height: 100px">Menu 0</aside>
  <form @submit.prevent="submit">${FIELDS}<p>{{ said }}</p></form>
</div></template>
<style scoped>\n${SHEET}</style>\n`,
    'src/start-orders.js':
      "import Orders from './Orders.vue';\nimport { createApp } from 'vue';\ncreateApp(Orders).mount('#app');\n",
  },
};

export const SVELTE_KIT = {
  path: '/orders',
  sheet: 'src/routes/orders/+page.svelte',
  component: 'src/routes/orders/+page.svelte',
  server: 'src/lib/orders.js',
  brokenPage: '/broken',
  files: {
    'src/lib/orders.js': PLACE_ORDER,
    'src/routes/api/orders/+server.js': `import { placeOrder } from '../../../lib/orders.js';
export const POST = async ({ request }) => new Response(placeOrder(await request.json()));\n`,
    'src/routes/broken/+page.server.js': `import { placeOrder } from '../../lib/orders.js';
export const load = () => ({ said: placeOrder({ name: 'a b' }) });\n`,
    'src/routes/broken/+page.svelte': '<h1>Mended</h1>\n',
    'src/routes/orders/+page.svelte': `<script>
  let said = $state('');
  ${SEND}
  const submit = async (event) => (event.preventDefault(), (said = await send(event.target)));
</script>
<div class="layout">
  <aside class="sidebar" style="height: 100px">Menu 0</aside>
  <form onsubmit={submit}>${FIELDS}<p>{said}</p></form>
</div>
<style>\n${SHEET}</style>\n`,
  },
};

export const NEXT_APP = {
  path: '/orders',
  sheet: 'app/orders/orders.css',
  component: 'app/orders/page.js',
  server: 'lib/orders.js',
  brokenPage: '/broken',
  files: {
    'lib/orders.js': PLACE_ORDER,
    'app/orders/orders.css': SHEET,
    'app/orders/page.js': `'use client';\n${reactPage('./orders.css')}`,
    'app/api/orders/route.js': `import { placeOrder } from '../../../lib/orders.js';
export const POST = async (request) => new Response(placeOrder(await request.json()));\n`,
    'app/broken/page.js': `import { placeOrder } from '../../lib/orders.js';
export const dynamic = 'force-dynamic';
export default function Broken() {\n  return <h1>{placeOrder({ name: 'a b' })}</h1>;\n}\n`,
  },
};

export const NEXT_PAGES = {
  path: '/orders',
  sheet: 'orders.css',
  component: 'pages/orders.js',
  server: 'lib/orders.js',
  brokenPage: '/broken',
  files: {
    'lib/orders.js': PLACE_ORDER,
    'orders.css': SHEET,
    'pages/_app.js':
      "import '../orders.css';\nexport default function App({ Component, pageProps }) {\n  return <Component {...pageProps} />;\n}\n",
    'pages/orders.js': reactPage('').replace("import '';\n", ''),
    'pages/api/orders.js': `import { placeOrder } from '../../lib/orders.js';
export default function handler(request, response) {\n  response.send(placeOrder(JSON.parse(request.body)));\n}\n`,
    'pages/broken.js': `import { placeOrder } from '../lib/orders.js';
export const getServerSideProps = () => ({ props: { said: placeOrder({ name: 'a b' }) } });
export default function Broken({ said }) {\n  return <h1>{said}</h1>;\n}\n`,
  },
};
