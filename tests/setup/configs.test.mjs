// Configs as people write them are edited rightly, or left whole.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { loadConfigFromFile } from 'vite';
import { bridgeRoot, releasedPath, repoRoot } from '../support/paths.mjs';
import { newUser, run, write } from './user.mjs';

const GRANTED =
  'readStore writeStore emitEvents readDOM modifyDOM readDiagnostics navigate network readComponents readBodies readServerLog watchPerson mockNetwork useStorage';
const permissions = Object.fromEntries(GRANTED.split(' ').map((flag) => [flag, true]));

let count = 0;
/** Runs `init` in a new app that has `files`, and the package unless `isInstalled` is false. */
async function initWith(user, files, { args = [], isInstalled = true, manifest = {} } = {}) {
  const root = join(user.home, `app-${count++}`);
  write(join(root, 'package.json'), JSON.stringify(manifest));
  for (const [path, text] of Object.entries(files)) write(join(root, path), text);
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(join(repoRoot, 'tests/node_modules/vite'), join(root, 'node_modules/vite'));
  if (isInstalled) symlinkSync(bridgeRoot, join(root, 'node_modules/wu-mcp-bridge'));
  async function init(...more) {
    const { code, stdout, stderr } = await user.cli(root, ['init', ...more], { PATH: process.env.PATH });
    assert.equal(code, 0, stderr);
    return stdout;
  }
  const doctor = async () => (await user.cli(root, ['doctor', '--wait', '0'], { PATH: process.env.PATH })).stdout;
  return { root, init, doctor, printed: await init(...args), read: (path) => readFileSync(join(root, path), 'utf8') };
}

/** Edits one config, checks that it only gained text in its own style, and that a second run changes nothing. */
async function edited(user, name, before) {
  const { root, init, printed, read } = await initWith(user, { [name]: before });
  const after = read(name);
  assert.match(printed, /\(edited\)/, `${before}\n${printed}`);
  assert.equal(after.startsWith('\ufeff'), before.startsWith('\ufeff'));
  assert.equal(after.lastIndexOf('\ufeff'), before.lastIndexOf('\ufeff'));
  assert.doesNotMatch(after, before.includes('\r\n') ? /[^\r]\n/ : /\r/);
  let at = 0;
  for (const kept of before.replace(/export default |module\.exports = |\s/g, ''))
    assert.ok((at = after.indexOf(kept, at) + 1), after);
  assert.match(await init(), /unchanged; it has the plugin/);
  assert.equal(read(name), after);
  return { path: join(root, name), after };
}

async function load(path, mode = 'development') {
  return (await loadConfigFromFile({ command: 'serve', mode }, path, undefined, 'silent')).config;
}

async function assertHasPlugin(plugins, after) {
  const all = (await Promise.all(plugins.flat(9))).flat().filter(Boolean);
  assert.deepEqual(
    all.filter(({ name }) => name === 'wu-mcp').map(({ api }) => api),
    [{ permissions }],
    after,
  );
  assert.equal(
    all.some(({ name }) => name === 'theirs'),
    after.includes('theirs'),
    after,
  );
}

const THEIRS = "{ name: 'theirs' }";
const DEFINE = "import { defineConfig, mergeConfig } from 'vite'\n";
const COMMENTED = `// ñ 🛒 header\n${DEFINE}\nexport default defineConfig({\n  plugins: [\n    ${THEIRS} // last, no comma\n  ],\n})\n`;

