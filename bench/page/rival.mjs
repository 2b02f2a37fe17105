// The same jobs through us and through Playwright MCP, in turns. Each side gives the texts that a model would read.

import assert from 'node:assert/strict';
import { startPlaywright } from './playwright.mjs';
import { figure, median, printTable, setStage, spread, timed } from './stage.mjs';

const ROUNDS = 11;
const VALUES = {
  name: 'Test Customer',
  company: 'Example',
  email: 'customer@example.com',
  phone: '5550100',
  street: 'Main Street',
  number: '12',
  city: 'Springfield',
  region: 'North',
  postcode: '12345',
  country: 'Norway',
  reference: 'INV-2041',
  remark: 'Leave at the door',
};
const FIELDS = Object.keys(VALUES);
const valueOf = (name, round) => `${VALUES[name]}${round}`;
const REFUND = '#order-3 button';

const [stage, rival] = [await setStage(), await startPlaywright()];

async function ours(name, given) {
  const { content, isError } = await stage.relay.call(`wu_${name}`, given);
  assert.ok(!isError, content[0].text);
  return content.map((block) => block.text ?? '').join('');
}

const click = {
  ours: async () => [await ours('click', { selector: REFUND })],
  theirs: async () => [await rival.call('click', { target: REFUND }, true)],
  tells: (round) => `refund ${round + 1}`,
  inPage: () => document.querySelector('#order-3 .badge').textContent,
};
const snapshot = {
  ours: async () => [await ours('snapshot')],
  theirs: async () => [await rival.call('snapshot', {}, true)],
  tells: () => 'Customer 20',
};

/** Each step as ours and as theirs. */
const typing = (name) => [
  ['type', { selector: `#${name}`, text: VALUES[name] }],
  ['type', { target: `#${name}`, text: VALUES[name] }],
];
const clicking = (selector) => [
  ['click', { selector }],
  ['click', { target: selector }],
];
const SAVED = `Saved ${VALUES.name} ${VALUES.email} ${VALUES.city}`;
const FLOW = [
  ...['#order-3 input', REFUND, '#order-5 input', '#order-5 button', '#products button:first-child'].map(clicking),
  ...['name', 'email', 'city'].map(typing),
  clicking('#save'),
  [
    ['wait_for', { text: SAVED }],
    ['wait_for', { text: SAVED }],
  ],
];
const flow = {
  isFresh: true,
  ours: async () => [await ours('run', { steps: FLOW.map(([[name, args]]) => ({ tool: `wu_${name}`, args })) })],
  tells: () => SAVED,
  inPage: () => document.querySelector('[role=status]').textContent,
};

