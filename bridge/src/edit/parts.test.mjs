import assert from 'node:assert/strict';
import { test } from 'node:test';
import { differences, PROPERTIES } from './parts.ts';

/** `[name, box, styles, ...children]`, inside a body. */
function treeOf(...children) {
  const styles = [];
  const part = ([name, box, given = {}, ...inner]) => ({
    name,
    words: 0,
    box,
    style: styles.push(PROPERTIES.map((property) => given[property] ?? '0px').join('\n')) - 1,
    parts: inner.map(part),
  });
  return { root: part(['html', [0, 0, 0, 0], {}, ['body', [0, 0, 0, 0], {}, ...children]]), styles };
}
const told = (before, after) => differences(before, after).map(({ part, says }) => `${part.name}: ${says}`);

test('what only goes along with its parent is left out', () => {
  const page = (width, color) =>
    treeOf(
      ['aside', [0, 0, width, 90], { color }, ['a', [0, 0, width, 20], { color }]],
      ['main', [width, 0, 900 - width, 90], {}, ['p', [width, 0, 50, 20], { margin: `0px ${width}px 0px 0px` }]],
    );
  assert.deepEqual(told(page(200, 'red'), page(240, 'blue')), [
    'aside: went from 200×90 to 240×90, color red → blue',
    'main: went from 700×90 to 660×90',
  ]);
});

test('a height is told from the inside out, and what it pushes comes last', () => {
  const page = (height) =>
    treeOf(['div', [0, 0, 90, height], {}, ['img', [0, 0, 90, height]]], ['footer', [0, height, 90, 10]]);
  assert.deepEqual(told(page(20), page(50)), [
    'img: went from 90×20 to 90×50',
    'div: went from 90×20 to 90×50',
    'footer: moved from 0,20 to 0,50',
  ]);
});

test('a new sibling or a new class does not put the others out of step', () => {
  const [one, two] = [
    ['p.one', [0, 0, 10, 10]],
    ['p.two', [0, 10, 20, 10]],
  ];
  assert.deepEqual(told(treeOf(one, two), treeOf(['p.new', [0, 0, 99, 0]], one, two)), []);
  assert.deepEqual(told(treeOf(one, two), treeOf(one, ['p.wide', [0, 10, 40, 10]])), [
    'p.wide: went from 20×10 to 40×10',
  ]);
});
