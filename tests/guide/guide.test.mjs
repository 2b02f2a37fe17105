// Follows docs/guide.md word for word: runs its commands, makes its edits, and compares the answers that it shows.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { envOf, startServer, succeed } from '../setup/shell.mjs';
import { edit, newUser } from '../setup/user.mjs';
import { chromiumPath } from '../support/browsers.mjs';
import { repoRoot } from '../support/paths.mjs';
import { runPlaywrightTest } from '../support/playwright-test.mjs';
import { freePort } from '../support/ports.mjs';

const read = (path) => readFileSync(join(repoRoot, path), 'utf8');
const blocksOf = (text) => [...text.matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(([, kind, body]) => ({ kind, body }));

/** The guide leaves out keys and later items, and has … for any text. */
function isPartOf(shown, real) {
  if (typeof shown === 'string') {
    const parts = shown.split('…').map((part) => part.replace(/[^\w\s]/g, '\\$&'));
    return typeof real === 'string' && new RegExp(`^${parts.join('[^]*')}$`).test(real);
  }
  if (typeof shown !== 'object') return shown === real;
  return Object.entries(shown).every(([key, value]) => isPartOf(value, real?.[key]));
}

function applyDiff(root, diff) {
  const [file, ...lines] = diff.trimEnd().split('\n');
  const side = (sign) => lines.flatMap((line) => (line[0] === sign ? line.slice(1) : [])).join('\n');
  edit(join(root, file.replace('# ', '')), (text) => text.replace(side('-'), () => side('+')));
}

test('the guide works as it is written', async (t) => {
  const user = newUser(t);
  const root = join(user.home, 'tea-shop');
  const [setUp, ...blocks] = blocksOf(read('docs/guide.md'));
  const commands = setUp.body.replaceAll('path/to/clone', repoRoot).trimEnd().split('\n');
  const [init, dev] = commands.splice(-2);
  await succeed(user.home, ['sh', '-ec', commands.join('\n')]);
  await succeed(root, ['sh', '-c', init], envOf(user));
  const port = await freePort();
  await startServer(user, root, ['sh', '-c', `${dev} -- --port ${port}`], `http://localhost:${port}`, {
    WU_MCP_BROWSER_PATH: chromiumPath(),
  });

  let printed;
  for (const { kind, body } of blocks) {
    if (kind === 'diff') applyDiff(root, body);
    else if (kind === 'json')
      assert.ok(isPartOf(JSON.parse(body), JSON.parse(printed)), `${body}is not in\n${printed}`);
    else printed = (await succeed(root, ['sh', '-ec', body], envOf(user))).trimEnd().split('\n').at(-1);
  }
  const { passed, output } = await runPlaywrightTest(
    join(user.home, 'playwright'),
    readFileSync(join(root, 'order.spec.ts'), 'utf8'),
  );
  assert.ok(passed, output);
});

test("the README's exchange is taken from the guide", () => {
  const guide = read('docs/guide.md').replace(/\s+/g, ' ');
  const shown = blocksOf(read('README.md')).filter(({ kind }) => /json|diff/.test(kind));
  assert.ok(shown.length >= 2);
  for (const { body } of shown) assert.ok(guide.includes(body.replace(/\s+/g, ' ').trim()), body);
});
