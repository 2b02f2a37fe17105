// Clicks on real libraries' components, through us and through Playwright MCP. Each click is made on both sides.

import assert from 'node:assert/strict';
import { GALLERIES, serveGalleries } from '../../tests/judge/galleries/serve.mjs';
import { injectedBridge } from '../../tests/judge/injected-bridge.mjs';
import { OBSTACLES, parseSnapshot } from '../../tests/judge/snapshot.mjs';
import { installWitness } from '../../tests/judge/witness.mjs';
import { startRelay } from '../../tests/support/relay.mjs';
import { startPlaywright } from './playwright.mjs';
import { figure, median, printTable, spread, timed } from './stage.mjs';
import { openTab } from './tab.mjs';

/** Shared among a gallery's sections. */
const CLICKS = 12;
const CLICKED = /^(button|checkbox|switch|radio|tab|combobox|textbox|treeitem|gridcell|columnheader)$/;

const relay = await startRelay({ env: { WU_MCP_PROFILE: 'agent' } });
const [galleries, bridge] = [await serveGalleries(), await injectedBridge()];
const [page, rival] = [await openTab(), await startPlaywright()];
const NOTE_PRESS = `addEventListener('pointerdown', (event) => (window.pressed = witness.pathOf(event.composedPath()[0])), true)`;
const source = `(${installWitness})(); ${NOTE_PRESS}; ${bridge.scriptFor(relay)}`;
await page.devtools.send('Page.addScriptToEvaluateOnNewDocument', { source });

async function usableControls() {
  const { controls } = parseSnapshot((await relay.json('wu_snapshot')).snapshot);
  return controls.filter(({ role, marks }) => CLICKED.test(role) && !marks.some((mark) => OBSTACLES.includes(mark)));
}

/** The controls are spread evenly over the page. Escape, which is not timed, closes what a click has opened. */
async function clickThrough(url, count) {
  await page.goto(url);
  await page.evaluate('witness.untilAtRest()');
  await rival.call('navigate', { url });
  await rival.evaluate(`async () => { (${installWitness})(); await witness.untilAtRest(); return true }`);
  const times = [];
  for (let index = 0; index < count; index++) {
    const controls = await usableControls();
    const { ref: selector } = controls[Math.floor((index * controls.length) / count)];
    const ours = await timed(() => relay.json('wu_click', { selector }));
    // The rival clicks the element that our pointer met. A slot has no box of its own.
    const mark = `() => {
      const pressed = witness.atPath(${JSON.stringify(await page.evaluate('pressed'))});
      (pressed.localName === 'slot' ? pressed.getRootNode().host : pressed).setAttribute('data-click', ${index});
      return true;
    }`;
    assert.equal(await rival.evaluate(mark), true);
    times.push({ ours, theirs: await timed(() => rival.call('click', { target: `[data-click="${index}"]` }, true)) });
    await relay.json('wu_press_key', { key: 'Escape' });
    await rival.call('press_key', { key: 'Escape' });
  }
  return times;
}

try {
  const rows = [];
  for (const [name, { sections }] of Object.entries(GALLERIES).filter(([one]) => one.includes(process.argv[2] ?? ''))) {
    const times = [];
    for (const section of sections)
      times.push(...(await clickThrough(galleries.urlOf(name, section), CLICKS / sections.length)));
    const [ours, theirs] = ['ours', 'theirs'].map((side) => times.map((time) => time[side]));
    rows.push([name, spread(ours), spread(theirs), figure(median(ours) / median(theirs))]);
    console.error(rows.at(-1).join('; '));
  }
  printTable(['Gallery', 'Ours, ms', 'Theirs, ms', 'Ratio'], rows);
} finally {
  await Promise.all([page, rival, relay, galleries, bridge].map((part) => part.close()));
}
