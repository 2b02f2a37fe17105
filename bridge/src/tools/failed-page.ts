// What a snapshot says of a page that is blank, or that shows an error in place of the app.

import { ours } from '../base/authorship.js';
import type { Fields } from '../base/util.js';
import type { ConsoleEntry } from '../capture/console.js';
import type { Call } from '../page/page.js';
import { entriesIn, type Item, textOf } from '../read/items.js';
import { hasCaught, reactRoots } from '../read/react.js';
import { headlineOf, mapEntries } from '../source/headline.js';
import { ifHidden } from '../watch/hidden-tab.js';

const MOST_ERRORS = 3;
/** An error screen has a few words, and a way back. */
const BARE = { controls: 2, characters: 300 };
const APOLOGY = /went wrong|\b(application|unexpected|internal|server) error|error (has )?occurred|\b(oops|500)\b/i;
const THROWN = /^(Uncaught|Unhandled rejection:) /;

/** The first few of those that differ. */
const distinct = (entries: ConsoleEntry[]): ConsoleEntry[] =>
  [...new Map(entries.map((entry) => [entry.message, entry])).values()].slice(0, MOST_ERRORS);

const headlinesOf = async ({ page }: Call, entries: ConsoleEntry[]): Promise<string[]> => [
  ...new Set((await mapEntries(page, entries)).map(({ message }) => headlineOf(message))),
];

/** A blank page is nearly always an app that failed to start. */
async function explainBlank(call: Call): Promise<Fields> {
  const { page, client } = call;
  if (!page.host.allows('readDiagnostics'))
    return ifHidden('The page is blank. wu_console may say why, with readDiagnostics on');
  const first = distinct(page.errors.entries);
  for (const entry of page.errors.entries)
    if (first.some(({ message }) => message === entry.message)) client.told.add(entry);
  if (!first.length)
    return ifHidden('The page is blank, and wu_console has no errors. It may still be loading: see wu_network');
  return {
    ...ifHidden('The page is blank. wu_console has more on its errors'),
    errors: await headlinesOf(call, first),
  };
}

function looksCrashed(items: Item[], errors: ConsoleEntry[]): boolean {
  const text = items.map(textOf).join(' ');
  const isBare =
    text.length <= BARE.characters && entriesIn(items).filter(({ isControl }) => isControl).length <= BARE.controls;
  return (
    (isBare && errors.some(({ message }) => THROWN.test(message))) ||
    (text.length <= BARE.characters * 10 && APOLOGY.test(text)) ||
    reactRoots([]).some(hasCaught)
  );
}

/** Gives nothing for a page that seems to work. */
export async function explainFailure(items: Item[], call: Call): Promise<Fields> {
  if (!items.length) return explainBlank(call);
  const { host, errors } = call.page;
  if (!errors.count || !host.allows('readDiagnostics') || !looksCrashed(items, errors.entries)) return {};
  return {
    note: ours('The page may have crashed. These are its latest errors, and wu_console has more'),
    errors: await headlinesOf(call, distinct(errors.entries.toReversed())),
  };
}
