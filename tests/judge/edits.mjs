// Edits that move a file's lines and change nothing that the page shows.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SCRIPT = /\.[jt]sx?$/;
/** A dev server may find that an edit changes nothing, and send no update. */
const LONGEST_UPDATE = 5000;

export class Editor {
  #originals = new Map();
  #count = 0;

  constructor(project, page, pick) {
    Object.assign(this, { project, page, pick });
  }

  /**
   * Adds code at the top of a script and a throw at its end, and empty lines anywhere in any file. Gives whether the page
   * has stayed, and where each line has moved to.
   */
  async edit(path) {
    const file = join(this.project, path);
    const text = readFileSync(file, 'utf8');
    if (!this.#originals.has(file)) this.#originals.set(file, text);
    const [lines, isScript] = [text.split('\n'), SCRIPT.test(path)];
    const [at, gap] = [this.pick([...lines.keys()]), this.pick([1, 2, 3, 10])];
    const top = isScript ? Array(this.pick([1, 4, 10])).fill(`globalThis.edits = ${++this.#count};`) : [];
    const end = isScript ? [`globalThis.fail = () => {`, `  throw new Error('planted ${this.#count}');`, '};'] : [];
    // A directive must stay the first line.
    const head = Number(/^['"]use /.test(text));
    const edited = [...lines.toSpliced(at, 0, ...Array(gap).fill('')).toSpliced(head, 0, ...top), ...end, ''];

    await this.page.evaluate(() => (window.hasStayed = true));
    const timeout = LONGEST_UPDATE;
    const updated = Promise.any([
      this.page.waitForEvent('console', {
        predicate: (line) => /hot updated|Refresh\] done/.test(line.text()),
        timeout,
      }),
      this.page.waitForEvent('load', { timeout }),
    ]);
    writeFileSync(file, edited.join('\n'));
    await updated.catch(() => {});
    const hasStayed = await this.page
      .evaluate(() => window.witness.untilAtRest().then(() => !!window.hasStayed))
      .catch(() => false);
    const planted = isScript && hasStayed && (await this.page.evaluate(() => window.edits)) === this.#count;
    return { hasStayed, planted, moved: (line) => line + top.length + (line > at ? gap : 0) };
  }

  restore() {
    for (const [file, text] of this.#originals) writeFileSync(file, text);
  }
}
