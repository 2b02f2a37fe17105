import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { newProject } from '../support/dev-server.mjs';
import { repoRoot } from '../support/paths.mjs';
import { lineWith } from './dev-app.mjs';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium();
const FILES = {
  'tsconfig.json': JSON.stringify({
    compilerOptions: { target: 'es2022', module: 'preserve', rootDir: '.', outDir: 'out', skipLibCheck: true },
    files: ['src/main.ts'],
  }),
  'src/main.ts': `import '@angular/compiler';
import { Component } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { Cart } from './cart';

@Component({ selector: 'app-root', imports: [Cart], template: '<app-cart tea="Assam" [size]="2"><em>Gift</em></app-cart>' })
export class App {}
void bootstrapApplication(App);`,
  'src/cart.ts': `import { Component, computed, inject, Injector, Input, input, signal } from '@angular/core';

@Component({ selector: 'app-cart', template: '<p>{{ tea() }}</p><ng-content />' })
export class Cart {
  tea = input('');
  @Input() size = 0;
  count = signal(3);
  costly = computed(() => ((window as any).computed = true));
  accessToken = 'LEAK';
  injector = inject(Injector);
}`,
};

test('Angular: the component, the line of its class, its inputs and its state', async (t) => {
  const { root } = newProject(t, FILES);
  await promisify(execFile)(join(repoRoot, 'tests/node_modules/.bin/ngc'), ['-p', root], { cwd: root });
  const bundled = await build({ entryPoints: [join(root, 'out/src/main.js')], bundle: true, write: false });
  chromium.routes['/angular.js'] = bundled.outputFiles[0].text;
  const { page, json } = await drive(t, chromium, '<app-root></app-root><script src="/angular.js"></script>');
  await json('wu_wait_for', { text: 'Assam', timeout: 60_000 });

  const { component, owners, note } = await json('wu_inspect', { selector: 'p' });
  const app = { name: 'App', source: lineWith(FILES, 'src/main.ts', 'class App') };
  assert.deepEqual(component, {
    name: 'Cart',
    source: lineWith(FILES, 'src/cart.ts', 'class Cart'),
    props: { tea: 'Assam', size: 2 },
    state: { count: 3, accessToken: '[REDACTED]', injector: '[NodeInjector]' },
  });
  assert.deepEqual(owners, [app]);
  assert.match(note, /line is that of the component's class/);
  assert.deepEqual((await json('wu_inspect', { selector: 'em' })).component, app);
  assert.equal(await page.evaluate(() => window.computed), undefined);
});
