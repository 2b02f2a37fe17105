// A walk that judges what we say of the source. Each round is an act, some inspections, and then a hot edit.

import { Agent } from './agent.mjs';
import { checkRules } from './checks/cascade.mjs';
import { checkPicture } from './checks/picture.mjs';
import { checkComponent, checkRuleLines, checkThrow, parseSource } from './checks/source.mjs';
import { watchStyles } from './devtools.mjs';
import { Editor } from './edits.mjs';
import { picking, randomSteps } from './steps.mjs';

export const INSPECTION_CHECKS = ['cascade', 'rule line', 'component line', 'throw line', 'screenshot'];

/** In a round, before the edit and again after it. */
const [BEFORE, AFTER] = [7, 3];

/** The drawn elements that a selector can reach. Those in shadow roots are reached by their refs. */
function drawnElements() {
  return [...document.body.querySelectorAll('*')]
    .filter((element) => element.checkVisibility() && !element.parentElement.closest('svg'))
    .map((element) => window.witness.pathOf(element));
}

const selectorOf = (path) => `:root${path.replace(/\/(\d+)/g, (_, index) => ` > :nth-child(${Number(index) + 1})`)}`;
const sourcesIn = ({ component, owners = [] }) => [component, ...owners].map((one) => parseSource(one?.source));

export async function inspectionWalk(court, { url, project }, seed, length, count) {
  const { relay, page, close } = await court.openOurs(url);
  const [agent, pick, nextStep] = [new Agent(relay, page), picking(seed), randomSteps(seed, Infinity)];
  const editor = new Editor(project, page, pick);
  const [devtools, findings] = [await watchStyles(page), []];
  let done = 0;

  function note(check, texts) {
    count(check);
    findings.push(...texts.map((text) => ({ check, text, steps: [], when: `after ${done} inspections` })));
  }

  async function inspect({ path, selector = selectorOf(path) }) {
    const read = (at) =>
      window.witness
        .atPath(at)
        ?.cloneNode()
        .outerHTML.replace(/<\/[^<]*$/, '');
    const markup = await page.evaluate(read, path);
    const ask = () => agent.call('wu_inspect', { selector });
    const answer = markup && (await ask());
    if (!answer || answer.error) return undefined;
    const line = markup.slice(0, 120);
    const ofRules = await checkRules(answer, { line, path }, agent, devtools);
    // An element that has moved on was not the same for the two readers.
    if (ofRules.length && JSON.stringify((await ask()).rules) !== JSON.stringify(answer.rules)) return undefined;
    done++;
    count('inspections');
    note('cascade', ofRules);
    note('rule line', checkRuleLines(answer, project));
    const [own] = sourcesIn(answer);
    const isDirect = !/No component draws it directly/.test(answer.note);
    if (own) count(own.line ? 'withLine' : 'withoutLine');
    if (own && isDirect) note('component line', checkComponent(answer, /[\w-]+/.exec(markup)[0], project));
    return { path, selector, markup, answer };
  }

  async function editAndInspect(seen) {
    const filesOf = ({ answer }) => [...sourcesIn(answer), ...answer.rules.map(({ source }) => parseSource(source))];
    const own = (one) => filesOf(one).filter((file) => file && !/node_modules|^\/|^\.\./.test(file.path));
    const chosen = seen.filter((one) => own(one).length).slice(-AFTER);
    if (!chosen.length) return;
    const files = own(chosen[0]);
    const { path } = pick([files[0], files[0], pick(files)]);
    const { hasStayed, planted, moved } = await editor.edit(path);
    if (!hasStayed) return void (await relay.waitForPage());
    count('hotEdits');
    for (const before of chosen.slice(0, length - done)) {
      const after = await inspect(before);
      if (after) count('afterEdit');
      if (after?.markup !== before.markup) continue;
      // A line with the right tag may still be another element's.
      const [was, now] = [before, after].map(({ answer }) => sourcesIn(answer)[0]);
      const due = was?.path === path ? moved(was.line) : was?.line;
      if (due && now?.line && (now.line !== due || now.path !== was.path))
        note('component line', [
          `${before.markup} was at ${was.path}:${was.line}, has moved to ${due}, and is said to be at ${now.path}:${now.line}`,
        ]);
    }
    if (!planted) return;
    agent.takeMeanwhile();
    await page.evaluate(() => new Promise((resolve) => (setTimeout(window.fail), setTimeout(resolve))));
    await agent.snapshot();
    const errors = agent.takeMeanwhile().flatMap((told) => told.errors ?? []);
    note('throw line', checkThrow(errors.findLast((error) => error.includes('planted')) ?? '', project));
  }

  try {
    for (let round = 0; done < length && round < length; round++) {
      const snapshot = await agent.snapshot();
      await agent.locate(snapshot);
      const controls = snapshot.controls.filter(({ place }) => place);
      const targets = [
        (await page.evaluate(drawnElements)).map((path) => ({ path })),
        controls.map(({ ref, place }) => ({ path: place.path, selector: ref })),
      ].filter((some) => some.length);
      const seen = [];
      for (let left = Math.min(BEFORE, length - done); left > 0; left--) seen.push(await inspect(pick(pick(targets))));
      const ofPicture = await checkPicture(agent);
      if (ofPicture) note('screenshot', ofPicture);
      await editAndInspect(seen.filter(Boolean));
      const { tool, args, target } = nextStep(snapshot.controls);
      const control = target && snapshot.controls.filter(({ line }) => line === target.line)[target.nth];
      await agent.call(tool, { ...args, selector: control?.ref });
    }
    return findings;
  } finally {
    await close();
    editor.restore();
  }
}
