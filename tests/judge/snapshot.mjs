// Reads a snapshot as an agent does: from its text alone.

const QUOTED = String.raw`"(?:\\.|[^"\\])*"`;
const CONTROL = new RegExp(String.raw`${QUOTED}|([\w-]+)(?: (${QUOTED}))?((?: \[[^\]]*\])+)`, 'g');

/** The marks with which a snapshot says why a ref cannot be acted on. */
export const OBSTACLES = ['disabled', 'covered', 'invisible', 'offscreen'];

/** Letters and digits alone, since spacing and signs differ harmlessly between any two readers of a page. */
export const bare = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Without the marks that `changes` does not compare. Scrolling to the target is no change of the act's. */
export const plain = (line) => line.replace(/ \[(focused|covered|ref=e\d+|scrollX?=[-\d/]+)\]/g, '').trim();

export const wordsIn = (text) => (text.match(new RegExp(QUOTED, 'g')) ?? []).map((part) => JSON.parse(part)).join(' ');

export function parseSnapshot(text) {
  const rows = text.split('\n').filter(Boolean);
  const depthOf = (row) => row.indexOf('-');
  const controls = rows.flatMap((row, index) => {
    const end = rows.findIndex((other, at) => at > index && depthOf(other) <= depthOf(row));
    return [...row.matchAll(CONTROL)].flatMap(([, role, name = '""', brackets = '']) => {
      const marks = [...brackets.matchAll(/\[(.*?)\]/g)].map(([, mark]) => mark);
      const ref = marks.find((mark) => mark.startsWith('ref='));
      const words = wordsIn(rows.slice(index, end < 0 ? undefined : end).join());
      return ref ? [{ ref, role, name: JSON.parse(name), marks, words, line: `${role} ${name}` }] : [];
    });
  });
  return { text, lines: rows.map((row) => plain(row.slice(depthOf(row) + 2))), controls };
}
