// Findings as `wu_check` gives them: the worst first, repeats counted once, each with its lines of source.

import { ours } from '../base/authorship.js';
import { clip } from '../base/mask.js';
import type { Fields } from '../base/util.js';
import { componentOf, winnersOn } from '../inspect/element.js';
import { RuleSources } from '../inspect/rule-source.js';
import type { Page } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import { showRef } from '../read/shown.js';
import { checkAccessibility } from './accessibility.js';
import type { Finding, Suspect } from './finding.js';
import { checkLayout } from './layout.js';

const MOST_ALIKE = 4;
const MOST_TRACED = 100;
const MOST_SHOWN = 30;
/** A reset, which causes nothing. */
const HARMLESS = /: (0(px)?|auto|none|normal|static|relative|inherit)( !important)?$/;

interface Problem {
  finding: Finding;
  count: number;
  rule?: string;
  source?: string;
  /** Where that component is used. A shared one, such as a button, often has its fault from there. */
  usedAt?: string;
}

function merged(problems: Problem[], keyOf: (problem: Problem) => string): Problem[] {
  const byKey = new Map<string, Problem>();
  for (const problem of problems) {
    const key = `${problem.finding.kind} ${keyOf(problem)}`;
    const first = byKey.get(key);
    byKey.set(key, first ? { ...first, count: first.count + problem.count } : problem);
  }
  return [...byKey.values()];
}

/** Elements that look alike may still come from different lines, so the first few of a kind are each traced. */
function fewOfEach(findings: Finding[]): Problem[] {
  const seen = new Map<unknown, Problem[]>();
  for (const finding of findings) {
    const key = finding.cause ?? `${finding.kind} ${finding.likeness}`;
    const kept = seen.get(key) ?? seen.set(key, []).get(key)!;
    const last = kept[finding.cause ? 0 : MOST_ALIKE - 1];
    if (last) last.count++;
    else kept.push({ finding, count: 1 });
  }
  return [...seen.values()].flat();
}

async function ruleAmong(suspects: Suspect[], sources: RuleSources): Promise<{ rule?: string; at?: string }> {
  for (const [element, longhands] of suspects) {
    for (const [{ rule, selector, declarations }] of winnersOn(element, (name) => longhands.test(name))) {
      const texts = declarations.map(({ text }) => text).filter((text) => !HARMLESS.test(text));
      if (!texts.length) continue;
      const at = rule && (await sources.of(rule));
      const block = `{ ${scrub(texts.join('; '), 150)} }`;
      return { rule: selector ? `${clip(selector, 100)} ${block} in ${at}` : `style attribute ${block}`, at };
    }
  }
  return {};
}

async function traced(problem: Problem, page: Page, sources: RuleSources): Promise<Problem> {
  const { element, suspects = [] } = problem.finding;
  const { rule, at } = await ruleAmong(suspects, sources);
  const drawing = element && page.host.allows('readComponents') ? await componentOf(page, element) : undefined;
  const source = (drawing?.component as { source?: string } | undefined)?.source;
  const usedAt = (drawing?.owners as { source?: string }[] | undefined)?.[0]?.source;
  return { ...problem, rule, usedAt, source: source ?? (/:\d+/.test(at ?? '') ? at : undefined) };
}

export async function checkPage(page: Page, scope: Element | undefined, only: string | undefined): Promise<Fields> {
  const parts = [
    ...(only === 'accessibility' ? [] : [await checkLayout(scope)]),
    ...(only === 'layout' ? [] : [await checkAccessibility(scope)]),
  ];
  const all = parts.flatMap(({ found }) => found).sort((one, other) => one.rank - other.rank);
  const alike = fewOfEach(all);
  const sources = new RuleSources(page);
  const located = await Promise.all(alike.slice(0, MOST_TRACED).map((problem) => traced(problem, page, sources)));
  const distinct = merged(located, ({ finding, rule, source = '' }) =>
    /:\d+/.test(source) ? source + rule : finding.likeness,
  );
  const problems = distinct
    .slice(0, MOST_SHOWN)
    .map(({ finding: { kind, message, element }, count, rule, source, usedAt }) => ({
      kind: ours(kind),
      message: ours(message()),
      ref: ours(element && element !== document.documentElement ? showRef(element).replace('ref=', '') : undefined),
      source,
      usedAt,
      rule: ours(rule),
      count: count > 1 ? count : undefined,
    }));
  const skipped = [...new Set(parts.flatMap((part) => part.skipped))];
  return {
    problems,
    omitted: distinct.length - problems.length + alike.length - located.length || undefined,
    notChecked: ours(skipped.length ? skipped : undefined),
  };
}
