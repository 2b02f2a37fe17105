// The rule that wu_inspect says wins is the one that the browser uses.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, useChromium } from './harness.mjs';

const chromium = useChromium({ '/far.css': '#far { color: green }' });

/** The style sheet, the page round `#it`, and the selector of the rule that makes it green. */
const GREEN = {
  'a name that is not Latin': ['.見出し{color:green} p{color:red}', '<p id="it" class="見出し">', '.見出し'],
  'a layer in a layer': ['@layer a{.n{color:green} @layer b{p.n{color:red}}}', '<p id="it" class="n">', '.n'],
  'an escaped ampersand': [
    String.raw`.\[\&_p\]\:green { & p {color:green} } p{color:red}`,
    '<div class="[&_p]:green"><p id="it">',
    String.raw`.\[\&_p\]\:green p`,
  ],
  'a nested rule': [
    '.a, .b { .c { > p {color:green} } }',
    '<i class="b"><b class="c"><p id="it">',
    ':is(.a, .b) .c > p',
  ],
  'declarations after a nested rule': ['p { b {top:0} @media screen {color:green} }', '<p id="it">', 'p'],
  'a container query that holds, and one that does not': [
    'div{container-type:inline-size;width:90px} p{color:red} @container (width<99px){[id]{color:green}} @container (width>99px){#it{color:red}}',
    '<div><p id="it">',
    '[id]',
  ],
  'the nearest scope': [
    '@scope (.near){p{color:green}} @scope (.far){p:where(*){color:red}} @scope (.other){#it{color:red}}',
    '<div class="far"><div class="near"><p id="it">',
    'p',
  ],
  "a scope's limit": [
    '@scope (.card) to (.body){#it{color:red}} @scope (.card){:scope > * > p{color:green}}',
    '<div class="card"><div class="body"><p id="it">',
    ':scope > * > p',
  ],
  'a layer that reverts': ['@layer a{p{color:green}} #it{color:revert-layer}', '<p id="it">', 'p'],
};

for (const [name, [css, body, winner]] of Object.entries(GREEN)) {
  test(`the winner is right with ${name}`, async (t) => {
    const { json } = await drive(t, chromium, `<style>${css}</style>${body}Text`);
    const { rules, styles } = await json('wu_inspect', { selector: '#it', styles: ['color'] });
    assert.equal(styles.color, 'rgb(0, 128, 0)');
    assert.deepEqual(
      rules.filter(({ sets }) => /color: (green|red)/.test(sets)).map(({ selector, sets }) => [selector, sets]),
      [[winner, 'color: green']],
    );
  });
}

test('a logical property, and `all`, override what they stand for', async (t) => {
  const css =
    'p{margin-right:1px;margin-left:2px;width:3px} .a{margin-inline-start:4px;inline-size:5px} b{top:1px} #b{all:unset}';
  const { json } = await drive(t, chromium, `<style>${css}</style><p class="a" dir="rtl">a</p><b id="b">b</b>`);
  const weakest = async (selector) => (await json('wu_inspect', { selector })).rules.at(-1);
  const { sets, overridden } = await weakest('p');
  assert.deepEqual([sets, overridden], ['margin-left: 2px', 'margin-right: 1px; width: 3px']);
  assert.equal((await weakest('b')).overridden, 'top: 1px');
});

test('a claim that the computed value does not bear out is marked, and checking it leaves no trace', async (t) => {
  const foreign = chromium.site.url.replace('127.0.0.1', 'localhost');
  const { page, json } = await drive(
    t,
    chromium,
    `<link rel="stylesheet" href="${foreign}/far.css"><style>
      p { color: red; background: oklch(0.5 0.1 200); padding: 1em; outline: none; transition: all 9s } @keyframes fade { to { opacity: 0.5 } }
      #faded { opacity: 0.9; animation: fade 0s forwards }</style><p id="far">a</p><p id="faded">b</p>`,
  );
  await page.evaluate(() => {
    window.traces = [];
    new MutationObserver(() => window.traces.push('mutation')).observe(document, {
      subtree: true,
      attributes: true,
      childList: true,
    });
    addEventListener('transitionrun', ({ propertyName }) => window.traces.push(propertyName));
  });
  const far = await json('wu_inspect', { selector: '#far' });
  assert.deepEqual(
    far.rules.map(({ unconfirmed }) => unconfirmed),
    ['color: red'],
  );
  assert.match(far.rules[0].sets, /^background: oklch.*padding: 1em/);
  assert.match(far.note, /unconfirmed.*computed value/);
  assert.equal((await json('wu_inspect', { selector: '#faded' })).rules[0].unconfirmed, 'opacity: 0.9');
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.deepEqual(await page.evaluate(() => window.traces), []);
});

test('a colour that the browser writes in another space is still confirmed', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<style>body { color: color(srgb 0 0 0 / 0.87); --line: 1px solid color-mix(in srgb, transparent, #181d1f 15%) }
    a { text-decoration: none } p { border: var(--line) }</style><a href="#">a</a><p>b</p>`,
  );
  for (const selector of ['a', 'p'])
    assert.deepEqual(
      (await json('wu_inspect', { selector })).rules.flatMap(({ unconfirmed }) => unconfirmed ?? []),
      [],
    );
});

test('the ancestor that sets the width is named, with its rule, and one that does not is not', async (t) => {
  const { json } = await drive(
    t,
    chromium,
    `<style>.wide { max-width: 700px } .narrow { max-width: 200px } .fixed { width: 300px }</style>
    <main class="wide"><div class="narrow"><section style="padding: 4px"><p id="a">a</p><p id="own" style="width: 192px">b</p>
    <button>c</button></section></div><div class="fixed" style="display: flex"><div style="flex: 1"><p id="d" style="width: 50%">d</p></div></div></main>`,
  );
  const inspect = (selector) => json('wu_inspect', { selector });
  const { widthFrom, rules } = await inspect('#a');
  assert.equal(widthFrom, 'div.narrow (max-width: 200px)');
  assert.deepEqual([rules[0].on, rules[0].sets], ['div.narrow', 'max-width: 200px']);
  assert.equal((await inspect('#d')).widthFrom, 'div.fixed (width: 300px)');
  for (const selector of ['#own', 'button', '.narrow']) assert.equal((await inspect(selector)).widthFrom, undefined);
});
