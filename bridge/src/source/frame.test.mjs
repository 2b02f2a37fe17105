import assert from 'node:assert/strict';
import { test } from 'node:test';
import { frameOn } from './frame.ts';

test("each browser's frame gives its name, file and place, whatever the path holds", () => {
  for (const url of ['http://a:1/(shop)/@side/page.ts?t=1', 'webpack-internal:///(rsc)/./a.js', 'my (old) app/a.ts']) {
    for (const [raw, name] of [
      [`    at async Object.save [as go] (${url}:3:14)`, 'async Object.save [as go]'],
      [`    at ${url}:3:14`, undefined],
      [`save/<@${url}:3:14`, 'save/<'],
      [`module code@${url}:3:14`, undefined],
    ])
      assert.deepEqual(frameOn(raw), { name, url, line: 3, column: 14, raw });
  }
  assert.equal(frameOn('Error: at noon'), undefined);
});
