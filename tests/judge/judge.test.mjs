// A short seeded part of the judge's work.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serveSite } from '../support/site.mjs';
import { serveGalleries } from './galleries/serve.mjs';
import { inspectGalleries } from './inspect-galleries.mjs';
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

test('Chromium and the files on disk agree with every inspection of two galleries, also after hot edits', async (t) => {
  const { findings, counts } = await inspectGalleries(t, ['radix', 'element-plus']);
  assert.deepEqual(findings.map(describeFinding), []);
  for (const check of [...INSPECTION_CHECKS, 'afterEdit']) assert.ok(counts[check] > 0, check);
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

test('a walk is cut down to the steps that it needs', async () => {
  const needs = (steps) => [3, 11, 19].every((step) => steps.includes(step));
  assert.deepEqual((await shrink([...Array(20).keys()], needs)).steps, [3, 11, 19]);
  assert.equal((await shrink([1, 2], () => false)).isRepeatable, false);
});
