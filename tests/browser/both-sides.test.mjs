// A tool is defined once in the relay and once in the page. These hold the two definitions together.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';
import { connect } from './page.mjs';
import { scriptedRelay } from './scripted-relay.mjs';

const chromium = useChromium();
const THE_RELAYS_OWN = /^wu_(conexion|pages|more|open|run)$/;

/** The relay with a page, and a second page that is asked with no relay's checks before it. */
async function bothSides(t) {
  const relay = await drive(t, chromium, '<p>a');
  const scripted = await scriptedRelay(t);
  await connect(await chromium.open(t, '<p>a'), scripted);
  const ask = async (tool, args) => (await scripted.sockets[0].ask(tool.slice(3), { ...args, $agent: true })).result;
  const tools = (await relay.client.listTools()).tools.filter(({ name }) => !THE_RELAYS_OWN.test(name));
  return { relay, ask, tools };
}

test('the page knows each tool that the relay lists, with the same arguments', async (t) => {
  const { ask, tools } = await bothSides(t);
  for (const { name, inputSchema } of tools) {
    const known = /too old for "newer".*It knows: (.*)$/.exec((await ask(name, { newer: 1 })).error)[1];
    assert.deepEqual(
      [...known.split(', ').filter(Boolean), 'page', ...(name === 'wu_console' ? ['source'] : [])].sort(),
      Object.keys(inputSchema.properties).sort(),
      name,
    );
    const [first] = inputSchema.required ?? [];
    if (first) assert.equal((await ask(name, {})).error, `"${first}" is required`, name);
  }
});

const SAMPLES = {
  wu_wait_for: [{ timeout: 0 }, { text: 'a', selector: 'p', gone: true, path: 'a', equals: 1, edit: 'a' }],
  wu_click: [{}, { text: 'a', selector: 'p' }],
  wu_drag: [{ selector: 'p' }, { to: 'p', dx: 0, dy: 1 }],
  wu_scroll: [{}, { selector: 'p', x: 0, y: 1 }],
  wu_goto: [{}, { url: '#a', history: 'forward' }],
};

test('relay and page agree on which arguments go together', async (t) => {
  const { relay, ask } = await bothSides(t);
  for (const [tool, [always, choices]] of Object.entries(SAMPLES)) {
    const entries = Object.entries(choices);
    for (let bits = 0; bits < 2 ** entries.length; bits++) {
      const args = { ...always, ...Object.fromEntries(entries.filter((_, index) => bits & (1 << index))) };
      const byRelay = /^Invalid arguments/.test((await relay.call(tool, args)).content[0].text);
      assert.equal(/^Give "/.test((await ask(tool, args)).error), byRelay, `${tool} ${JSON.stringify(args)}`);
    }
  }
});
