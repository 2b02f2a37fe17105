// Every line by which the snapshots before and after an act differ is told, or counted.

import { plain } from '../snapshot.mjs';

const REMARK = / \((came and went|moved|behind|keeps changing|now in the row ).*\)$/;
const LARGE = 1000;
const OPENS = /^(dialog|alertdialog|menu|listbox)\b/;

/** The items of `these` that `those` has fewer of. */
export function without(these, those) {
  const left = new Map();
  for (const item of those) left.set(item, (left.get(item) ?? 0) + 1);
  return these.filter((item) => !(left.get(item) > 0 && left.set(item, left.get(item) - 1)));
}

/** A long line is told with its texts cut. */
const isToldBy = (line, told) => told === line || (told.includes('…') && line.startsWith(told.split('…')[0].trim()));

/** `reports` are the act's `changes` and each `meanwhile` since. `known` has the lines of the walk's earlier snapshots. */
export function checkChanges(before, after, reports, known) {
  const told = reports
    .flatMap(({ dom }) => dom?.split('\n') ?? [])
    .map((line) => ({ sign: line[0], text: plain(line.slice(1).replace(REMARK, '')) }));
  const counted = reports.reduce((sum, { omitted }) => sum + (omitted?.dom ?? 0), 0);
  // On a large page, a far row counts as one, whatever its lines.
  if (counted && Math.max(before.lines.length, after.lines.length) > LARGE) return [];
  const toldAs = (signs) => told.filter(({ sign }) => signs.includes(sign)).map(({ text }) => text);
  const untold = (lines, signs) =>
    without(lines, toldAs(signs)).filter(
      (line) => !toldAs(signs).some((text) => text !== line && isToldBy(line, text)),
    );
  // A select's line has its value, so its options are not told.
  const differing = (these, those) =>
    without(these.lines, those.lines).filter(
      (line) => !(line.startsWith('option') && toldAs('~').some((text) => /^(combo|list)box/.test(text))),
    );

  const isBack = toldAs('~').some((text) => text.startsWith('the page'));
  const came = untold(differing(after, before), '+~').filter((line) => !(isBack && known.has(line)));
  // A line that changed stands for the one that it was, and a modal for the page that it shuts off.
  const isShutOff = toldAs('+~').some((text) => OPENS.test(text));
  const gone = isShutOff || reports.some(({ url, dom }) => url && dom) ? [] : untold(differing(before, after), '-');
  const wentUntold = gone.length - toldAs('~').length;
  return [
    ...(came.length > counted ? [`came, and was not told: ${came.slice(0, 3).join(' ¦ ')}`] : []),
    ...(wentUntold > counted ? [`went, and was not told: ${gone.slice(0, 3).join(' ¦ ')}`] : []),
  ];
}