test('a Vite config of any shape gets the plugin, and keeps its own', async (t) => {
  const user = newUser(t);
  for (const [ending, before] of [
    ['mjs', 'export default {}'],
    ['mjs', 'export default { /* empty */ }'],
    ['mjs', 'export default {\n  // nothing yet\n}\n'],
    ['mjs', "export default { base: '/a/' }"],
    ['mjs', COMMENTED],
    ['mjs', `\ufeff${COMMENTED.replaceAll('\n', '\r\n')}`],
    ['mjs', `\ufeffexport default { "plugins": [${THEIRS},], };`],
    ['js', `const { defineConfig } = require('vite')\nmodule.exports = defineConfig({ plugins: [${THEIRS}] })\n`],
    ['cjs', `'use strict';\nmodule.exports = async () => {\n\treturn { plugins: [${THEIRS}] };\n};\n`],
    [
      'ts',
      `/// <reference types="vite/client" />\nimport type { UserConfig } from 'vite'\nexport default {} satisfies UserConfig`,
    ],
    [
      'mts',
      `${DEFINE}export default defineConfig(({ mode }: { mode: string }) => ({ mode, plugins: [${THEIRS}] as never }))`,
    ],
    ['ts', `${DEFINE}const plugins = [${THEIRS}]\nconst config = defineConfig({ plugins })\nexport default config`],
    ['mjs', `export default { plugins: [${THEIRS}, false].filter(Boolean) }`],
    ['mjs', `const all = async () => [${THEIRS}]\nexport default { plugins: all() }`],
    ['mjs', `${DEFINE}export default mergeConfig({ plugins: [${THEIRS}] }, defineConfig({ base: '/' }))`],
    ['mjs', `const withMore = (config) => config\nexport default withMore({ plugins: [${THEIRS}] }, { other: 1 })`],
    [
      'mjs',
      `export default function ({ mode }) {\n  const f = () => { return 1 }\n  if (mode === 'x') return { f, plugins: [${THEIRS}] }\n  return { plugins: [${THEIRS}] }\n}`,
    ],
    ['mjs', `const on = true\nexport default { plugins: [${THEIRS}], ...(on && { base: '/' }) }`],
    [
      'mjs',
      `const wuMcp = () => (${THEIRS}), agentPermissions = 1\nexport default { agentPermissions, plugins: [wuMcp()] }`,
    ],
    ['mjs', "// import wuMcp from 'wu-mcp-bridge/vite'\nexport default { plugins: [/* wuMcp() */] }"],
    ['mjs', "import bridge from 'wu-mcp-bridge/vite'\nexport default { plugins: [/* bridge() */] }"],
  ]) {
    const { path, after } = await edited(user, `vite.config.${ending}`, before);
    for (const mode of ['development', 'x']) await assertHasPlugin((await load(path, mode)).plugins, after);
  }
});

test('additions follow the style of the file', async (t) => {
  const flags = GRANTED.split(' ')
    .map((flag) => `\t${flag}: true,\n`)
    .join('');
  const before = 'import a from "a"; // why\n\nexport default {\n\tplugins: [\n\t\ta(), // first\n\t],\n};\n';
  assert.equal(
    (await edited(newUser(t), 'vite.config.js', before)).after,
    `import a from "a"; // why\nimport wuMcp from "wu-mcp-bridge/vite";\n
// What an AI agent may do in the page, under the dev server only.\nconst agentPermissions = {\n${flags}};\n
export default {\n\tplugins: [\n\t\ta(), // first\n\t\twuMcp({ permissions: agentPermissions }),\n\t],\n};\n`,
  );
});

test('Astro and Nuxt configs get it in their own place', async (t) => {
  const user = newUser(t);
  for (const before of ['{}', "{\n  vite: { base: '/' },\n}", `{ vite: { plugins: [${THEIRS}] } }`]) {
    const { path, after } = await edited(user, 'astro.config.mjs', `// @ts-check\nexport default ${before}`);
    assert.ok(after.startsWith('// @ts-check\n'));
    await assertHasPlugin((await load(path)).vite.plugins, after);
  }
  for (const [before, theirs] of [
    ["{ modules: ['a'] }", []],
    ["{ $development: { modules: ['a'] } }", ['a']],
  ]) {
    const { path } = await edited(user, 'nuxt.config.ts', `export default ${before}`);
    assert.deepEqual((await load(path)).$development.modules, [...theirs, ['wu-mcp-bridge/nuxt', { permissions }]]);
  }
});

