// Proof that each of the judge's checks can fail.

import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { bridgeDist } from '../support/paths.mjs';
import { serveSite } from '../support/site.mjs';
import { inspectGalleries } from './inspect-galleries.mjs';
import { INSPECTION_CHECKS } from './inspection-walk.mjs';
import { judge } from './judge.mjs';
import { CHECKS } from './walk.mjs';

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
