// A small app in each framework. Each logs an error on its first line in the browser, and has a counter, a link,
// a button that throws, and a form to log in.

import { NEXT_APP, NEXT_PAGES, SVELTE_KIT, VITE_REACT, VITE_VUE } from './order-pages.mjs';

const FAULT = `if (typeof window !== 'undefined') console.error(new Error('start-up fault'));
if (typeof window !== 'undefined')
  addEventListener('submit', (event) => {
    event.preventDefault();
    if (event.isTrusted) document.cookie = 'user=' + event.target.user.value;
    document.title = document.cookie + (matchMedia('(prefers-color-scheme: dark)').matches ? ' in the dark' : '');
  }, true);\n`;
const LOGIN = '<form><input name="user" aria-label="User" /><button>Log in</button></form>';
const FAIL = `function fail() {\n  throw new Error('planted');\n}`;
const REACT = { react: '19.3.1', 'react-dom': '19.3.1' };
const SVELTE = { svelte: '5.63.0', vite: '8.4.6', '@sveltejs/vite-plugin-svelte': '7.4.0' };
const VITE_SCRIPTS = { dev: 'vite --host 127.0.0.1', build: 'vite build' };

const reactHome = (fault, linkImport, link) => `import '${fault}';
import { useState } from 'react';
${linkImport}
${FAIL}
const Failure = () => <button id="fail" onClick={fail}>Fail 0</button>;
export default function Home() {
  const [count, setCount] = useState(0);
  return <main><button onClick={() => setCount(count + 1)}>{'Count ' + count}</button><Failure />${link}${LOGIN}</main>;
}
`;
const REACT_ABOUT = 'export default function About() {\n  return <h1>About us</h1>;\n}\n';
const svelteHome = (fault, about) => `<script>
  import '${fault}';
  let count = $state(0);
  ${FAIL}
</script>
<button id="fail" onclick={fail}>Fail 0</button>
<button onclick={() => count++}>Count {count}</button><a href="${about}">About</a>${LOGIN}
`;
const vueHome = (fault, link) => `<script setup>
import '${fault}';
import { ref } from 'vue';
const count = ref(0);
${FAIL}
</script>
<template><main><button @click="count++">Count {{ count }}</button>
<button id="fail" @click="fail">Fail 0</button>${link}${LOGIN}</main></template>
`;

function viteApp(dependencies, plugin, files, { more = '', orders } = {}) {
  const page = (body) => `<!doctype html>\n<html><head><meta charset="utf-8"></head><body>${body}</body></html>\n`;
  const main = Object.keys(files).find((path) => path.includes('main'));
  return {
    framework: 'Vite',
    config: 'vite.config.js',
    output: 'dist',
    scripts: VITE_SCRIPTS,
    dependencies: { vite: '8.4.6', ...dependencies },
    orders,
    files: {
      'vite.config.js': `import { defineConfig } from 'vite'\n${plugin}\n${orders ? "import api from './server/api.js'\n" : ''}\nexport default defineConfig({
  plugins: [framework()${orders ? ', api' : ''}],\n  input: ['index.html', 'about.html'],${more}\n})\n`,
      'index.html': page(`<div id="app"></div><script type="module" src="/${main}"></script>`),
      'about.html': page('<h1>About us</h1>'),
      'src/fault.js': FAULT,
      ...files,
    },
  };
}

const viteReact = (options) =>
  viteApp(
    { ...REACT, '@vitejs/plugin-react': '6.4.0' },
    "import framework from '@vitejs/plugin-react'",
    {
      'src/Home.jsx': reactHome('./fault.js', '', '<a href="/about.html">About</a>'),
      'src/main.jsx': `import Home from './Home.jsx';\nimport { createRoot } from 'react-dom/client';
createRoot(document.getElementById('app')).render(<Home />);\n`,
    },
    options,
  );

const svelteKit = (version, more) => ({
  framework: 'SvelteKit',
  config: 'vite.config.ts',
  output: '.svelte-kit/output',
  scripts: VITE_SCRIPTS,
  dependencies: { ...SVELTE, '@sveltejs/kit': version },
  orders: SVELTE_KIT,
  files: {
    'vite.config.ts': `import { sveltekit } from '@sveltejs/kit/vite';\nimport { defineConfig } from 'vite';\n
export default defineConfig({\n\tplugins: [sveltekit()]\n});\n`,
    'src/app.html':
      '<!doctype html>\n<html lang="en"><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>\n',
    'src/fault.js': FAULT,
    'src/routes/+page.svelte': svelteHome('../fault.js', '/about'),
    'src/routes/about/+page.svelte': '<h1>About us</h1>\n',
    ...more,
  },
});

const nextHome = reactHome('../fault.js', "import Link from 'next/link';", '<Link href="/about">About</Link>');
const ROUTERS = {
  app: {
    'next.config.mjs':
      "/** @type {import('next').NextConfig} */\nconst nextConfig = {};\n\nexport default nextConfig;\n",
    'app/layout.js':
      'export default function Layout({ children }) {\n  return <html><body>{children}</body></html>;\n}\n',
    'app/(shop)/page.js': `'use client';\n${nextHome.replace('../', '../../')}`,
    'app/about/page.js': REACT_ABOUT,
  },
  pages: {
    'next.config.js': 'module.exports = (phase) => ({ reactStrictMode: !!phase });\n',
    'pages/index.js': nextHome,
    'pages/about.js': REACT_ABOUT,
  },
};
const next = (version, router, bundler) => ({
  framework: 'Next',
  config: Object.keys(ROUTERS[router])[0],
  output: '.next',
  manifest: {},
  scripts: {
    dev: `next dev --hostname 127.0.0.1 ${bundler}`,
    build: `next build ${bundler}`,
    start: 'next start --hostname 127.0.0.1',
  },
  dependencies: { ...REACT, next: version },
  orders: router === 'app' ? NEXT_APP : NEXT_PAGES,
  files: { ...ROUTERS[router], 'fault.js': FAULT },
});

