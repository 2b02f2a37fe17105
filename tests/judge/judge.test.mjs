// A short seeded part of the judge's work, and proof that each of its checks can fail.

import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { bridgeDist } from '../support/paths.mjs';
import { serveSite } from '../support/site.mjs';
import { serveCopyOfGalleries, serveGalleries } from './galleries/serve.mjs';
import { INSPECTION_CHECKS } from './inspection-walk.mjs';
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

async function inspectGalleries(t, names, bridge) {
  const galleries = await serveCopyOfGalleries(names);
  t.after(() => galleries.close());
  const pages = names.map((name) => ({ name, url: galleries.urlOf(name), project: galleries.project }));
  const { findings, failures, counts } = await judge({ pages, inspections: 20, bridge });
  assert.deepEqual(failures, []);
  return { findings, counts };
}

test('Chromium and the files on disk agree with every inspection of two galleries, also after hot edits', async (t) => {
  const { findings, counts } = await inspectGalleries(t, ['radix', 'element-plus']);
  assert.deepEqual(findings.map(describeFinding), []);
  for (const check of [...INSPECTION_CHECKS, 'afterEdit']) assert.ok(counts[check] > 0, check);
});

/** A bridge whose answers are rewritten on their way out. */
function lyingBridge(t, rewrite) {
  const lie = `{
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      const frame = JSON.parse(text);
      (${rewrite})(frame.result ?? {});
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
  const bridge = lyingBridge(t, (result) => {
    if (result.changes) result.changes = {};
    delete result.meanwhile;
    result.snapshot &&= result.snapshot.replace(/\n.*"Unlisted".*/, '').replace('"Count"', '"Sum"');
    result.rules &&= [];
  });
  const { findings, failures } = await judge({ pages, acts: 3, bridge, shrinks: true });
  assert.deepEqual(failures, []);
  assert.deepEqual([...new Set(findings.map(({ check }) => check))].sort(), CHECKS.toSorted());
  assert.equal(findings.find(({ check }) => check === 'silence').steps.length, 1);
});

test('the judge finds nothing wrong in a page that wu_open opened, where input is real', async (t) => {
  const site = await serveSite({
    '/': `<!doctype html><button onclick="out.append(event.isTrusted ? 'Real ' : 'Made up ')">Count</button>
      <input aria-label="Name"><p id="out"></p>`,
  });
  t.after(() => site.close());
  const { findings, failures, counts } = await judge({
    pages: [{ name: 'plain', url: `${site.url}/` }],
    acts: 6,
    opened: true,
  });
  assert.deepEqual([findings, failures, counts.effect], [[], [], 6]);
});

test('each check of an inspection catches a bridge that lies', async (t) => {
  const bridge = lyingBridge(t, (result) => {
    for (const one of [result.component, ...(result.rules ?? [])].filter((one) => one?.source))
      one.source = one.source.replace(/:\d+$/, ':9999');
    for (const rule of result.rules ?? []) [rule.sets, rule.overridden] = [rule.overridden, rule.sets];
    if (result.meanwhile?.errors)
      result.meanwhile.errors = result.meanwhile.errors.map((one) => one.replace(/:\d+\)/, ':1)'));
    result.base64 &&= Object.assign(document.createElement('canvas'), { width: 900, height: 640 })
      .toDataURL()
      .split(',')[1];
  });
  const { findings } = await inspectGalleries(t, ['radix'], bridge);
  assert.deepEqual([...new Set(findings.map(({ check }) => check))].sort(), INSPECTION_CHECKS.toSorted());
});

test('a walk is cut down to the steps that it needs', async () => {
  const needs = (steps) => [3, 11, 19].every((step) => steps.includes(step));
  assert.deepEqual((await shrink([...Array(20).keys()], needs)).steps, [3, 11, 19]);
  assert.equal((await shrink([1, 2], () => false)).isRepeatable, false);
});
