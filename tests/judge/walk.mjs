// One walk: act with our tools, do the same for real in the twin, wait for what comes late, and judge.

import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './agent.mjs';
import { checkCascade } from './checks/cascade.mjs';
import { checkChanges } from './checks/changes.mjs';
import { checkListeners, checkMarks, checkRefusal } from './checks/refs.mjs';
import { checkRoles } from './checks/roles.mjs';
import { checkSight } from './checks/sight.mjs';
import { checkSilence, isSilent, takeLook } from './checks/silence.mjs';
import { withDevtools } from './devtools.mjs';
import { plain } from './snapshot.mjs';
import { Twin } from './twin.mjs';

export const CHECKS = ['changes', 'silence', 'refs', 'roles', 'sight', 'effect', 'cascade'];

/** What has not come by then is not the act's. Nothing can be awaited in its place, as mostly nothing comes. */
const LATE = 2000;

/**
 * `nextStep` is given the page's controls, until it gives nothing. The steps before `judgesFrom` are only played.
 * A state of the page that is in `seenStates` has been judged by another walk.
 */
export async function walk(court, url, nextStep, { count, seenStates = new Set(), judgesFrom = 0, onAct } = {}) {
  const twin = new Twin(court, url);
  const [{ relay, page, close }] = await Promise.all([court.openOurs(url), twin.open()]);
  const agent = new Agent(relay, page);
  const [findings, steps, linesEverTold] = [[], [], new Set()];

  function note(check, texts) {
    if (steps.length < judgesFrom) return;
    count?.(check);
    findings.push(...[...new Set(texts)].map((text) => ({ check, text, steps: [...steps] })));
  }

  async function judgeState(snapshot) {
    const state = `${url} ${plain(snapshot.text)}`;
    if (seenStates.has(state) || steps.length < judgesFrom) return;
    const verdicts = await withDevtools(page, async (devtools) => ({
      refs: [...checkMarks(snapshot), ...(await checkListeners(snapshot, page, devtools))],
      roles: await checkRoles(snapshot, page, devtools),
      sight: await checkSight(snapshot, page),
      cascade: await checkCascade(snapshot, agent, devtools),
    }));
    // A page that has moved on was not the same for the two readers.
    if (Object.values(verdicts).flat().length && (await agent.snapshot()).text !== snapshot.text) return;
    seenStates.add(state);
    for (const [check, texts] of Object.entries(verdicts)) note(check, texts);
  }

  try {
    let before = await agent.snapshot();
    twin.isInStep = !(await twin.differencesFrom(page)).length;
    for (;;) {
      await agent.locate(before);
      await judgeState(before);
      const step = nextStep(before.controls);
      const control = step?.target && before.controls.filter(({ line }) => line === step.target.line)[step.target.nth];
      if (!step || (step.target && !control)) return findings;
      for (const line of before.lines) linesEverTold.add(line);
      const [look, wasHovering] = [await takeLook(page, control), steps.at(-1)?.tool === 'wu_hover'];
      steps.push(step);

      const answer = await agent.call(step.tool, { ...step.args, selector: control?.ref });
      const late = sleep(LATE);
      const input = await page.evaluate(() => window.witness.takeInput());
      const isPlayable = step.tool === 'wu_press_key' || !!(step.tool === 'wu_type' ? input.receiver : input.points);
      // An act that loaded a document has left no record of its input, and one that was refused has made none.
      if (twin.isInStep && isPlayable) await twin.play(step, input);
      else twin.isInStep &&= !!answer.error && !answer.changes;
      await late;
      const after = await agent.snapshot();
      const meanwhile = agent.takeMeanwhile();

      onAct?.(step, { ...answer, later: meanwhile });
      count?.('acts');
      if (answer.error) count?.('refused');
      if (meanwhile.length) count?.('late');
      if (control) note('refs', checkRefusal(answer, control));
      if (answer.changes) note('changes', checkChanges(before, after, [answer.changes, ...meanwhile], linesEverTold));
      if (isSilent(answer, meanwhile))
        note('silence', checkSilence(look, await takeLook(page, control), wasHovering || step.tool === 'wu_hover'));
      if (twin.isInStep && isPlayable) note('effect', await twin.judge(page, LATE));
      before = after;
    }
  } finally {
    await Promise.all([close(), twin.close()]);
  }
}
