// A line that we name is the one in the file as it is now, or is marked.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createRsbuild } from '@rsbuild/core';
import { pluginReact } from '@rsbuild/plugin-react';
import react from '@vitejs/plugin-react';
import { injectedBridge } from '../judge/injected-bridge.mjs';
import { newProject, startDevServer } from '../support/dev-server.mjs';
import { freePort } from '../support/ports.mjs';
import { driveDevApp, lineWith } from './dev-app.mjs';
import { drive, relayFor, useChromium } from './harness.mjs';

const chromium = useChromium({ '/plain.js': '\nfunction fail() { throw new Error("plain") }' });
const TEN_LINES = '// A remark.\n'.repeat(10);
const REACT_18 = { resolve: { alias: { react: 'react18', 'react-dom': 'react-dom18' } } };
const MAIN = `import { createRoot } from 'react-dom/client';
import App from './App.jsx';
createRoot(document.querySelector('#app,#root')).render(<App />);`;

/** Adds what reads the files as they have been edited. */
function withEditing(session, files, save) {
  const now = { ...files };
  return {
    ...session,
    line: (path, text) => lineWith(now, path, text),
    inspect: (selector) => session.json('wu_inspect', { selector }),
    edit: (path, change) => save(path, (now[path] = change(now[path]))),
    untilShown: (text) => session.json('wu_wait_for', { text, timeout: 90_000 }),
  };
}

async function openApp(t, files, config = { plugins: [react()] }) {
  const session = await driveDevApp(t, chromium, files, config);
  return withEditing(session, files, session.server.save);
}

const SHOP = {
  'src/main.jsx': MAIN,
  'src/App.jsx': `import Button from '@mui/material/Button';
import Tooltip from '@mui/material/Tooltip';
const renderNote = (text) => <small>{text}</small>;
function Price({ amount, unit }) {
  if (!amount) return <i>{unit}</i>;
  return <b className="price">{amount}</b>;
}
export default function App() {
  const [first, second] = ['Assam', 'Version 1'];
  return (
    <main>
      <p>{first}</p>
      <p>{second}</p>
      <Price amount={3} />
      <Price unit="free" />
      {renderNote(first)}
      <Tooltip title="Add">
        <Button onClick={() => first.missing()}>Add</Button>
      </Tooltip>
    </main>
  );
}`,
};

for (const [version, config] of [
  [19, {}],
  [18, REACT_18],
]) {
  test(`React ${version}: each line is right after each hot update, also one that was edited`, async (t) => {
    const { page, inspect, edit, line, untilShown } = await openApp(t, SHOP, { plugins: [react()], ...config });
    await untilShown('Version 1');
    await page.evaluate(() => (window.isFirstLoad = true));
    const written = { p: '{first}</p', 'p + p': '{second}</p', b: '<b ', i: '<i>', small: '<small', button: '<Button' };
    for (const [round, change] of [
      (text) => text.replace('const renderNote', `${TEN_LINES}$&`),
      (text) => text.replace('"price"', '"cost"').replace('      <p>{first}', '      <hr />\n$&'),
    ].entries()) {
      edit('src/App.jsx', (text) => change(text).replace(/Version \d/, `Version ${round + 2}`));
      await untilShown(`Version ${round + 2}`);
      for (const [selector, text] of Object.entries(written))
        assert.equal((await inspect(selector)).component.source, line('src/App.jsx', text), selector);
      assert.deepEqual((await inspect('i')).owners, [{ name: 'App', source: line('src/App.jsx', 'unit="free"') }]);
    }
    // An edit that the page has not taken, because its dev server has gone quiet.
    await page.route(/App\.jsx\?t=/, (route) =>
      route.request().resourceType() === 'script' ? route.abort() : route.continue(),
    );
    const hasFailed = page.waitForEvent('requestfailed');
    edit('src/App.jsx', (text) => TEN_LINES + text);
    await hasFailed;
    for (const [selector, text] of Object.entries(written))
      assert.equal((await inspect(selector)).component.source, line('src/App.jsx', text), selector);
    assert.ok(await page.evaluate(() => window.isFirstLoad));
  });
}

test('where a hot update leaves two lines that fit alike, the file is named with no line', async (t) => {
  const app = `export default function App({ text = 'Version 1' }) {
  if (text.length > 99) return <p>{text}</p>;
  return <p>{text}</p>;
}`;
  const { inspect, edit, untilShown } = await openApp(t, { 'src/main.jsx': MAIN, 'src/App.jsx': app });
  await untilShown('Version 1');
  assert.equal((await inspect('p')).component.source, 'src/App.jsx:3');
  edit('src/App.jsx', (text) => text.replace('Version 1', 'Version 2').replace('\n', '\n  void text;\n  void text;\n'));
  await untilShown('Version 2');
  const { component, note } = await inspect('p');
  assert.equal(component.source, 'src/App.jsx');
  assert.match(note, /line is unknown.*[Rr]eload/);
});

