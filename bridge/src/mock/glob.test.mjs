import assert from 'node:assert/strict';
import { test } from 'node:test';
import { faultOf, fits } from './glob.ts';

const URL = 'http://localhost:5173/api/orders/7?q=caf%C3%A9&tags[]=a';

test('a part fits anywhere, and a glob at the end, with or without the query', () => {
  const fitting = [
    '/API/orders',
    'q=café',
    'tags[]=a',
    '*',
    '**/api/**',
    '/api/*/7',
    '*/orders/*',
    '/{users,orders}/*',
  ];
  for (const pattern of [...fitting, 'http://localhost:*/api/**', '/orders/7?q=*'])
    assert.ok(fits(pattern, URL), pattern);
  for (const pattern of ['/api/users', '/api/*', '**/orders', '/{users,carts}/*'])
    assert.ok(!fits(pattern, URL), pattern);
});

test('many stars do not make it hang', () => {
  assert.equal(fits(`${'**a'.repeat(100)}b`, 'a'.repeat(5000)), false);
});

test('a pattern that would silently match nothing has a fault', () => {
  for (const pattern of [
    '^/api',
    '/api/.*',
    '/orders/\\d+',
    '/orders/{id}',
    '/{a,b',
    '/a}',
    '/{a,{b,c}}',
    '***',
    '/[a-',
  ])
    assert.ok(faultOf(pattern), pattern);
  for (const pattern of ['/api', '**/*.{png,jpg}', 'logo.*', 'tags[]=a']) assert.equal(faultOf(pattern), undefined);
});