const JOBS = [
  { name: 'Click, and know what changed', ...click },
  {
    name: 'Fill 12 fields, submit, and know the outcome',
    async ours(round) {
      const fields = FIELDS.map((name) => ({ selector: `#${name}`, value: valueOf(name, round) }));
      return [await ours('fill', { fields, submit: true })];
    },
    async theirs(round) {
      const fields = FIELDS.map((name) => ({ name, type: 'textbox', target: `#${name}`, value: valueOf(name, round) }));
      return [await rival.call('fill_form', { fields }), await rival.call('click', { target: '#save' }, true)];
    },
    tells: (round) => `Saved ${FIELDS.map((name) => valueOf(name, round)).join(' ')}`,
    inPage: () => document.querySelector('[role=status]').textContent,
  },
  {
    name: 'A flow of ten steps, and what each changed',
    ...flow,
    async theirs() {
      const texts = [];
      for (const [, [name, args]] of FLOW) texts.push(await rival.call(name, args, true));
      return texts;
    },
  },
  { name: 'Snapshot of an ordinary page', ...snapshot },
  {
    name: 'Screenshot of the window',
    ours: async () => [await ours('screenshot')],
    theirs: async () => [await rival.call('take_screenshot', { type: 'png' })],
    tells: () => 'png',
  },
  { name: 'Click on a 2,000-row page', rows: 2000, ...click },
  { name: 'Snapshot of a 2,000-row page (ours: its first part)', rows: 2000, ...snapshot },
  {
    name: 'Find why a save fails',
    isFresh: true,
    async ours() {
      const texts = [await ours('snapshot'), await ours('click', { selector: '#save' })];
      return [...texts, await ours('network', { id: JSON.parse(texts[1]).changes.requests[0].id })];
    },
    async theirs() {
      const texts = [await rival.call('snapshot', {}, true), await rival.call('click', { target: '#save' })];
      texts.push(await rival.call('network_requests', { static: false }));
      const index = Number(/(\d+)\. .*refuse/.exec(texts[2])[1]);
      return [...texts, await rival.call('network_request', { index, part: 'response-body' })];
    },
    tells: () => 'name is required',
  },
  {
    name: 'Reach row 200 of a virtual list',
    isFresh: true,
    ours: async () => [
      await ours('snapshot'),
      await ours('scroll', { selector: '#products', y: 199 * 30 }),
      await ours('click', { text: 'Product 200' }),
    ],
    theirs: async () => [
      await rival.call('snapshot', {}, true),
      await rival.call('evaluate', {
        function: "() => void (document.querySelector('#products').scrollTop = 199 * 30)",
      }),
      await rival.call('click', { target: 'text="Product 200"' }),
    ],
    tells: () => 'Product 200',
    inPage: () => `Product ${window.product}`,
  },
  {
    name: 'Find the component behind an element (theirs: its name alone)',
    ours: async () => [await ours('inspect', { selector: '#save' })],
    async theirs() {
      const nameOf = (element) =>
        element[Object.keys(element).find((key) => key.startsWith('__reactFiber'))]._debugOwner.type.name;
      return [await rival.call('evaluate', { target: '#save', function: String(nameOf) })];
    },
    tells: () => 'Address',
  },
];

const SIDES = {
  ours: { open: stage.open, evaluate: (code) => stage.page.evaluate(code) },
  theirs: {
    async open(rows) {
      await rival.call('navigate', { url: `${stage.site.url}/plain?rows=${rows}` });
      await rival.call('wait_for', { text: 'Customer 1' });
    },
    evaluate: rival.evaluate,
  },
};

async function measure({ name, rows = 20, isFresh, tells, inPage, ...work }) {
  const taken = { ours: { times: [], sizes: [] }, theirs: { times: [], sizes: [] } };
  // The first round warms both up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const side of round % 2 ? ['ours', 'theirs'] : ['theirs', 'ours']) {
      if (!round || isFresh) await SIDES[side].open(rows);
      let texts;
      const time = await timed(async () => (texts = await work[side](round)));
      assert.ok(texts.at(-1).includes(tells(round)), `${name}, ${side}: ${texts.at(-1).slice(0, 2000)}`);
      if (inPage) assert.equal(await SIDES[side].evaluate(inPage), tells(round));
      taken[side].calls = texts.length;
      if (round) taken[side].times.push(time);
      if (round) taken[side].sizes.push(texts.join('').length);
    }
  }
  const both = (show) => [taken.ours, taken.theirs].map(show);
  const ratio = (key) => figure(median(taken.ours[key]) / median(taken.theirs[key]));
  const [calls, sizes] = [both(({ calls }) => calls).join('; '), both(({ sizes }) => figure(median(sizes))).join('; ')];
  return [name, calls, ...both(({ times }) => spread(times)), ratio('times'), sizes, ratio('sizes')];
}

try {
  const rows = [];
  for (const job of JOBS.filter(({ name }) => name.includes(process.argv[2] ?? ''))) rows.push(await measure(job));
  printTable(['Job', 'Calls: ours; theirs', 'Ours, ms', 'Theirs, ms', 'Ratio', 'Characters', 'Ratio'], rows);
} finally {
  await Promise.all([stage.close(), rival.close()]);
}
