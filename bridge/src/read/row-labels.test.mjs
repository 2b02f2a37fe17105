import assert from 'node:assert/strict';
import { test } from 'node:test';
import { labelsAmong } from './row-labels.ts';

test('a row is known by its name and its number, and not by what ticks', () => {
  assert.deepEqual(labelsAmong(['Assam', '€6.20', '3 minutes ago', '1200']), ['Assam']);
  assert.deepEqual(labelsAmong(['Orchard', 'March 2030', 'Invoice 1001']), ['Orchard', 'Invoice 1001']);
  assert.deepEqual(labelsAmong(['1001', 'Orchard', 'INV-17']), ['Orchard', '1001', 'INV-17']);
  assert.deepEqual(labelsAmong(['6.20']), ['6.20']);
});
