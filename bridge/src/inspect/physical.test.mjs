import assert from 'node:assert/strict';
import { test } from 'node:test';
import { physicalName } from './physical.ts';

test('a logical longhand has its physical name in each direction of writing', () => {
  const flows = ['horizontal-tb ltr', 'horizontal-tb rtl', 'vertical-rl ltr'].map((flow) => flow.split(' '));
  for (const [logical, expected] of Object.entries({
    'margin-inline-start': 'margin-left margin-right margin-top',
    'inset-block-end': 'bottom bottom left',
    'max-inline-size': 'max-width max-width max-height',
    'overflow-block': 'overflow-y overflow-y overflow-x',
    'border-start-end-radius': 'border-top-right-radius border-top-left-radius border-bottom-right-radius',
    'grid-row-start': 'grid-row-start grid-row-start grid-row-start',
  })) {
    const names = flows.map(([writingMode, direction]) => physicalName(logical, { writingMode, direction }));
    assert.equal(names.join(' '), expected);
  }
});
