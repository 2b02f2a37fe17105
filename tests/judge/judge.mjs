// Runs the walks, several at once, since each spends most of its time waiting for what may come late.

import { openCourt } from './court.mjs';
import { shrink } from './shrink.mjs';
import { randomSteps } from './steps.mjs';
import { walk } from './walk.mjs';

/** Findings that differ only in their numbers are one. */
const keyOf = (page, { check, text }) => `${page.name} ${check} ${text.replace(/\d+/g, '0')}`;

/** `pages` are `{name, url}`. Gives the disagreements, the walks that broke off, and how often each check was made. */
export async function judge({ pages, seed = 1, walks = 1, acts = 20, lanes = 4, bridge, shrinks, onFinding, onAct }) {
  const queue = Array.from({ length: walks }, (_, index) => pages.map((page) => ({ page, seed: seed + index }))).flat();
  const court = await openCourt(pages, bridge);
  const [findings, failures, counts, seenStates] = [new Map(), [], {}, new Set()];
  const count = (name) => void (counts[name] = (counts[name] ?? 0) + 1);

  async function note(found, job) {
    const key = keyOf(job.page, found);
    if (findings.has(key)) return void findings.get(key).times++;
    const finding = { ...found, ...job, times: 1 };
    findings.set(key, finding);
    const showsIt = async (steps) => {
      const left = [...steps];
      const again = await walk(court, job.page.url, () => left.shift(), { judgesFrom: steps.length });
      return again.some((other) => keyOf(job.page, other) === key);
    };
    if (shrinks && found.steps.length) Object.assign(finding, await shrink(found.steps, showsIt));
    onFinding?.(finding);
  }

  async function work() {
    for (let job; (job = queue.shift());) {
      try {
        const steps = randomSteps(`${job.page.name} ${job.seed}`, acts);
        for (const found of await walk(court, job.page.url, steps, { count, seenStates, onAct }))
          await note(found, job);
      } catch (error) {
        failures.push({ ...job, error });
      }
    }
  }

  try {
    await Promise.all(Array.from({ length: Math.min(lanes, queue.length) }, work));
  } finally {
    await court.close();
  }
  return { findings: [...findings.values()], failures, counts };
}
