import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rank } from './precedence.ts';

/** Which of these rules, given in the order of the source, sets the colour. */
function winnerOf(...rules) {
  const contenders = rules.map(({ isImportant = false, ...standing }) => ({
    ...{ tree: 0, layer: [], specificity: 1, ...standing },
    declarations: [{ longhands: ['color'], values: ['red'], isImportant }],
  }));
  rank(contenders);
  return contenders.flatMap(({ declarations }, index) => (declarations[0].wins.length ? index : [])).join();
}

const IMPORTANT = { isImportant: true };
const CASES = {
  'the later of two equals': ['1', {}, {}],
  'the heavier selector': ['0', { specificity: 2 }, {}],
  'a rule in no layer': ['0', {}, { layer: [0], specificity: 9 }],
  "a layer's own rule, over those of the layers in it": ['0', { layer: [0] }, { layer: [0, 0] }],
  'the later layer': ['0', { layer: [1, 0] }, { layer: [0], specificity: 9 }],
  'the earlier layer, if important': ['1', { layer: [1], ...IMPORTANT }, { layer: [0], ...IMPORTANT }, IMPORTANT],
  'the outer tree, even over a style attribute': ['0', { tree: 1 }, { specificity: Infinity }],
  'the inner tree, if important': ['0', { tree: -1, ...IMPORTANT }, { specificity: Infinity, ...IMPORTANT }],
  'the nearer scope, and any scope over none': ['0', { distance: 1 }, { distance: 2 }, {}],
};
for (const [who, [expected, ...rules]] of Object.entries(CASES))
  test(`the winner is ${who}`, () => assert.equal(winnerOf(...rules), expected));
