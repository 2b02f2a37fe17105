// What wu_inspect says is set or overridden is so by Chromium's matched rules.

import { createHash } from 'node:crypto';

/** A rule that wins one of these must be listed. */
const LOOKED_FOR = ['color', 'background-color', 'display', 'width', 'position'];

const tidy = (selector) => selector.replace(/[\s"'*]/g, '').slice(0, 150);
const namesIn = (declarations = '') =>
  declarations.includes('…') ? [] : [...declarations.matchAll(/(?:^|; )([\w-]+):/g)].map(([, name]) => name);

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
        for (const longhand of longhandProperties) winners.set(longhand.name, rule);
      }
    }
  }
  return winners;
}

export async function checkCascade({ controls, text }, agent, devtools) {
  const placed = controls.filter(({ place }) => place);
  if (!placed.length) return [];
  const { ref, line, place } = placed[createHash('sha256').update(text).digest().readUInt32LE() % placed.length];
  const { rules: ours = [], note = '' } = await agent.call('wu_inspect', { selector: ref });
  const { matchedCSSRules, inlineStyle } = await devtools.matchedStyles(place.path);
  const rules = [
    ...matchedCSSRules
      .filter(({ rule }) => rule.origin === 'regular')
      .map(({ rule }) => ({ ...rule, selector: rule.selectorList.text })),
    ...(inlineStyle ? [{ selector: 'style attribute', style: inlineStyle }] : []),
  ];
  const winners = winnersOf(rules);
  const own = ours.filter(({ on }) => !on);
  const longhandsOf = (name) =>
    agent.page.evaluate((name) => {
      const { style } = document.createElement('i');
      style.setProperty(name, 'inherit');
      return [...style];
    }, name);

  const found = [];
  for (const { selector, sets, overridden } of own) {
    // Of two rules with one selector, neither can be told from the other.
    const same = rules.filter((rule) => tidy(rule.selector) === tidy(selector));
    if (same.length !== 1) continue;
    for (const [names, wins] of [
      [namesIn(sets), true],
      [namesIn(overridden).filter((name) => !namesIn(sets).includes(name)), false],
    ]) {
      for (const name of names) {
        const contested = (await longhandsOf(name)).filter((longhand) => winners.has(longhand));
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
