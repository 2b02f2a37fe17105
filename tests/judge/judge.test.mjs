// A short seeded part of the judge's work, and proof that each of its checks can fail.

import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { bridgeDist } from '../support/paths.mjs';
import { serveSite } from '../support/site.mjs';
import { serveGalleries } from './galleries/serve.mjs';
import { judge } from './judge.mjs';
import { describeFinding } from './report.mjs';
import { shrink } from './shrink.mjs';
import { CHECKS } from './walk.mjs';

const WALKED = ['mui/inputs', 'radix/overlays', 'ag-grid/grid', 'vuetify/data', 'shoelace/inputs', 'xterm/terminal'];

test('Chromium agrees with every answer on a short walk of six galleries', async (t) => {
  const galleries = await serveGalleries();
  t.after(() => galleries.close());
  const pages = WALKED.map((name) => ({ name, url: galleries.urlOf(...name.split('/')) }));
  const { findings, failures, counts } = await judge({ pages, acts: 8, lanes: 3, shrinks: true });
  assert.deepEqual(failures, []);
  // One that a second walk does not show came of a busy machine, on which the two tabs drift apart.
  assert.deepEqual(findings.filter(({ isRepeatable }) => isRepeatable !== false).map(describeFinding), []);
  for (const check of CHECKS) assert.ok(counts[check] > 0, check);
});

/** A bridge whose answers are rewritten on their way out. */
function lyingBridge(t) {
  const lie = `{
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      const frame = JSON.parse(text);
      const { result = {} } = frame;
      if (result.changes) result.changes = {};
      delete result.meanwhile;
      result.snapshot &&= result.snapshot.replace(/\\n.*"Unlisted".*/, '').replace('"Count"', '"Sum"');
      result.rules &&= [];
      send.call(this, JSON.stringify(frame));
    };
  }`;
  const folder = mkdtempSync(join(tmpdir(), 'wu-mcp-liar-'));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const file of readdirSync(bridgeDist()).filter((name) => name.endsWith('.js')))
    writeFileSync(
      join(folder, file),
      readFileSync(join(bridgeDist(), file), 'utf8') + (file === 'script.js' ? `\n${lie}` : ''),
    );
  return folder;
}

test('each check catches a bridge that lies, and the walk is cut down to one act', async (t) => {
  const site = await serveSite({
    '/': `<!doctype html><style>button { color: red }</style>
      <button onclick="out.textContent = event.isTrusted ? 'Real' : 'Made up'">Count</button>
      <p id="out">Nothing</p><span onclick="void 0">Unlisted</span>`,
  });
  t.after(() => site.close());
  const pages = [{ name: 'liar', url: `${site.url}/` }];
  const { findings, failures } = await judge({ pages, acts: 3, bridge: lyingBridge(t), shrinks: true });
  assert.deepEqual(failures, []);
  assert.deepEqual([...new Set(findings.map(({ check }) => check))].sort(), CHECKS.toSorted());
  assert.equal(findings.find(({ check }) => check === 'silence').steps.length, 1);
});

test('a walk is cut down to the steps that it needs', async () => {
  const needs = (steps) => [3, 11, 19].every((step) => steps.includes(step));
  assert.deepEqual((await shrink([...Array(20).keys()], needs)).steps, [3, 11, 19]);
  assert.equal((await shrink([1, 2], () => false)).isRepeatable, false);
});
