// Where a line of one version of a file is in another.

/** So many lines on each side are compared. */
const REACH = 40;

/** What a dev server writes anew: the lines that it notes, and the paths in imports. */
const REWRITTEN = /\blineNumber: \d+|(?<=\b(?:from|import) ?\(?)["'][^"'\n]*["']|\r|^\uFEFF/g;

const linesOf = (text: string): string[] => text.replace(REWRITTEN, '').split('\n');

export const isSameText = (one: string, other: string): boolean => linesOf(one).join() === linesOf(other).join();

/** Lines count from 1. Gives nothing if the line was changed or removed, or cannot be told from another. */
export function movedLine(before: string, after: string, line: number): number | undefined {
  if (before === after || isSameText(before, after)) return line;
  const [old, at] = [linesOf(before), line - 1];
  function likenessOf(lines: string[], index: number): number {
    const run = (way: number): number => {
      let length = 0;
      while (length < REACH && old[at + way * length] === (lines[index + way * length] ?? null)) length++;
      return length;
    };
    return run(1) + run(-1);
  }
  const now = linesOf(after);
  const scores = now.map((_, index) => likenessOf(now, index));
  const best = scores.reduce((most, score) => Math.max(most, score));
  // What resembles it no more than another line did before may be that other line.
  const rival = old.reduce((most, _, index) => (index === at ? most : Math.max(most, likenessOf(old, index))), 0);
  return best > rival && scores.indexOf(best) === scores.lastIndexOf(best) ? scores.indexOf(best) + 1 : undefined;
}
