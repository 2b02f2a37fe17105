import assert from 'node:assert/strict';
import { test } from 'node:test';
import { linesOf, print } from '../read/lines.ts';
import { diffLines } from './line-diff.ts';

const entry = (role, name, children = [], element = {}) => ({ element, role, name, marks: [], children });

function diff(...outlines) {
  const [before, after] = outlines.map((items) => linesOf(items));
  const { origins, changed, moved, removed } = diffLines(before, after, new Map());
  const found = { came: after.filter((line) => !origins.has(line)), changed: [...changed], moved: [...moved], removed };
  const told = Object.entries(found).filter(([, lines]) => lines.length);
  return Object.fromEntries(told.map(([kind, lines]) => [kind, lines.map((line) => print(line))]));
}

test('an element that says something else has changed', () => {
  const element = {};
  assert.deepEqual(diff([entry('button', 'Save', [], element)], [entry('button', 'Saved', [], element)]), {
    changed: ['button "Saved"'],
  });
});

test('a line that is drawn anew and says the same is no change', () => {
  assert.deepEqual(diff([entry('button', 'Save')], [entry('button', 'Save')]), {});
});

test('of lines in another order, the fewest have moved', () => {
  const [a, b, c] = ['A', 'B', 'C'].map((name) => entry('link', name));
  assert.deepEqual(diff([a, b, c], [b, c, a]), { moved: ['link "A"'] });
});

test("a dialog's button is not the one of the same name that it replaces", () => {
  assert.deepEqual(diff([entry('button', 'Delete')], [entry('dialog', 'Sure?', [entry('button', 'Delete')])]), {
    came: ['dialog "Sure?"', 'button "Delete"'],
    removed: ['button "Delete"'],
  });
});
