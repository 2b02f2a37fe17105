import { describe, test } from 'node:test';
import { launchFirefox } from '../support/browsers.mjs';
import { compare, HTML_DRAG, JOBS, randomJob } from './differential.mjs';
import { relayFor, useChromium, usePuppeteer } from './harness.mjs';

const SEEDS = process.env.WU_MCP_SEED?.split(',').map(Number) ?? (process.env.WU_MCP_THOROUGH ? [1, 2, 3] : [1]);
const RANDOM = Object.fromEntries(SEEDS.map((seed) => [`random steps from seed ${seed}`, randomJob(seed, 15)]));

/** Playwright plays an HTML drag with no button held, which a mouse cannot. */
const withoutDragButtons = (events) =>
  events.map((event) => (/^drag/.test(event.type) ? { ...event, buttons: 0 } : event));

/** Firefox passes a script's click on a label to its control without the coordinates. */
const withoutLabelPoint = (events) =>
  events.map((event) => (event.type === 'click' && event.target === 'box' ? { ...event, point: '' } : event));

function testJobs(jobs, open, allow) {
  for (const [name, steps] of Object.entries(jobs)) {
    test(name, async (t) =>
      compare((content) => open(t, content), await relayFor(t, { env: { WU_MCP_PROFILE: 'agent' } }), steps, allow),
    );
  }
}

describe('our input is like real input in Chromium', () => {
  const chromium = useChromium();
  async function open(t, content) {
    const page = await chromium.open(t);
    await page.goto(chromium.publish(content));
    return page;
  }
  testJobs({ ...JOBS, 'HTML drag': HTML_DRAG, ...RANDOM }, open, withoutDragButtons);
});

describe('our input is like real input in Firefox', () => {
  testJobs({ ...JOBS, ...RANDOM }, usePuppeteer(launchFirefox, {}), withoutLabelPoint);
});