test('the last of 2,000 rows has its own component and line, and a wrapped component has its name', async (t) => {
  const files = {
    'src/main.jsx': MAIN,
    'src/App.jsx': `import { forwardRef, memo } from 'react';
import Footer from './Footer.jsx';
const Field = forwardRef((props, ref) => <input ref={ref} />);
Field.displayName = 'TextField';
const Hint = memo(() => <em>Hint</em>);
const Row = ({ id }) => (
  <tr>
    <td>{id}</td>
    <td>{id * 2}</td>
    <td><b>a</b><b>b</b></td>
    <td><button id={'row' + id}>Open</button></td>
  </tr>
);
export default function App() {
  const ids = Array.from({ length: 2000 }, (_, id) => id);
  return <><Field /><Hint /><table><tbody>{ids.map((id) => <Row key={id} id={id} />)}</tbody></table><Footer /></>;
}`,
    'src/Footer.jsx': 'export default function Footer() {\n  return <footer>The end</footer>;\n}',
  };
  const { inspect, line, untilShown } = await openApp(t, files);
  await untilShown('The end');
  const drawerOf = async (selector) => Object.values((await inspect(selector)).component).slice(0, 2);
  assert.deepEqual(await drawerOf('#row1999'), ['Row', line('src/App.jsx', '<button')]);
  assert.deepEqual(await drawerOf('tr:last-child td + td'), ['Row', line('src/App.jsx', 'id * 2')]);
  assert.deepEqual(await drawerOf('footer'), ['Footer', 'src/Footer.jsx:2']);
  assert.deepEqual(await drawerOf('input'), ['TextField', 'src/App.jsx:3']);
  assert.deepEqual(await drawerOf('em'), ['Hint', 'src/App.jsx:5']);
});

const THROWER = `interface Order {
  lines?: string[];
}

export function total(order: Order) {
  throw new Error('No lines in ' + String(order.lines));
}
document.body.innerHTML = '<button>Total</button>';
document.querySelector('button')!.onclick = () => total({});
`;

async function placeOfThrow({ json }) {
  await json('wu_wait_for', { text: 'Total', timeout: 60_000 });
  const [error] = (await json('wu_click', { text: 'Total' })).changes.errors;
  return /^.*? \((.*)\)$/.exec(error)?.[1];
}

test('a path keeps its parentheses, brackets, spaces and signs', async (t) => {
  const path = 'src/routes/(shop)/[id]/@side/my (old) 茶/page.ts';
  const session = await openApp(t, { 'src/main.js': `import '/${path}';`, [path]: THROWER });
  assert.equal(await placeOfThrow(session), `${path}:6`);
});

test("a path is the project's, under a base path and a root of its own, in a page without Vite's tag", async (t) => {
  const files = { 'web/src/page.ts': THROWER };
  const html =
    '<!doctype html><script src="/app/@wu-mcp/connect"></script><script type="module" src="/app/src/page.ts"></script>';
  const routes = { '/': (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html) };
  const session = await openApp(t, files, { base: '/app/', folder: 'web', routes });
  assert.equal(await placeOfThrow(session), 'web/src/page.ts:6');
});

test("a script from Vite's port is mapped in a page that another server makes", async (t) => {
  const { url } = await startDevServer(t, { 'assets/main.ts': THROWER });
  const session = await drive(t, chromium, `<script type="module" src="${url}/assets/main.ts"></script>`);
  assert.equal(await placeOfThrow(session), 'assets/main.ts:6');
});

test('a line that is not mapped says so, unless the file on disk is the very script', async (t) => {
  const body = '<script src="/plain.js"></script><button onclick="fail()">Total</button>';
  const session = await drive(t, chromium, body);
  assert.equal(await placeOfThrow(session), 'plain.js:2, not mapped');
  assert.match((await session.json('wu_console')).messages[0].message, /plain\.js:2:\d+\)? \[not mapped\]/);

  const served = await openApp(t, {
    'index.html': `<!doctype html><head></head>${body}`,
    'public/plain.js': chromium.routes['/plain.js'],
  });
  assert.equal(await placeOfThrow(served), 'public/plain.js:2');
});

test('an error from before an edit has the line where its code is now, or is marked once that is gone', async (t) => {
  const { json, edit, line, untilShown } = await openApp(t, SHOP);
  await untilShown('Version 1');
  await json('wu_click', { text: 'Add', settle: 200 });
  const topFrame = async () => (await json('wu_console', { level: 'error' })).messages[0].message.split('\n')[1];
  edit('src/App.jsx', (text) => TEN_LINES + text.replace('Version 1', 'Version 2'));
  await untilShown('Version 2');
  assert.match(await topFrame(), new RegExp(`${line('src/App.jsx', 'missing')}:\\d+\\)$`));
  edit('src/App.jsx', (text) => text.replace('first.missing()', 'null').replace('Version 2', 'Version 3'));
  await untilShown('Version 3');
  assert.match(await topFrame(), /src\/App.jsx:18:\d+\) \[before an edit\]$/);
});

