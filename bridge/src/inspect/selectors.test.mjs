import assert from 'node:assert/strict';
import { test } from 'node:test';
import { alternativesOf, resolveNesting } from './selectors.ts';

test('a selector weighs its ids, its classes and its types', () => {
  const weights = {
    '.見出し': 1000,
    'ul > li#a.b[c]:hover::before': 1_003_003,
    ':is(p, #a) :where(.b)': 1_000_000,
    'li:nth-child(2n of .a)': 2001,
    ':host(.a) b': 2001,
    '*': 0,
  };
  for (const [selector, weight] of Object.entries(weights))
    assert.equal(alternativesOf(selector)[0].specificity, weight, selector);
});

test('only an & that stands for the outer selector is replaced', () => {
  assert.equal(resolveNesting('& > [a="&"]', '.b'), '.b > [a="&"]');
  assert.equal(resolveNesting('&:hover, i &', 'a b'), 'a b:hover, i :is(a b)');
  assert.equal(resolveNesting(String.raw`.\[\&_svg\] svg`, '.b'), String.raw`.\[\&_svg\] svg`);
});

test("a selector that crosses a shadow root's edge is split there", () => {
  const parts = alternativesOf(':host([a]), slot::slotted(p), .tag::part(base):hover');
  assert.deepEqual(parts, [
    { kind: 'host', specificity: 2000, element: ':is([a])' },
    { kind: 'slotted', specificity: 3, slot: 'slot', element: 'p' },
    { kind: 'part', specificity: 2001, host: '.tag', names: ['base'], element: '*:hover' },
  ]);
});
