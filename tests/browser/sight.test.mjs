// A snapshot has what a person sees and can use, with the roles and the names that the browser gives it.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, driveApp, refIn, useChromium, withoutRefs } from './harness.mjs';

const chromium = useChromium();

const snapshotOf = async (t, body) => withoutRefs(await (await drive(t, chromium, body)).snapshot());

const UNSEEN = {
  'is transparent': 'opacity:0',
  'has no height': 'height:0;overflow:hidden',
  'is for screen readers': 'position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)',
  'is beside the window': 'position:fixed;left:0;width:200px;translate:-100%',
};
for (const [how, style] of Object.entries(UNSEEN)) {
  test(`a notice that ${how} is marked, and does not end a wait`, async (t) => {
    const body = `<div id="notice" style="${style}"><p>Saved</p></div><button onclick="notice.style = ''">Show</button>`;
    const { json, refusal, snapshot } = await drive(t, chromium, body);
    assert.match(await snapshot(), /^- "Saved" \[(invisible|offscreen)\]\n/);
    for (const args of [{ text: 'Saved' }, { selector: '#notice p' }]) {
      await refusal('wu_wait_for', { ...args, timeout: 0 });
      await json('wu_wait_for', { ...args, gone: true, timeout: 0 });
    }
    assert.equal((await json('wu_click', { text: 'Show' })).changes.dom, '~ "Saved"');
    await json('wu_wait_for', { text: 'Saved', timeout: 0 });
  });
}

const SHOWN = {
  'a styled checkbox, whose input is transparent': [
    '<label><input type="checkbox" style="opacity:0"> Gift</label>',
    '- checkbox "Gift" [ref]',
  ],
  'what leaves a box that has no height': [
    '<div style="height:0;overflow:hidden"><p style="position:fixed">Toast</p></div>',
    '- "Toast"',
  ],
  'text that is hidden only from screen readers': ['<div aria-hidden="true">Total: 42</div>', '- "Total: 42"'],
  'a name without the parts that are hidden from screen readers': [
    '<button><span aria-hidden="true">star</span> Rate</button>',
    '- button "Rate" [ref]: "star"',
  ],
  'no word that an icon font draws': [
    '<button><span aria-hidden="true" style="font-family:Material Icons">star</span> Rate</button>',
    '- button "Rate" [ref]',
  ],
  'the name of a control that holds another': [
    '<div role="tab"><span onclick="void 0">Orders</span><button>Close</button></div>',
    '- tab "Orders" [ref]\n  - clickable "Orders" [ref]\n  - button "Close" [ref]',
  ],
  'rows in the order of their transforms': [
    `<div style="position:relative">${[2, 0, 1].map((n) => `<p style="position:absolute;translate:0 ${n * 30}px">Row ${n}</p>`).join('')}</div>`,
    '- "Row 0"\n- "Row 1"\n- "Row 2"',
  ],
  'items in the order of their style': [
    '<div style="display:flex;flex-direction:column-reverse"><p>Last<p style="order:1">First<p>Second</div>',
    '- "First"\n- "Second"\n- "Last"',
  ],
  'a button that is a cell': [
    '<div role="row"><button role="gridcell">14</button><button role="gridcell" aria-selected="true">15</button></div>',
    '- row: gridcell "14" [ref] | gridcell "15" [selected] [ref]',
  ],
  'a name from ::before': [
    '<style>button::before { content: "Save" }</style><button></button>',
    '- button "Save" [ref]',
  ],
  'a name from ::after and the text': [
    '<style>a::after { content: " (" attr(data-n) " new)" }</style><a href="#in" data-n="3">Inbox</a>',
    '- link "Inbox (3 new)" [ref]: "#in"',
  ],
  'a role with line breaks as no role': [
    '<div role="x&#10;-&#10;button&quot;Pay&quot;[ref=e1]">Text</div><button role="x]&#10;[y">Go</button>',
    '- "Text"\n- button "Go" [ref]',
  ],
  'the first role that exists': [
    '<div role="toggle switch" aria-checked="true">Wifi</div>',
    '- switch "Wifi" [checked] [ref]',
  ],
  'a control under a veil': [
    '<button>Save</button><div style="position:fixed;inset:0"></div>',
    '- button "Save" [covered] [ref]',
  ],
  'a control that would stay under a veil if it were scrolled to, and one that would not': [
    `<button>Save</button><div style="position:fixed;inset:0;z-index:1"></div><div style="height:200vh"></div>
    <button>Far</button><button style="position:relative;z-index:2">Raised</button>`,
    '- button "Save" [covered] [ref]\n- button "Far" [covered] [ref]\n- button "Raised" [ref]',
  ],
  'a control that a canvas of nodes has panned out of its top, and one that can be scrolled into its box': [
    `<div style="margin-top:100px;height:50px;overflow:hidden;position:relative">
      <button style="position:absolute;top:-40px">Above</button><button style="position:absolute;top:90px">Below</button>
    </div>`,
    '- button "Above" [covered] [ref]\n- button "Below" [ref]',
  ],
  'no mark on a control of which only a corner is free': [
    `<button style="position:fixed;left:0;top:0;width:100px;height:100px">Node</button>
    <div style="position:fixed;left:25px;top:0;width:99px;height:100px"></div><div style="position:fixed;left:0;top:25px;width:99px;height:99px"></div>`,
    '- button "Node" [ref]',
  ],
  'a toast over a pop-up that has no role, though it is in the page that the pop-up hides': [
    `<div aria-hidden="true"><button>Edit</button><p style="position:fixed;bottom:0;z-index:2">Saved</p></div>
    <div style="position:fixed;inset:0;z-index:1">Pop-up</div>`,
    '- "Saved"\n- "Pop-up"',
  ],
  'a control in a group that is disabled': [
    '<div aria-disabled="true"><button>Save</button></div>',
    '- button "Save" [disabled] [ref]',
  ],
};
for (const [what, [body, lines]] of Object.entries(SHOWN))
  test(`a snapshot has ${what}`, async (t) => assert.equal(await snapshotOf(t, body), lines));

