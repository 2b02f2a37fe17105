import assert from 'node:assert/strict';
import { test } from 'node:test';
import react from '@vitejs/plugin-react';
import { PNG } from 'pngjs';
import { driveDevApp, lineWith } from '../browser/dev-app.mjs';
import { drive, useChromium } from '../browser/harness.mjs';
import { ALL_PERMISSIONS, table } from '../browser/page.mjs';
import { FAULTS, NO_FAULTS } from './planted.mjs';

const chromium = useChromium();
const VIEWPORT = '<meta name="viewport" content="width=device-width">';

test('each planted fault is found at its line, with its rule, and what only looks like one is not', async (t) => {
  const cases = [
    ...Object.entries(FAULTS).map(([name, [kind, markup, styles, rule]]) => ({ name, kind, markup, styles, rule })),
    ...Object.entries(NO_FAULTS).map(([name, [markup, styles]]) => ({ name, markup, styles })),
  ];
  const files = {
    'index.html': `<!doctype html>${VIEWPORT}<script type="module" src="/src/main.jsx"></script><div id="app"></div>`,
    'src/main.jsx': `import { createRoot } from 'react-dom/client';
      const { default: Case } = await import(\`./cases/\${location.search.slice(1) || 0}.jsx\`);
      createRoot(document.querySelector('#app')).render(<Case />);`,
    'public/square.png': PNG.sync.write(new PNG({ width: 64, height: 64 })),
  };
  for (const [index, { markup, styles }] of cases.entries()) {
    files[`src/cases/${index}.jsx`] =
      `import './${index}.css';\nexport default function Case() {\nreturn <>\n${markup}\n</>;\n}`;
    files[`src/cases/${index}.css`] = `/* The case's own. */\n${styles}`;
  }
  const { page, json } = await driveDevApp(t, chromium, files, {
    plugins: [react()],
    optimizeDeps: { include: ['react-dom/client'] },
  });
  await page.setViewportSize({ width: 390, height: 844 });
  await page.waitForSelector('#app *', { state: 'attached', timeout: 90_000 });
  for (const [index, { name, kind, rule }] of cases.entries()) {
    await t.test(name, async () => {
      await json('wu_goto', { url: `/?${index}` });
      await page.waitForFunction(
        () => document.querySelector('#app *') && [...document.images].every((one) => one.complete),
      );
      const { problems } = await json('wu_check', { only: 'layout' });
      const expected = kind ? [[kind, lineWith(files, `src/cases/${index}.jsx`, 'data-at')]] : [];
      assert.deepEqual(
        problems.map((one) => [one.kind, one.source]),
        expected,
        JSON.stringify(problems),
      );
      if (!rule) return;
      assert.ok(problems[0].rule?.includes(rule), problems[0].rule);
      assert.ok(problems[0].rule.endsWith(lineWith(files, `src/cases/${index}.css`, rule)), problems[0].rule);
    });
  }
});

test('accessibility faults have a ref and a line, the worst first, with repeats counted once', async (t) => {
  const files = {
    'src/main.jsx': `import { createRoot } from 'react-dom/client';
function App() {
  return <main><h1>Teas</h1>
    {[1, 2, 3, 4, 5, 6, 7].map((n) => <button key={n} onClick={() => (document.title = 'Pressed')} />)}
    <p style={{ color: '#ccc' }}>Faint</p>
  </main>;
}
createRoot(document.querySelector('#app')).render(<App />);`,
  };
  const { page, json } = await driveDevApp(t, chromium, files, { plugins: [react()] });
  await json('wu_wait_for', { text: 'Teas', timeout: 90_000 });
  const globals = () => page.evaluate(() => Object.getOwnPropertyNames(window).sort());
  const before = await globals();
  const { problems } = await json('wu_check');
  assert.deepEqual(await globals(), before);
  const [first] = problems;
  assert.deepEqual(
    [first.kind, first.count, first.source],
    ['button-name', 7, lineWith(files, 'src/main.jsx', '<button')],
  );
  const faint = problems.find(({ kind }) => kind === 'color-contrast');
  assert.match(faint.message, /"Faint".*contrast of 1\.6/);
  assert.deepEqual(
    [faint.source, faint.rule],
    [lineWith(files, 'src/main.jsx', 'Faint'), 'style attribute { color: rgb(204, 204, 204) }'],
  );
  assert.ok(problems.some(({ kind }) => kind === 'viewport'));
  assert.equal((await json('wu_click', { selector: `ref=${first.ref}` })).changes.title, 'Pressed');
  const scoped = await json('wu_check', { selector: 'p' });
  assert.deepEqual(
    scoped.problems.map(({ kind }) => kind),
    ['color-contrast'],
  );
  assert.deepEqual((await json('wu_network')).requests, []);
});

test('on 20,000 rows it answers, and says what it did not look at', async (t) => {
  const body = `${VIEWPORT}<button></button><div style="width:900px">Wide</div>${table(20_000)}`;
  const { json } = await drive(t, chromium, body, { env: { WU_MCP_TIMEOUT: '55000' } });
  const { problems, notChecked } = await json('wu_check');
  assert.match(problems[0].message, /scrolls sideways by 108 px.*"Wide"/);
  assert.equal(problems[1].kind, 'button-name');
  assert.match(notChecked.join('|'), /199\d\d rows of long lists.*color-contrast/);
});

test('it needs readDOM, and names no component without readComponents', async (t) => {
  const permissions = { ...ALL_PERMISSIONS, readComponents: false };
  const { page, json, refusal } = await drive(t, chromium, '<p hidden>Tea</p>', { permissions });
  assert.match((await json('wu_check', { only: 'layout' })).note, /Permission denied: readComponents/);
  assert.match(await refusal('wu_check', { selector: 'p' }), /is hidden/);
  await page.evaluate(() => wu.ai.permissions.configure({ readDOM: false }));
  assert.match(await refusal('wu_check'), /Permission denied: readDOM/);
});
