import { CHECKS } from './walk.mjs';

const describeStep = ({ tool, args, target }) =>
  [tool, target && `${target.line}${target.nth ? ` (number ${target.nth + 1})` : ''}`, JSON.stringify(args)]
    .filter(Boolean)
    .join(' ');

export function describeFinding({ check, text, page, seed, steps, isShrunk, isRepeatable }) {
  const walk = isShrunk ? 'shortest walk' : isRepeatable === false ? 'walk, which did not show it again' : 'walk';
  return [
    `${check}: ${text}`,
    `  ${page.name}, seed ${seed}, ${steps.length ? `${walk}:` : 'on the page as it loads'}`,
    ...steps.map((step) => `    ${describeStep(step)}`),
  ].join('\n');
}

export function summaryOf({ findings, failures, counts }) {
  const row = (check) => {
    const found = findings.filter((finding) => finding.check === check);
    const times = found.reduce((sum, { times }) => sum + times, 0);
    return `| ${check} | ${counts[check] ?? 0} | ${found.length} | ${times} |`;
  };
  return [
    '',
    `${counts.acts ?? 0} acts, of which ${counts.refused ?? 0} were refused and ${counts.late ?? 0} had more in "meanwhile".`,
    '',
    '| Check | Times made | Disagreements | With repeats |',
    '|---|---|---|---|',
    ...CHECKS.map(row),
    ...failures.map(
      ({ page, seed, error }) => `\nThe walk of ${page.name} with seed ${seed} broke off: ${error.stack}`,
    ),
  ].join('\n');
}
