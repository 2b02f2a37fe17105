// Accessibility, as axe-core judges it.

import type Axe from 'axe-core';
import { clip } from '../base/mask.js';
import { messageOf, refuse } from '../base/util.js';
import { labelOf } from '../read/label.js';
import { isPageLarge, nearRows } from '../read/near.js';
import { allRoots, isDevOverlay, lineage, nearElements, wholePage } from '../read/tree.js';
import { type Finding, type Findings, RANKS } from './finding.js';

/** axe-core reads all of a document before any rule, and holds the page meanwhile. */
const MOST_ELEMENTS = 250_000;
/** These lay all of the page out in a grid, or compare each element with all others. */
const SLOW_RULES = ['color-contrast', 'link-in-text-block', 'scrollable-region-focusable', 'region'];
const ITS_GLOBALS = ['axe', '__core-js_shared__'];

let loading: Promise<typeof Axe> | undefined;

/** It leaves no global and no listener behind, and the app keeps any axe-core of its own. */
async function load(): Promise<typeof Axe> {
  const globals = window as unknown as Record<string, unknown>;
  const before = ITS_GLOBALS.map((name) => [name, globals[name]] as const);
  await import('./axe.js').catch((error: unknown) => {
    loading = undefined;
    throw refuse(`axe-core did not load. Reload the page, or check only the layout. (${clip(messageOf(error), 200)})`);
  });
  const axe = globals.axe as typeof Axe;
  for (const [name, value] of before) {
    if (value === undefined) delete globals[name];
    else globals[name] = value;
  }
  axe.frameMessenger({ open: () => undefined, post: () => false });
  return axe;
}

/** On a large page: the largest parts that have no long list in them, and each list's rows near the view. */
function nearPartsOf(scope: Element): { parts: Element[]; rows: number } {
  const elements = nearElements().filter((one) => one.ownerDocument === document && lineage(one).includes(scope));
  const lists = elements.filter((one) => nearRows(one));
  const holders = new Set(lists.flatMap(lineage));
  const parts = elements.filter(
    (one) => !holders.has(one) && (one === scope || holders.has(lineage(one)[1] as Element)),
  );
  return {
    parts: parts.length ? parts : [scope],
    rows: lists.reduce((sum, one) => sum + one.childElementCount - (nearRows(one)?.length ?? 0), 0),
  };
}

function findingsOf({ id, help, impact, nodes }: Axe.Result): Finding[] {
  return nodes.map(({ element, any, all, none }) => {
    // Where there are several ways to pass, or a message has no figure or name in it, the rule's own words say enough.
    const messages = [...all, ...none, ...(any.length === 1 ? any : [])].map(({ message }) => clip(message, 220));
    const detail = messages.find((message) => /[\d:=[]/.test(message));
    return {
      kind: id,
      rank: RANKS[impact ?? 'minor'] + 0.5,
      element,
      suspects: element && id === 'color-contrast' ? lineage(element).map((one) => [one, /^color$/]) : undefined,
      likeness: `${element?.localName} ${element?.getAttribute('class')} ${detail}`,
      // One landmark mends them all.
      cause: id === 'region' ? id : undefined,
      message: () => [element && `${labelOf(element)}:`, `${help}.`, detail].filter(Boolean).join(' '),
    };
  });
}

async function run(scope: Element | undefined): Promise<Findings> {
  const count = document.getElementsByTagName('*').length;
  if (count > MOST_ELEMENTS)
    return {
      found: [],
      skipped: [
        `accessibility, since the page has ${count} elements and the limit is ${MOST_ELEMENTS}. Show fewer rows`,
      ],
    };
  const axe = await (loading ??= load());
  const near = isPageLarge() ? nearPartsOf(scope ?? wholePage()) : undefined;
  const exclude = [
    ...document.documentElement.children,
    ...wholePage().querySelectorAll(':scope > *, script > *'),
  ].filter((one) => isDevOverlay(one));
  const { violations, incomplete } = await axe.run(
    { include: near?.parts ?? [scope ?? document], exclude },
    {
      ...{ elementRef: true, selectors: false, iframes: false, preload: false, resultTypes: ['violations'] },
      rules: Object.fromEntries((near ? SLOW_RULES : []).map((id) => [id, { enabled: false }])),
    },
  );
  const undecided = incomplete.map(({ id }) => id).filter((id) => id !== 'frame-tested');
  const skipped = [
    near && `on a page this large, the rules for the page as a whole and ${SLOW_RULES.join(', ')}`,
    !!near?.rows && `${near.rows} rows of long lists that are far from the view`,
    allRoots().some((root) => root !== document && root.nodeType === Node.DOCUMENT_NODE) &&
      'accessibility inside frames',
    undecided.length > 0 && `some elements for which axe-core cannot decide: ${undecided.join(', ')}`,
  ];
  return { found: violations.flatMap(findingsOf), skipped: skipped.filter((one) => typeof one === 'string') };
}

let last: Promise<unknown> = Promise.resolve();

/** axe-core takes one run at a time. */
export function checkAccessibility(scope: Element | undefined): Promise<Findings> {
  const done = last.then(() => run(scope));
  last = done.catch(() => undefined);
  return done;
}