test('an error that nobody saw before an edit is not mapped through the new code', async (t) => {
  const { page, json, edit, untilShown } = await openApp(t, SHOP);
  await untilShown('Version 1');
  await page.click('button');
  edit('src/App.jsx', (text) => TEN_LINES + text.replace('Version 1', 'Version 2'));
  assert.match((await untilShown('Version 2')).meanwhile.errors[0], /\(src\/App.jsx:(\d+, not mapped|28)\)$/);
  assert.match((await json('wu_console', { level: 'error' })).messages[0].message, /\[not mapped\]|App.jsx:28:/);
});

for (const kind of ['eval-source-map', 'cheap-module-source-map']) {
  test(`Rsbuild with ${kind}: a throw and an element have their lines, also after a hot update`, async (t) => {
    const app = `// The shop.\nexport default function App() {
  const total = () => {
    throw new Error('No lines');
  };
  return <button onClick={total}>Total 1</button>;\n}\n`;
    const files = { 'src/index.jsx': MAIN, 'src/App.jsx': app };
    const [project, port, bridge] = [newProject(t, files), await freePort(), await injectedBridge()];
    const rsbuild = await createRsbuild({
      cwd: project.root,
      config: {
        mode: 'development',
        logLevel: 'silent',
        plugins: [pluginReact()],
        source: { entry: { index: join(project.root, 'src/index.jsx') } },
        server: { host: '127.0.0.1', port },
        output: { sourceMap: { js: kind } },
      },
    });
    const { server } = await rsbuild.startDevServer();
    t.after(() => (bridge.close(), server.close()));
    const relay = await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } });
    const page = await chromium.open(t);
    await page.addInitScript(bridge.scriptFor(relay));
    await page.goto(`http://127.0.0.1:${port}/`);
    await relay.waitForPage();
    const { inspect, edit, line, untilShown } = withEditing(relay, files, project.save);
    for (const round of [1, 2]) {
      await untilShown(`Total ${round}`);
      assert.ok((await placeOfThrow(relay)).endsWith(line('src/App.jsx', 'throw')));
      assert.ok((await inspect('button')).component.source.endsWith(line('src/App.jsx', '<button')));
      edit('src/App.jsx', (text) => TEN_LINES + text.replace(`Total ${round}`, `Total ${round + 1}`));
    }
  });
}

test('an error keeps its cause, and an AggregateError its parts, each with its line', async (t) => {
  const files = {
    'src/main.js': `const timeout = new RangeError('Timed out');
const refused = new TypeError('Refused', { cause: 'port closed' });
const both = new AggregateError([timeout, refused], 'No server');
timeout.cause = both;
document.body.innerHTML = '<button>Save</button>';
document.querySelector('button').onclick = () => {
  console.log({ both });
  throw new Error('Saving failed', { cause: both });
};`,
  };
  const { json, untilShown } = await openApp(t, files, {});
  await untilShown('Save');
  assert.deepEqual((await json('wu_click', { text: 'Save' })).changes.errors, [
    'Error: Saving failed (src/main.js:8). Caused by: AggregateError: No server (src/main.js:3). ' +
      'Part 1 of 2: RangeError: Timed out (src/main.js:1). Part 2 of 2: TypeError: Refused (src/main.js:2). ' +
      'Caused by: port closed',
  ]);
  const [logged, thrown] = (await json('wu_console', { limit: 2 })).messages.map(({ message }) => message);
  assert.match(logged, /"errors":\[.*Timed out.*Refused/);
  assert.match(thrown, /\nPart 2 of 2: TypeError: Refused\n {4}at src\/main.js:2:\d+\nCaused by: port closed$/);
});

test('a crashed page has its errors in the snapshot, whatever it says, and a working page has none', async (t) => {
  const app = `import { Component, useState } from 'react';
class Guard extends Component {
  state = { hasFailed: false };
  static getDerivedStateFromError = () => ({ hasFailed: true });
  render() { return this.state.hasFailed ? <p>Hoppla</p> : this.props.children; }
}
function Order() {
  const [order, setOrder] = useState({ lines: [] });
  return <button onClick={() => setOrder({})}>Total {order.lines.length}</button>;
}
console.error('A harmless complaint');
const links = Array.from({ length: 20 }, (_, n) => <a key={n} href={'#' + n}>Page {n}</a>);
export default () => <><nav>{links}</nav><Guard><Order /></Guard></>;`;
  const { json, untilShown } = await openApp(t, { 'src/main.jsx': MAIN, 'src/App.jsx': app });
  await untilShown('Total');
  assert.equal((await json('wu_snapshot')).errors, undefined);
  await json('wu_click', { text: 'Total' });
  const { errors, note } = await json('wu_snapshot');
  assert.match(errors[0], /TypeError.*\(src\/App.jsx:9\)$/);
  assert.match(note, /may have crashed/);

  const plain = await drive(t, chromium, '<h1>Something went wrong</h1><button>Try again</button>');
  await plain.page.evaluate(() => reportError(new RangeError('No route')));
  assert.match((await plain.json('wu_snapshot')).errors[0], /^RangeError: No route/);
});
