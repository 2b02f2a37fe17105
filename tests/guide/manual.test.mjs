// The manual's tables against the product, and its links against its pages.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { binaryPath, repoRoot } from '../support/paths.mjs';
import { startRelay } from '../support/relay.mjs';

const read = (path) => readFileSync(join(repoRoot, path), 'utf8');
const all = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const OF_MANY_TOOLS = ['page', 'settle', 'dialog', 'promptText'];

/** The arguments that the rows give each tool. What is in brackets or braces is about their values. */
function toolsIn(text) {
  const tools = {};
  for (const [, name, cell] of text.matchAll(/^\| `(wu_\w+)` \|(.*?)\|/gm))
    tools[name] = [...(tools[name] ?? []), ...all(cell.replace(/\(.*?\)|`\{.*?\}`/g, ''), /`(\w+)\??`/g)].sort();
  return tools;
}

for (const profile of ['classic', 'agent']) {
  test(`the manual lists each tool of the ${profile} profile, with its arguments`, async (t) => {
    const relay = await startRelay({ env: { WU_MCP_PROFILE: profile } });
    t.after(() => relay.close());
    const argumentsOf = ({ properties = {} }) => Object.keys(properties).filter((one) => !OF_MANY_TOOLS.includes(one));
    const { tools } = await relay.client.listTools();
    const page = read('docs/tools.md');
    assert.deepEqual(
      toolsIn(profile === 'agent' ? page : page.split('## Results')[0]),
      Object.fromEntries(tools.map(({ name, inputSchema }) => [name, argumentsOf(inputSchema).sort()])),
    );
  });
}

test('the manual lists the variables that --help does', () => {
  const help = execFileSync(binaryPath(), ['--help'], { encoding: 'utf8' });
  assert.deepEqual(
    new Set(all(read('docs/configuration.md'), /^\| `(WU_MCP_\w+)`/gm)),
    new Set(all(help, /(WU_MCP_\w+)/g)),
  );
});

test('each link leads to a file, and to a heading that it has', () => {
  const pages = readdirSync(join(repoRoot, 'docs')).filter((name) => name.endsWith('.md'));
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w\s-]/g, '')
      .replace(/\s/g, '-');
  for (const page of ['README.md', 'CONTRIBUTING.md', ...pages.map((name) => `docs/${name}`)]) {
    for (const link of all(read(page), /\]\((?!https?:)(.+?)\)/g)) {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(repoRoot, target)), `${page}: ${link}`);
      if (anchor)
        assert.ok(
          all(read(target), /^#+ (.*)/gm)
            .map(anchorOf)
            .includes(anchor),
          `${page}: ${link}`,
        );
    }
  }
});