test('a Next config of any shape is wrapped, and is itself outside the dev server', async (t) => {
  const user = newUser(t);
  const own = "{ basePath: '/a', env: { A: '1' } }";
  for (const [ending, before] of [
    ['mjs', `const nextConfig = ${own};\r\n\r\nexport default nextConfig;\r\n`],
    ['mjs', `export default ${own}`],
    ['mjs', `export default async function config(phase) {\n  return phase && config.name && ${own}\n}\n`],
    ['mjs', `export default function () {\n  return ${own}\n}\n`],
    ['mjs', `const withMore = (config) => async () => config\nexport default withMore(${own})\n`],
    ['js', `\ufeffmodule.exports = Promise.resolve(${own}) // later\n`],
  ]) {
    const { path, after } = await edited(user, `next.config.${ending}`, before);
    const { default: config } = await import(pathToFileURL(path));
    assert.deepEqual(await config('phase-test', {}), { basePath: '/a', env: { A: '1' } }, after);
    assert.ok(after.includes('withWuMcp(') && after.includes('readBodies: true'), after);
  }
  const typed = `import type { NextConfig } from "next";\n\nexport default ${own} satisfies NextConfig;\n`;
  assert.match((await edited(user, 'next.config.ts', typed)).after, /\.\.\.args: unknown\[]/);
});

