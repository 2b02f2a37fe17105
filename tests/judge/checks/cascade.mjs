// What wu_inspect says is set or overridden is so by Chromium's matched rules.

import { createHash } from 'node:crypto';

/** A rule that wins one of these must be listed. */
const LOOKED_FOR = ['color', 'background-color', 'display', 'width', 'position'];

const tidy = (selector) => selector.replace(/[\s"'*]/g, '').slice(0, 150);
const namesIn = (declarations = '') =>
  declarations.includes('…') ? [] : [...declarations.matchAll(/(?:^|; )([\w-]+):/g)].map(([, name]) => name);

const SIDES = { 'inline-start': 'left', 'inline-end': 'right', 'block-start': 'top', 'block-end': 'bottom' };
const CORNERS = {
  'start-start': 'top-left',
  'start-end': 'top-right',
  'end-start': 'bottom-left',
  'end-end': 'bottom-right',
};
const PHYSICAL = { ...SIDES, ...CORNERS, 'inline-size': 'width', 'block-size': 'height' };
/** Where text runs from the left, in lines from the top. */
const physical = (name) =>
  name.startsWith('--')
    ? name
    : name.replace(new RegExp(`(?:inset-)?(${Object.keys(PHYSICAL).join('|')})`), (_, part) => PHYSICAL[part]);

/** For each longhand, the rule whose declaration wins. Chromium lists the rules from the weakest up. */
function winnersOf(rules) {
  const winners = new Map();
  const layered = rules.filter(({ layers }) => layers?.length);
  const ofImportant = [...rules.filter((rule) => !layered.includes(rule)), ...layered.toReversed()];
  for (const [isImportant, order] of [
    [false, rules],
    [true, ofImportant],
  ]) {
    for (const rule of order) {
      for (const { name, important, parsedOk, disabled, longhandProperties = [{ name }] } of rule.style.cssProperties) {
        if (!!important !== isImportant || parsedOk === false || disabled) continue;
        for (const longhand of longhandProperties) winners.set(physical(longhand.name), rule);
      }
    }
  }
  return winners;
}

/** For one of a snapshot's controls. */
export async function checkCascade({ controls, text }, agent, devtools) {
  const placed = controls.filter(({ place }) => place);
  if (!placed.length) return [];
  const { ref, line, place } = placed[createHash('sha256').update(text).digest().readUInt32LE() % placed.length];
  return checkRules(await agent.call('wu_inspect', { selector: ref }), { line, path: place.path }, agent, devtools);
}

/** `line` is how a finding names the element. */
export async function checkRules({ rules: ours = [], note = '' }, { line, path }, agent, devtools) {
  const { matchedCSSRules, inlineStyle } = await devtools.matchedStyles(path);
  const rules = [
    ...matchedCSSRules
      .filter(({ rule }) => rule.origin === 'regular')
      .map(({ rule }) => ({ ...rule, selector: rule.selectorList.text })),
    ...(inlineStyle ? [{ selector: 'style attribute', style: inlineStyle }] : []),
  ];
  const { isPlainFlow, isAnimated } = await agent.page.evaluate((path) => {
    const element = window.witness.atPath(path);
    const { direction, writingMode } = getComputedStyle(element);
    return {
      isPlainFlow: direction + writingMode === 'ltrhorizontal-tb',
      isAnimated: !!element.getAnimations().length,
    };
  }, path);
  if (!isPlainFlow) return [];
  const winners = winnersOf(rules);
  const own = ours.filter(({ on }) => !on);
  const longhands = await agent.page.evaluate(
    (names) => {
      const longhandsOf = (name) => {
        const { style } = document.createElement('i');
        style.setProperty(name, 'inherit');
        return [...style];
      };
      return Object.fromEntries(names.map((name) => [name, longhandsOf(name)]));
    },
    own.flatMap(({ sets, overridden }) => [...namesIn(sets), ...namesIn(overridden)]),
  );

  const found = [];
  for (const { selector, sets, unconfirmed, overridden } of own) {
    if (unconfirmed && !isAnimated && !/cannot be read/.test(note))
      found.push(`${selector} has "${unconfirmed}" as unconfirmed on ${line}, for no cause that Chromium shows`);
    // Of two rules with one selector, neither can be told from the other.
    const same = rules.filter((rule) => tidy(rule.selector) === tidy(selector));
    if (same.length !== 1) continue;
    for (const [names, wins] of [
      [namesIn(sets), true],
      [namesIn(overridden).filter((name) => !namesIn(sets).includes(name)), false],
    ]) {
      for (const name of names) {
        const contested = longhands[name].map(physical).filter((longhand) => winners.has(longhand));
        if (contested.length && contested.some((longhand) => winners.get(longhand) === same[0]) !== wins)
          found.push(
            `${selector} is said to ${wins ? 'set' : 'lose'} ${name} on ${line}, and ${winners.get(contested[0]).selector} wins it`,
          );
      }
    }
  }
  const isListed = (rule) =>
    !rule || rule.nestingSelectors?.length || own.some(({ selector }) => tidy(selector) === tidy(rule.selector));
  const unlisted = /left out|cannot be read/.test(note)
    ? undefined
    : LOOKED_FOR.find((name) => !isListed(winners.get(name)));
  return unlisted
    ? [...found, `${winners.get(unlisted).selector} wins ${unlisted} on ${line}, and is not listed`]
    : found;
}
