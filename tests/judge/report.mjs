import { INSPECTION_CHECKS } from './inspection-walk.mjs';
import { CHECKS } from './walk.mjs';

const describeStep = ({ tool, args, target }) =>
  [tool, target && `${target.line}${target.nth ? ` (number ${target.nth + 1})` : ''}`, JSON.stringify(args)]
    .filter(Boolean)
    .join(' ');

export function describeFinding({ check, text, page, seed, steps, when, isShrunk, isRepeatable }) {
  const walk = isShrunk ? 'shortest walk' : isRepeatable === false ? 'walk, which did not show it again' : 'walk';
  return [
    `${check}: ${text}`,
    `  ${page.name}, seed ${seed}, ${steps.length ? `${walk}:` : (when ?? 'on the page as it loads')}`,
    ...steps.map((step) => `    ${describeStep(step)}`),
  ].join('\n');
}

export function summaryOf({ findings, failures, counts }) {
  const row = (check) => {
    const found = findings.filter((finding) => finding.check === check);
    const times = found.reduce((sum, { times }) => sum + times, 0);
    return `| ${check} | ${counts[check] ?? 0} | ${found.length} | ${times} |`;
  };
  const of = (name) => counts[name] ?? 0;
  return [
    '',
    counts.inspections
      ? `${of('inspections')} inspections, of which ${of('afterEdit')} came right after one of ${of('hotEdits')} hot edits. ` +
        `${of('withLine')} gave a component's line, and ${of('withoutLine')} only its file.`
      : `${of('acts')} acts, of which ${of('refused')} were refused and ${of('late')} had more in "meanwhile".`,
    '',
    '| Check | Times made | Disagreements | With repeats |',
    '|---|---|---|---|',
    ...(counts.inspections ? INSPECTION_CHECKS : CHECKS).map(row),
    ...failures.map(
      ({ page, seed, error }) => `\nThe walk of ${page.name} with seed ${seed} broke off: ${error.stack}`,
    ),
  ].join('\n');
}
