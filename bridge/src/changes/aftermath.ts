// For a while after an act's answer, the page is watched for what the act still changes.

import { clock } from '../base/native-clock.js';
import { whileConnected } from '../page/connection-state.js';
import type { Call, Client } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import { shownTo } from '../read/shown.js';
import type { Mutations } from '../watch/mutations.js';
import type { DomChanges } from './dom-changes.js';
import { type DomReport, writeDom } from './dom-report.js';
import { describeRestyling } from './restyling.js';

const WATCHED_FOR = 10_000;
/** In characters. The lists in `meanwhile` have the rest. */
const ROOM = 650;
/** What is drawn may change with these, and no mutation. */
const SILENT_CHANGES = ['transitionend', 'animationend', 'toggle'];

export interface Late {
  dom: DomReport;
  title?: string;
  visual?: string;
}

interface Aftermath {
  client: Client;
  read(): Late | undefined;
  end(): void;
}

const state = whileConnected(() => ({
  /** Only the page's last act has one, or it would be told of the next act's changes. */
  current: undefined as Aftermath | undefined,
  /** What each client has yet to be told of a watch that has ended. */
  untold: new WeakMap<Client, Late>(),
}));

export function watchAftermath({ client, page }: Call, changes: DomChanges, mutations: Mutations): void {
  const watching = new AbortController();
  const { signal } = watching;
  let [title, mayHaveChanged] = [document.title, false];
  for (const type of SILENT_CHANGES) addEventListener(type, () => (mayHaveChanged = true), { capture: true, signal });

  function read(): Late | undefined {
    if (!page.host.allows('readDOM') || !(mayHaveChanged || changes.mayHaveChanged())) return undefined;
    mayHaveChanged = false;
    page.secrets.search();
    const comparison = changes.compare(true);
    const { documentElement: root } = document;
    const olds = comparison.doingOf(root) === 'page' ? undefined : comparison.touched.attributes.get(root);
    const restyling = olds && describeRestyling(root, olds, true);
    const late = {
      title: title === document.title ? undefined : scrub((title = document.title), 80),
      visual: restyling ? scrub(`html: ${restyling}`, 80) : undefined,
    };
    const dom = writeDom(comparison, ROOM - JSON.stringify(late).length, shownTo(client));
    return dom.text || dom.omitted || late.title !== undefined || late.visual ? { ...late, dom } : undefined;
  }

  const timer = clock.startTimer(endAftermaths, WATCHED_FOR);
  signal.addEventListener('abort', () => {
    clock.stopTimer(timer);
    mutations.stop();
    if (state().current === aftermath) state().current = undefined;
  });
  const aftermath = { client, read, end: () => watching.abort() };
  page.stop.addEventListener('abort', aftermath.end, { signal });
  if (page.stop.aborted) return aftermath.end();
  [state().current, client.hasActed] = [aftermath, true];
}

/** Keeps what the watch has seen for its client's next result. */
export function endAftermaths(): void {
  const { current, untold } = state();
  try {
    const late = current?.read();
    if (current && late) untold.set(current.client, late);
  } finally {
    current?.end();
  }
}

/** Gives it once. The refs in it then stand for what it shows. */
export function takeLate(client: Client): Late | undefined {
  const { current, untold } = state();
  const late = untold.get(client) ?? (current?.client === client ? current.read() : undefined);
  untold.delete(client);
  if (late) shownTo(client).keep(late.dom.sightings);
  return late;
}
