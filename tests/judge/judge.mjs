// Runs the walks, several at once, since each spends most of its time waiting for what may come late.

import { openCourt } from './court.mjs';
import { inspectionWalk } from './inspection-walk.mjs';
import { shrink } from './shrink.mjs';
import { randomSteps } from './steps.mjs';
import { walk } from './walk.mjs';

/** Findings that differ only in their numbers are one. */
const keyOf = (page, { check, text }) => `${page.name} ${check} ${text.replace(/\d+/g, '0')}`;

/** `pages` are `{name, url}`, and with `inspections` also have the folder of their `project`. Gives the disagreements, the walks that broke off, and how often each check was made. */
export async function judge(settings) {
  const { pages, seed = 1, walks = 1, acts = 20, inspections, bridge, opened, onFinding, onAct } = settings;
  // An edit would reach the other lanes' pages too.
  const { lanes = 4, shrinks } = inspections ? { lanes: 1 } : settings;
  const queue = Array.from({ length: walks }, (_, index) => pages.map((page) => ({ page, seed: seed + index }))).flat();
  const court = await openCourt(pages, bridge, opened);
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
        const [{ page }, name] = [job, `${job.page.name} ${job.seed}`];
        const all = await (inspections
          ? inspectionWalk(court, page, name, inspections, count)
          : walk(court, page.url, randomSteps(name, acts), { count, seenStates, onAct }));
        for (const found of all) await note(found, job);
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
