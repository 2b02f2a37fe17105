import assert from 'node:assert/strict';
import { serveCopyOfGalleries } from './galleries/serve.mjs';
import { judge } from './judge.mjs';

export async function inspectGalleries(t, names, bridge) {
  const galleries = await serveCopyOfGalleries(names);
  t.after(() => galleries.close());
  const pages = names.map((name) => ({ name, url: galleries.urlOf(name), project: galleries.project }));
  const { findings, failures, counts } = await judge({ pages, inspections: 20, bridge });
  assert.deepEqual(failures, []);
  return { findings, counts };
}
