import assert from 'node:assert/strict';
import { test } from 'node:test';
import react from '@vitejs/plugin-react';
import { driveDevApp, lineWith } from './dev-app.mjs';
import { drive, useChromium, isWebKit } from './harness.mjs';

const NO_NAME = isWebKit
  ? "undefined is not an object (evaluating 'settings.theme.name')"
  : "Cannot read properties of undefined (reading 'name')";
const chromium = useChromium({
  '/none.js': 'function fail() { throw new Error("none") }',
  '/broken.js': 'function fail() { throw new Error("broken") }\n//# sourceMappingURL=data:application/json;base64,e30*',
  '/lost.js': 'function fail() { throw new Error("lost") }\n//# sourceMappingURL=lost.js.map',
});

const BROKEN = {
  'src/main.jsx': "import './boot.tsx';\ndocument.querySelector('#app').textContent = 'Started';",
  'src/boot.tsx': `interface Settings {
  theme?: { name: string };
}
export const Badge = () => <b>new</b>;
void fetch('/settings');
const nameOf = (settings: Settings) => settings.theme!.name;
nameOf({});`,
};

const LOADS = process.env.WU_MCP_THOROUGH ? 20 : 6;

test(`a blank page gives its start-up error with the true line, in ${LOADS} loads, also where the token is late`, async (t) => {
  const routes = { '/settings': (_request, response) => response.writeHead(503).end() };
  const { page, json, server } = await driveDevApp(t, chromium, BROKEN, { plugins: [react()], routes });
  const thrownAt = lineWith(BROKEN, 'src/boot.tsx', 'theme!');
  for (let load = 0; load < LOADS; load++) {
    server.tokenDelay = load % 4 ? 0 : 2000;
    await page.reload();
    const { snapshot, note, errors } = await json('wu_snapshot');
    assert.deepEqual([snapshot, errors], ['', [`TypeError: ${NO_NAME} (${thrownAt})`]]);
    assert.match(note, /blank/);
    assert.deepEqual(
      (await json('wu_network')).requests.map(({ url }) => url),
      ['/settings'],
    );
  }
  const [{ message }] = (await json('wu_console', { level: 'error' })).messages;
  assert.match(message, new RegExp(`\\n {4}at nameOf \\(${thrownAt}:\\d+\\)\\n {4}at src/boot.tsx:7:1$`));
});

test('an import that does not link is reported at its line', async (t) => {
  const files = {
    'src/main.js': "// The entry.\nimport { absent } from './a.js';\nabsent();",
    'src/a.js': 'export {};',
  };
  const { json } = await driveDevApp(t, chromium, files);
  assert.match((await json('wu_snapshot')).errors[0], /^SyntaxError: .*export named 'absent'.* \(src\/main.js:2\)$/);
});

test("a stack has the app's frames first, with the library's folded, and changes has the line", async (t) => {
  const files = {
    'src/main.jsx': `import { createRoot } from 'react-dom/client';
function Order({ order }) {
  return <button onClick={() => order.lines.length}>Total</button>;
}
createRoot(document.querySelector('#app')).render(<Order order={{}} />);`,
  };
  const { json } = await driveDevApp(t, chromium, files, { plugins: [react()] });
  await json('wu_wait_for', { text: 'Total', timeout: 30_000 });
  assert.match(
    (await json('wu_click', { text: 'Total' })).changes.errors.join(),
    /^TypeError: .*length'\) \(src\/main.jsx:3\)$/,
  );
  const [{ message }] = (await json('wu_console', { level: 'error' })).messages;
  assert.match(message, /^Uncaught TypeError.*\n {4}at onClick \(src\/main.jsx:3:\d+\)\n {4}… \d frames in libraries$/);
});

test('a map that is missing, broken or on another origin leaves the raw frame, and nothing is fetched from there', async (t) => {
  const foreign = chromium.site.url.replace('127.0.0.1', 'localhost');
  chromium.routes['/foreign.js'] =
    `function fail() { throw new Error("foreign") }\n//# sourceMappingURL=${foreign}/foreign.map`;
  const names = ['none', 'broken', 'lost', 'foreign'];
  const { page, json } = await drive(t, chromium);
  for (const name of names) {
    await page.addScriptTag({ url: `/${name}.js` });
    await page.addScriptTag({ content: 'fail()' });
  }
  const { messages } = await json('wu_console');
  names.forEach((name, index) =>
    assert.ok(
      messages[index].message.includes(
        isWebKit ? `\nfail@${chromium.site.url}/${name}.js:1:` : `at fail (${chromium.site.url}/${name}.js:1:25)`,
      ),
      messages[index].message,
    ),
  );
  assert.deepEqual(
    chromium.site.requests.filter((path) => path.endsWith('.map') && !path.startsWith('/bridge')),
    ['/lost.js.map'],
  );
  assert.deepEqual((await json('wu_network')).requests, []);
});