/** Those that run on Node 20, and cover each way into a page. */
export const MAIN = {
  'Vite and React': viteReact({ orders: VITE_REACT }),
  'SvelteKit 2': svelteKit('2.70.4', { 'svelte.config.js': 'export default {};\n' }),
  'Next 16, app router, Turbopack': next('16.5.3', 'app', ''),
};

export const SLOW = {
  'Vite with bundledDev': viteReact({ more: '\n  experimental: { bundledDev: true },' }),
  'Next 16, pages router, webpack': next('16.5.3', 'pages', '--webpack'),
};

export const MORE = {
  'Vite and Vue': viteApp(
    { vue: '3.5.48', '@vitejs/plugin-vue': '6.1.2' },
    "import framework from '@vitejs/plugin-vue'",
    {
      'src/Home.vue': vueHome('./fault.js', '<a href="/about.html">About</a>'),
      'src/main.js':
        "import Home from './Home.vue';\nimport { createApp } from 'vue';\ncreateApp(Home).mount('#app');\n",
    },
    { orders: VITE_VUE },
  ),
  'Vite and Svelte': viteApp(SVELTE, "import { svelte as framework } from '@sveltejs/vite-plugin-svelte'", {
    'src/Home.svelte': svelteHome('./fault.js', '/about.html'),
    'src/main.js': `import Home from './Home.svelte';\nimport { mount } from 'svelte';
mount(Home, { target: document.getElementById('app') });\n`,
  }),
  'SvelteKit 3': svelteKit('3.7.0'),
  'Next 16, app router, webpack': next('16.5.3', 'app', '--webpack'),
  'Next 16, pages router, Turbopack': next('16.5.3', 'pages', ''),
  'Next 15, app router, webpack': next('15', 'app', ''),
  Astro: {
    framework: 'Astro',
    config: 'astro.config.mjs',
    output: 'dist',
    path: '/shop/',
    scripts: { dev: 'astro dev --host 127.0.0.1', build: 'astro build' },
    dependencies: { ...REACT, astro: '7.5.3', '@astrojs/react': '7.1.9' },
    files: {
      'astro.config.mjs': `// @ts-check\nimport react from '@astrojs/react';\nimport { defineConfig } from 'astro/config';\n
export default defineConfig({\n  base: '/shop',\n  trailingSlash: 'always',\n  integrations: [react()],\n});\n`,
      'src/fault.js': FAULT,
      'src/Home.jsx': reactHome('./fault.js', '', '<a href="/shop/about/">About</a>'),
      'src/pages/index.astro':
        "---\nimport Home from '../Home.jsx';\n---\n<html><head></head><body><Home client:load /></body></html>\n",
      'src/pages/about.astro': '<h1>About us</h1>\n',
    },
  },
  Nuxt: {
    framework: 'Nuxt',
    config: 'nuxt.config.ts',
    output: '.output',
    scripts: { dev: 'nuxt dev --host 127.0.0.1', build: 'nuxt build' },
    dependencies: { nuxt: '4.7.1', vue: '3.5.48' },
    files: {
      'nuxt.config.ts': `// https://nuxt.com/docs/api/configuration/nuxt-config
export default defineNuxtConfig({\n  compatibilityDate: '2025-07-15',\n  devtools: { enabled: true }\n})\n`,
      'app/fault.js': FAULT,
      'app/pages/index.vue': vueHome('../fault.js', '<NuxtLink to="/about">About</NuxtLink>'),
      'app/pages/about.vue': '<template><h1>About us</h1></template>\n',
    },
  },
  'React Router': {
    framework: 'React Router',
    config: 'vite.config.ts',
    output: 'build',
    scripts: { dev: 'react-router dev --host 127.0.0.1', build: 'react-router build' },
    dependencies: {
      ...REACT,
      ...Object.fromEntries(['react-router', '@react-router/dev', '@react-router/node'].map((name) => [name, '8.5.5'])),
      isbot: '5.2.5',
      vite: '8.4.6',
    },
    files: {
      'vite.config.ts': `import { reactRouter } from "@react-router/dev/vite";\nimport { defineConfig } from "vite";\n
export default defineConfig({\n  plugins: [reactRouter()],\n});\n`,
      'app/root.jsx': `import { Outlet, Scripts } from 'react-router';
export default function Root() {
  return <html><head><meta charSet="utf-8" /></head><body><Outlet /><Scripts /></body></html>;
}\n`,
      'app/routes.js': `import { index, route } from '@react-router/dev/routes';
export default [index('home.jsx'), route('about', 'about.jsx')];\n`,
      'app/fault.js': FAULT,
      'app/home.jsx': reactHome('./fault.js', "import { Link } from 'react-router';", '<Link to="/about">About</Link>'),
      'app/about.jsx': REACT_ABOUT,
    },
  },
};
