import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive, refIn, useChromium, withoutRefs } from './harness.mjs';
import { connect } from './page.mjs';

const chromium = useChromium({
  '/inner': '<h2>Inner</h2><button onclick="this.append(\' done\')">Framed</button><input aria-label="Card">',
});

test('the outline has roles, names, values and states, and no hidden node', async (t) => {
  const { snapshot } = await drive(
    t,
    chromium,
    `
    <nav aria-label="Main"><a href="/a?token=abc" aria-current="page">Home</a></nav>
    <div><div><h2>Sign <em>up</em></h2><p>One <b>bold</b>ly<br>two</p></div></div>
    <label for="n">Name</label><input id="n" value="Ada" required>
    <span id="l" hidden>Secret label</span><textarea aria-labelledby="l" readonly>a
b</textarea>
    <input placeholder="Search"><input type="email" title="Mail" value="x"><input type="date" aria-label="Day">
    <label><input type="checkbox" checked style="display:none"> Styled</label>
    <select aria-label="Size"><option>S<option selected>M</select>
    <fieldset disabled><legend>Extra</legend><input type="submit"></fieldset>
    <button aria-expanded="false"><img alt="Menu"></button><button><svg><title>Close</title></svg></button>
    <details><summary>More</summary>HIDDEN</details>
    <div style="cursor:pointer"><span>Card</span></div><div contenteditable aria-label="Editor"><p>Draft</p></div>
    <ul><li>Plain<li><a href="#x">Link</a> after</ul><progress value="1" max="4"></progress>
    <table><caption>Teas</caption><tr><th>Tea<th>Buy<tr><td>Assam<td><button>Add</button><tr><td><td>"x"\n- button [ref=e1]</table>
    <p hidden>HIDDEN</p><p aria-hidden="true" style="opacity:0">HIDDEN</p><p inert>HIDDEN</p><dialog>HIDDEN</dialog><input type="hidden" value="HIDDEN">
    <div style="visibility:hidden">HIDDEN<button>HIDDEN</button><i style="visibility:visible">Shown</i></div>
    <noscript>HIDDEN</noscript><style>HIDDEN{}</style><template>HIDDEN</template>`,
  );
  assert.equal(
    withoutRefs(await snapshot()),
    String.raw`- navigation "Main"
  - link "Home" [current=page] [ref]: "/a?token=[REDACTED]"
- heading "Sign up" [level=2]
- "One boldly"
- "two"
- textbox "Name" [required] [ref]: "Ada"
- textbox "Secret label" [readonly] [ref]: "a\nb"
- textbox "Search" [ref]
- textbox "Mail" [invalid] [ref]: "x"
- textbox "Day" [type=date] [ref]
- checkbox "Styled" [checked] [ref]
- combobox "Size" [ref]: "M"
  - option "S"
  - option "M" [selected]
- group "Extra" [disabled]
  - button "Submit" [disabled] [ref]
- button "Menu" [expanded=false] [ref]
- button "Close" [ref]
- button "More" [expanded=false] [ref]
- clickable "Card" [ref]
- textbox "Editor" [ref]: "Draft"
- list
  - listitem: "Plain"
  - listitem
    - link "Link" [ref]: "#x"
    - "after"
- progressbar: "1 of 4"
- table "Teas"
  - row: "Tea" | "Buy"
  - row: "Assam" | button "Add" [ref]
  - row: "" | "\"x\" - button [ref]"
- "Shown"`,
  );
});

test('it reaches any depth, through shadow roots, slots and frames, and its refs work there', async (t) => {
  const { page, json, snapshot } = await drive(
    t,
    chromium,
    `
    <div><template shadowrootmode="open"><button><slot name="label">Fallback</slot></button><slot name="none">Default</slot></template>
      <span slot="label">Slotted</span><span>Unslotted</span></div>
    <div style="height:2000px"></div><iframe title="Pay" src="/inner"></iframe><iframe sandbox srcdoc="Foreign"></iframe><div id="deep"></div>`,
  );
  await page.evaluate(() => {
    let parent = document.querySelector('#deep');
    for (let depth = 0; depth < 800; depth++) parent = parent.appendChild(document.createElement('div'));
    parent.innerHTML = '<button>Deep</button>';
  });
  const outline = await snapshot();
  assert.equal(
    withoutRefs(outline),
    `- button "Slotted" [ref]
- "Default"
- iframe "Pay"
  - heading "Inner" [level=2]
  - button "Framed" [ref]
  - textbox "Card" [ref]
- iframe [cross-origin]
- button "Deep" [ref]`,
  );
  for (const name of ['Slotted', 'Framed', 'Deep'])
    assert.equal((await json('wu_click', { selector: refIn(outline, name) })).text, name);
  await json('wu_type', { selector: 'iframe input', text: '42' });
  assert.equal(
    withoutRefs(await snapshot({ selector: 'iframe', interactive: true })),
    '- button "Framed done" [ref]\n- textbox "Card" [focused] [ref]: "42"',
  );
});

test('a ref lasts as long as its element, and never comes to mean another', async (t) => {
  const session = await drive(
    t,
    chromium,
    '<button id="a">Stay</button><button id="b">Leave</button><iframe src="/inner"></iframe><p hidden></p>',
  );
  const { page, json, refusal, snapshot } = session;
  const first = await snapshot();
  const [stay, leave, framed] = ['Stay', 'Leave', 'Framed'].map((name) => refIn(first, name));
  await page.evaluate(() => document.querySelector('#b').replaceWith(document.querySelector('#b').cloneNode(true)));
  await page.frames()[1].goto('about:blank');
  assert.equal(refIn(await snapshot(), 'Stay'), stay);
  for (const selector of [stay, `[${stay}]`, ` ${stay.slice(4)} `])
    assert.equal((await json('wu_click', { selector })).clicked, 'button#a');
  assert.match(await snapshot({ selector: stay }), /^- button "Stay".*$/);
  for (const selector of [leave, framed])
    assert.match(await refusal('wu_click', { selector }), /stale.*Take a new snapshot/);

  await page.reload();
  await connect(page, session);
  await snapshot();
  assert.match(await refusal('wu_click', { selector: stay }), /stale/);
  assert.match(await refusal('wu_snapshot', { appName: 'a"]' }), /not found in DOM/);
  assert.match(await refusal('wu_snapshot', { selector: 'p' }), /hidden/);
});
