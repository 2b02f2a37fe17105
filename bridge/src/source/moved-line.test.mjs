import assert from 'node:assert/strict';
import { test } from 'node:test';
import { movedLine } from './moved-line.ts';

const moved = (before, after, line) => movedLine([...before].join('\n'), [...after].join('\n'), line);

test('a line is followed through an edit, and told from its twin by its neighbours', () => {
  assert.equal(moved('abc', 'xxabc', 2), 4);
  assert.equal(moved('aXbcXd', 'yaXbyycXd', 5), 8);
  assert.equal(movedLine('a\r\nb\r\nb', '\uFEFFa\nb\nb', 3), 3);
});

test('a line that is gone is not taken for its twin, nor a copy for the original', () => {
  assert.equal(moved('abc', 'ayc', 2), undefined);
  assert.equal(moved('aXbcXd', 'aXbcd', 5), undefined);
  assert.equal(moved('abc', 'abcabc', 2), undefined);
});