test('a config that cannot be edited safely is left whole, with the cause and the lines', async (t) => {
  const user = newUser(t);
  for (const [name, before, cause] of [
    ['vite.config.ts', 'export default {\n  plugins: [secret', /does not parse at line 2/],
    ['vite.config.ts', '', /no single `export default`/],
    ['vite.config.ts', "export { default } from '../base'", /no single `export default`/],
    ['vite.config.ts', "import base from '../base'\nexport default base", /not written out in it \(line 2\)/],
    ['vite.config.ts', "import make from '../base'\nexport default make({ port: 1 })", /`make` is not the framework's/],
    ['vite.config.ts', "import base from '../base'\nexport default { ...base }", /may come from another object/],
    ['vite.config.ts', "import base from '../base'\nexport default { plugins: [], ...base }", /another object/],
    ['vite.config.ts', 'const c = { plugins: [] }\nc.plugins = []\nexport default c', /assigns to `plugins`/],
    ['vite.config.ts', 'let c = {}\nc = {}\nexport default c', /not written out/],
    ['vite.config.ts', 'const a = b, b = a\nexport default a', /not written out/],
    ['vite.config.js', Buffer.from('\ufeffexport default {}', 'utf16le'), /not UTF-8/],
    ['astro.config.mjs', "import vite from './vite.js'\nexport default { vite }", /not written out/],
    [
      'nuxt.config.ts',
      "import modules from './m'\nexport default { $development: { modules } }",
      /not written out as a list/,
    ],
    ['next.config.js', 'if (a) module.exports = {}\nelse module.exports = {}', /no single/],
    ['next.config.js', 'module.exports = {}\nmodule.exports.basePath = "/a"', /no single/],
  ]) {
    const { root, printed } = await initWith(user, { [name]: before });
    assert.deepEqual(readFileSync(join(root, name)), Buffer.from(before));
    assert.match(printed, cause);
    assert.match(printed, /not edited[^]*readDiagnostics: true/);
    assert.doesNotMatch(printed, /secret/);
  }
});

test('with --no-edit or no package, the printed lines do what the edit would', async (t) => {
  const user = newUser(t);
  const before = 'export default {}';
  const { printed, read, root } = await initWith(user, { 'vite.config.mjs': before }, { args: ['--no-edit'] });
  assert.equal(read('vite.config.mjs'), before);
  const lines = printed.match(/^ {4}.*/gm);
  write(join(root, 'vite.config.mjs'), `${lines.slice(0, -1).join('\n')}\nexport default { ${lines.at(-1)} }`);
  await assertHasPlugin((await load(join(root, 'vite.config.mjs'))).plugins, printed);

  const next = await initWith(user, { 'next.config.js': 'module.exports = {}' }, { args: ['--no-edit'] });
  write(
    join(next.root, 'next.config.js'),
    `const nextConfig = { a: 1 }\n${next.printed.match(/^ {4}.*/gm).join('\n')}`,
  );
  assert.deepEqual(await (await import(pathToFileURL(join(next.root, 'next.config.js')))).default('phase-test'), {
    a: 1,
  });

  for (const [kind, wanted] of [
    ['vite', /plugins: \[/],
    ['astro', /vite: { plugins: \[/],
    ['nuxt', /wu-mcp-bridge\/nuxt/],
    ['next', /withWuMcp/],
  ]) {
    const app = await initWith(user, { [`${kind}.config.ts`]: before }, { isInstalled: false });
    assert.equal(app.read(`${kind}.config.ts`), before);
    assert.match(app.printed, /wu-mcp-bridge is not installed[^]*npm install --save-dev/);
    assert.match(app.printed, wanted);
    assert.equal(app.printed.includes('bridge/vite'), kind === 'vite' || kind === 'astro');
  }
});

test('a plugin that is there keeps its permissions', async (t) => {
  const before =
    "import wu from 'wu-mcp-bridge/vite'\nexport default { plugins: [wu({ permissions: { readDOM: true } })] }";
  assert.equal((await initWith(newUser(t), { 'vite.config.js': before })).read('vite.config.js'), before);
});

test('the config is the one that the dev server reads, and is made where there is none', async (t) => {
  const user = newUser(t);
  const [empty, has] = ['export default {}', (app, path) => app.read(path).includes('wu-mcp-bridge')];
  const next = await initWith(user, { 'next.config.mjs': empty, 'vite.config.ts': empty });
  assert.deepEqual([has(next, 'next.config.mjs'), has(next, 'vite.config.ts')], [true, false]);

  const manifest = { scripts: { dev: 'tsc -b && vite --config=tools/dev.ts' } };
  const named = await initWith(user, { 'tools/dev.ts': empty, 'vite.config.ts': empty }, { manifest });
  assert.deepEqual([has(named, 'tools/dev.ts'), has(named, 'vite.config.ts')], [true, false]);

  const plain = await initWith(user, { 'index.html': '' }, { manifest: { devDependencies: { vite: '8' } } });
  await assertHasPlugin((await load(join(plain.root, 'vite.config.mjs'))).plugins, plain.printed);
  assert.ok(has(await initWith(user, {}, { manifest: { dependencies: { next: '16' } } }), 'next.config.mjs'));

  const other = await initWith(user, { 'angular.json': '{}' }, { manifest: { devDependencies: { vite: '8' } } });
  assert.match(other.printed, /wu-mcp-server script ORIGIN[^]*<script src=/);
});

test('doctor names the framework and the missing step', async (t) => {
  const user = newUser(t);
  const [files, manifest] = [{ 'vite.config.js': 'export default {}' }, { devDependencies: { '@sveltejs/kit': '2' } }];
  const bare = await initWith(user, files, { manifest, isInstalled: false });
  assert.match(await bare.doctor(), /FAIL +app +SvelteKit, .*not installed.*npm install/);
  const app = await initWith(user, files, { manifest, args: ['--no-edit'] });
  assert.match(await app.doctor(), /FAIL +app +SvelteKit, .*does not load wu-mcp-bridge\/vite.*init/);
  await app.init();
  assert.match(await app.doctor(), /ok +app +SvelteKit, .*restart its dev server.*\nFAIL +page/);
});

const NEXT_TYPE = '/** @typedef {{ basePath?: string }} NextConfig */\n';

test('all that init writes or prints passes the strictest type check', async (t) => {
  const user = newUser(t);
  const byHand = await initWith(user, { 'next.config.mjs': 'export default {}' }, { args: ['--no-edit'] });
  const files = [join(byHand.root, 'next.config.mjs')];
  write(files[0], `const nextConfig = {}\n${byHand.printed.match(/^ {4}.*/gm).join('\n')}`);
  for (const [name, before] of [
    ['next.config.mjs', `${NEXT_TYPE}/** @type {NextConfig} */\nconst config = {};\n\nexport default config;\n`],
    ['next.config.mjs', `${NEXT_TYPE}const config = {};\n\n/** @type {NextConfig} */\nexport default config;\n`],
    ['next.config.js', `${NEXT_TYPE}const config = {};\n\n/** @type {NextConfig} */\nmodule.exports = config;\n`],
    ['next.config.js', `${NEXT_TYPE}/** @type {NextConfig} */\nmodule.exports = { basePath: '/a' };\n`],
    [
      'next.config.mjs',
      '/** @param {string} phase */\nexport default function config(phase) {\n  return { phase }\n}\n',
    ],
    ['next.config.ts', 'export default async (phase: string) => ({ phase })\n'],
    ['vite.config.mjs', `${DEFINE}export default mergeConfig({}, defineConfig({ plugins: [${THEIRS}] }))`],
    ['vite.config.cjs', "/** @type {import('vite').UserConfig} */\nmodule.exports = {}"],
    ['vite.config.ts', "import type { UserConfig } from 'vite'\nexport default {} satisfies UserConfig"],
    [
      'astro.config.mjs',
      "/** @type {{ vite?: import('vite').UserConfig }} */\nconst config = {}\nexport default config",
    ],
    ['nuxt.config.ts', 'export default {}'],
  ])
    files.push((await edited(user, name, before)).path);

  const flags =
    'strict checkJs allowJs noEmit exactOptionalPropertyTypes noUnusedLocals noUnusedParameters skipLibCheck';
  const compilerOptions = {
    ...Object.fromEntries(flags.split(' ').map((flag) => [flag, true])),
    target: 'es2022',
    types: ['node'],
    typeRoots: [join(bridgeRoot, 'node_modules/@types')],
    // One Vite for the app and for our package, as in an install.
    paths: { vite: [join(bridgeRoot, 'node_modules/vite/dist/node/index.d.ts')] },
  };
  // Next set up projects with `node10` for years, and that reads no `exports`.
  for (const [resolution, checked] of [
    [{ module: 'preserve', moduleResolution: 'bundler' }, files],
    [
      { module: 'esnext', moduleResolution: 'node10', ignoreDeprecations: '6.0' },
      files.filter((path) => /next\.config/.test(path)),
    ],
  ]) {
    const project = join(user.home, 'tsconfig.json');
    write(project, JSON.stringify({ compilerOptions: { ...compilerOptions, ...resolution }, files: checked }));
    const { code, stdout } = await run(join(bridgeRoot, 'node_modules/.bin/tsc'), ['--project', project]);
    assert.deepEqual([stdout, code], ['', 0]);
  }
});

test("init mends a Next config that the second release wrote, and leaves one that is the user's", async (t) => {
  const user = newUser(t);
  const [name, before] = ['next.config.mjs', 'const config = {}\n\nexport default config\n'];
  const editor = releasedPath('bridge/dist/edit-config.js', 'released-2');
  const { text } = JSON.parse(execFileSync('node', [editor, 'next', name], { input: before }));
  const released = text.replace('  readBodies: true,\n', '');
  const app = await initWith(user, { [name]: released }, { args: ['--no-edit'] });
  assert.equal(app.read(name), released);
  assert.match(app.printed, /unchanged; it has the plugin/);
  assert.match(await app.doctor(), /note +app .*type check.*init.*\nok +app .*is set up/);
  assert.match(await app.init(), /\(edited\)/);
  assert.equal(app.read(name), released.replace('(...args) =>', '(/** @type {unknown[]} */ ...args) =>'));
  assert.match(await app.init(), /unchanged; it has the plugin/);
  assert.doesNotMatch(await app.doctor(), /note +app/);

  const typed = released.replace('async (', '/** @param {any[]} args */ async (');
  assert.equal((await initWith(user, { [name]: typed })).read(name), typed);
});

test('a helper is trusted for where it comes from, and not for its name', async (t) => {
  const user = newUser(t);
  const appWith = (config) => initWith(user, { 'vite.config.ts': config, 'index.html': '' });
  for (const before of [
    "import { defineConfig } from '@acme/vite-config'\nexport default defineConfig(async () => ({ vite: {} }))",
    "const { defineConfig } = require('./shared')\nmodule.exports = defineConfig({})",
    "import { withPreset } from 'preset'\nexport default withPreset({ port: 1 })",
    "import { mergeOptions } from './shared'\nexport default mergeOptions({}, {})",
  ]) {
    const app = await appWith(before);
    assert.equal(app.read('vite.config.ts'), before);
    assert.match(app.printed, /not edited, because `\w+` is not the framework's own/);
    assert.match(await app.doctor(), /FAIL +app/);
  }
  for (const before of [
    "import { defineConfig as define } from 'vitest/config'\nexport default define({})",
    "import * as vite from 'vite'\nexport default vite.defineConfig({})",
    "const { defineConfig: define } = require('vite')\nmodule.exports = define({})",
    "module.exports = require('vite').defineConfig({})",
  ]) {
    const app = await appWith(before);
    assert.match(app.printed, /\(edited\)/);
    assert.doesNotMatch(app.printed, /no effect/);
  }
  assert.doesNotMatch(
    (await initWith(user, { 'nuxt.config.ts': 'export default defineNuxtConfig({})' })).printed,
    /not edited|no effect/,
  );

  // A helper that is given plugins probably passes them on. The second file is as the second release edited it.
  const foreign = "import { defineConfig } from '@acme/vite-config'\nexport default defineConfig";
  for (const before of [
    `${foreign}({ plugins: [] })`,
    `import wuMcp from 'wu-mcp-bridge/vite'\n${foreign}({ vite: {}, plugins: [wuMcp()] })`,
  ]) {
    const app = await appWith(before);
    assert.match(app.read('vite.config.ts'), /plugins: \[wuMcp\(/);
    const found = await app.doctor();
    for (const text of [app.printed, found]) assert.match(text, /may have no effect, because `defineConfig` is not/);
    assert.doesNotMatch(found, /is set up/);
  }
});

test('where another server may make the HTML, init and doctor say so, and name `script`', async (t) => {
  const user = newUser(t);
  const config = { 'vite.config.js': 'export default { plugins: [] }' };
  for (const server of ['composer.json', 'Gemfile', 'manage.py']) {
    const app = await initWith(user, { ...config, [server]: '', 'vendor/docs/api/index.html': '' });
    assert.equal(app.read('vite.config.js'), config['vite.config.js']);
    for (const text of [app.printed, await app.doctor()]) {
      assert.match(text, new RegExp(`another server seems to make the HTML.*${server}[^]*script ORIGIN`));
      assert.doesNotMatch(text, /\(edited\)|is set up|FAIL +app/);
    }
  }
  const withPlugin = "import wuMcp from 'wu-mcp-bridge/vite'\nexport default { plugins: [wuMcp()] }";
  const editedEarlier = await initWith(user, { 'vite.config.js': withPlugin, 'composer.json': '' });
  // A plugin may render the pages, as TanStack Start's does.
  const unknown = await initWith(user, config);
  assert.match(unknown.read('vite.config.js'), /wuMcp\(/);
  for (const app of [editedEarlier, unknown])
    for (const text of [app.printed, await app.doctor()]) {
      assert.match(text, /may have no effect.*index\.html[^]*script ORIGIN/);
      assert.doesNotMatch(text, /is set up/);
    }

  for (const page of ['index.html', 'src/client/index.html']) {
    const app = await initWith(user, { ...config, 'composer.json': '', [page]: '' });
    assert.doesNotMatch(app.printed, /no effect|not edited/);
    assert.match(await app.doctor(), /ok +app .*is set up/);
  }
});
