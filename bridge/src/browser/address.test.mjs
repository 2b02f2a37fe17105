import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ownUrl } from './address.ts';

const BASE = 'http://localhost:5173/shop/';
const SITE = { urls: [BASE], origins: ['http://localhost:5173', 'http://127.0.0.1:5173'] };

test('a URL of the app is understood as people write it', () => {
  for (const [written, url] of Object.entries({
    ' /cart?a=1 ': 'http://localhost:5173/cart?a=1',
    cart: 'http://localhost:5173/shop/cart',
    'localhost:5173/a': 'http://localhost:5173/a',
    '127.0.0.1:5173': 'http://127.0.0.1:5173/',
    'HTTP://LOCALHOST:5173': 'http://localhost:5173/',
  }))
    assert.equal(ownUrl(written, BASE, SITE).href, url);
});

test('no other URL is', () => {
  for (const written of [
    'http://localhost:5174/',
    'https://localhost:5173/',
    '//elsewhere.example/',
    '/\\elsewhere.example',
    'localhost:5173@elsewhere.example',
    'http://user:secret@localhost:5173/',
    'blob:http://localhost:5173/1',
    'file:///etc/hosts',
    'javascript:1',
    'chrome://settings',
    'http://',
  ])
    assert.throws(
      () => ownUrl(written, BASE, SITE),
      /only the dev server's own origin, http:\/\/localhost:5173\./,
      written,
    );
});