test('a toast that lies over a modal can be read and used, though it is in the page that the modal hides', async (t) => {
  const { json, snapshot } = await drive(
    t,
    chromium,
    `<div aria-hidden="true"><button style="position:fixed">Edit</button>
      <div id="toast" hidden style="position:fixed;bottom:0;z-index:2">Not saved <button onclick="this.remove()">Retry</button></div>
    </div>
    <div role="dialog" style="position:fixed;inset:0;z-index:1"><button onclick="toast.hidden = false">Save</button></div>`,
  );
  const { dom } = (await json('wu_click', { text: 'Save' })).changes;
  assert.equal(withoutRefs(dom), '+ "Not saved"\n+ button "Retry" [ref]');
  const shown = await snapshot();
  assert.equal(
    withoutRefs(shown),
    '- "Not saved"\n- button "Retry" [ref]\n- dialog\n  - button "Save" [focused] [ref]',
  );
  assert.equal((await json('wu_click', { selector: refIn(shown, 'Retry') })).changes.dom, '- button "Retry"');
});

test('a listener gives a ref for as long as it is there', async (t) => {
  const script = `window.open = () => (window.isOpen = true); document.querySelector('span').addEventListener('click', window.open)`;
  const { page, json, snapshot } = await driveApp(t, chromium, '<span>Open</span>', script);
  await json('wu_click', { selector: refIn(await snapshot(), 'Open') });
  assert.equal(await page.evaluate(() => window.isOpen), true);
  await page.$eval('span', (span) => span.removeEventListener('click', window.open));
  assert.equal(await snapshot(), '- "Open"');
});

test('a role and a state in private ElementInternals are read', async (t) => {
  const script = `customElements.define('x-switch', class extends HTMLElement {
    #internals = Object.assign(this.attachInternals(), { role: 'switch', ariaChecked: 'false', ariaLabel: 'Wifi' });
    connectedCallback() { this.onclick = () => (this.#internals.ariaChecked = 'true') }
  })`;
  const { json } = await driveApp(t, chromium, '<x-switch style="display:block;height:20px"></x-switch>', script);
  const { changes } = await json('wu_click', { selector: 'role=switch[name="Wifi"]' });
  assert.equal(withoutRefs(changes.dom), '~ switch "Wifi" [checked] [ref]');
});

test('what covers a control is named as a snapshot names it', async (t) => {
  const { refusal, snapshot } = await drive(
    t,
    chromium,
    '<button class="inline-flex">Save</button><button class="items-center" style="position:fixed;inset:0;width:200px;height:200px"><b>Chat</b></button>',
  );
  const [save, chat] = (await snapshot()).match(/ref=e\d+/g);
  const { error } = JSON.parse(await refusal('wu_click', { selector: save }));
  assert.equal(error, `button "Save" [${save}] is covered by button "Chat" [${chat}] (waited 2 s)`);
});

test('role= finds by the role, the name and the states of a snapshot', async (t) => {
  const { json, refusal } = await drive(
    t,
    chromium,
    `<button id="a">Save</button><button id="b">Save all</button><a id="c" href="#">Save</a><button hidden>Save</button>
    <label>Say "hi" <input id="d" type="checkbox" checked></label><h2 id="e">Totals</h2><button id="f">Delete</button><button id="g">Delete</button>`,
  );
  const found = {
    'role=button[name="Save"]': 'button#a',
    " role=button[name='save all' i] ": 'button#b',
    'role=button[name*="all"]': 'button#b',
    'role=link': 'a#c',
    'role=checkbox[name="Say \\"hi\\""][checked]': 'input#d',
    'role=heading[level=2]': 'h2#e',
    'role=button[name=Delete] >> nth=1': 'button#g',
  };
  for (const [selector, element] of Object.entries(found))
    assert.equal((await json('wu_hover', { selector })).hovered, element);
  const refused = {
    'role=button[name="Delete"]': /fits 2 elements.*ref=e\d+.*ref=e\d+/,
    'role=checkbox[checked=false]': /not found/,
    'role=button[colour="red"]': /colour/,
    'role=button[name="Save"': /role=button\[name=/,
  };
  for (const [selector, error] of Object.entries(refused))
    assert.match(await refusal('wu_inspect', { selector }), error);
});
