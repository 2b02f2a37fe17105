import { findControlFaults } from './controls.js';
import { findCutText } from './cut-text.js';
import { type Finding, type Findings, RANKS } from './finding.js';
import { findImageFaults } from './images.js';
import { findOverflow } from './overflow.js';
import { survey } from './survey.js';

function findViewportFault(): Finding[] {
  const content = document.querySelector('meta[name=viewport i]')?.getAttribute('content');
  if (window !== top || /device-width|initial-scale/i.test(content ?? '')) return [];
  const message = (): string =>
    `${content ? 'The viewport tag does not follow the device' : 'The page has no viewport tag'}, so a phone shrinks it. ` +
    'Put <meta name="viewport" content="width=device-width, initial-scale=1"> in its head';
  return [{ kind: 'viewport', rank: RANKS.serious, likeness: '', message }];
}

export async function checkLayout(scope: Element | undefined): Promise<Findings> {
  const surveyed = survey(scope);
  const found = [
    ...findOverflow(surveyed),
    ...findControlFaults(surveyed),
    ...findCutText(surveyed),
    ...(scope ? [] : findViewportFault()),
    ...(await findImageFaults(surveyed)),
  ];
  return { found, skipped: surveyed.skipped };
}
