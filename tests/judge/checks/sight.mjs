// What a person can read is in the snapshot, in the order of the screen. What nobody can see is left out or marked.

import { bare, wordsIn } from '../snapshot.mjs';

const UNSEEN = /"(?:\\.|[^"\\])*" \[(invisible|offscreen)\]/g;
const POPUP = /^(dialog|alertdialog|menu|listbox)\b/;

export async function checkSight({ lines, text }, page) {
  const { texts, stacks } = await page.evaluate(() => ({
    texts: window.witness.texts(),
    stacks: window.witness.stacks(),
  }));
  const seen = bare(wordsIn(text.replace(UNSEEN, '')));
  // A modal with a clear veil leaves the page to be read, and a snapshot leaves out the page that is shut off.
  const isShutOff =
    lines.some((line) => POPUP.test(line)) &&
    (await page.evaluate(() => !!document.querySelector('body > :is([aria-hidden=true],[inert]) *')));
  const missing = isShutOff
    ? []
    : texts.filter((one) => one.read && !seen.includes(bare(one.text)) && !text.includes('[REDACTED]'));
  const isSeenElsewhere = (one) => texts.some((other) => !other.unseen && other.text === one.text);
  const phantoms = texts.filter(
    (one) => one.unseen && lines.includes(JSON.stringify(one.text)) && !isSeenElsewhere(one),
  );

  const placeOf = (words) => {
    const joined = bare(words.join(''));
    return joined && seen.indexOf(joined) === seen.lastIndexOf(joined) ? seen.indexOf(joined) : -1;
  };
  const disordered = stacks
    .map((rows) => rows.filter((words) => placeOf(words) >= 0))
    .filter((rows) => rows.some((words, index) => index && placeOf(words) < placeOf(rows[index - 1])));
  return [
    ...missing.slice(0, 3).map((one) => `${JSON.stringify(one.text)} can be read, and is not in the snapshot`),
    ...phantoms.slice(0, 3).map((one) => `${JSON.stringify(one.text)} cannot be seen, and has no mark`),
    ...disordered.map(
      (rows) =>
        `on screen, the rows begin with ${rows
          .slice(0, 2)
          .map((words) => words.join(' '))
          .join(' ¦ ')}`,
    ),
  ];
}
