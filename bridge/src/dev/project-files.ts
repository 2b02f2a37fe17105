// Finds the file that a page means. A URL or a source map gives a path from some folder that the page cannot know.

import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, sep } from 'node:path';
import type { FileAnswer, FileQuestion } from '../base/dev-paths.js';
import { isSameText, movedLine } from '../source/moved-line.js';

const SOURCE_FILE = /\.([cm]?[jt]sx?|vue|svelte|astro|mdx|html|(p|post|s)?css|sass|less|styl)$/;
const NOT_SEARCHED = /^(\.|(node_modules|target|vendor|venv|__pycache__)$)/;
const MOST_FOLDERS = 5000;
const MOST_NAMESAKES = 50;
const LARGEST_READ = 2 << 20;
const INDEX_KEPT = 10_000;

const isFile = (path: string): Promise<boolean> =>
  stat(path).then(
    (stats) => stats.isFile(),
    () => false,
  );

/** Every source file below `root`, those nearest the top first. */
export async function listSourceFiles(root: string): Promise<string[]> {
  const [folders, files] = [[root], [] as string[]];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (NOT_SEARCHED.test(entry.name)) continue;
      if (entry.isDirectory() && folders.length < MOST_FOLDERS) folders.push(join(folder, entry.name));
      else if (entry.isFile() && SOURCE_FILE.test(entry.name)) files.push(join(folder, entry.name));
    }
  }
  return files;
}

export class ProjectFiles {
  readonly #root: string;
  readonly #served: string[];
  #index?: Promise<string[]>;

  /** `served` is the folder from which the dev server's paths are likely to begin. */
  constructor(root: string, served: string) {
    [this.#root, this.#served] = [root, [...new Set([served, root])]];
  }

  async answer({ path, line, text }: FileQuestion): Promise<FileAnswer> {
    const file = SOURCE_FILE.test(path) ? await this.#find(path, text) : undefined;
    if (!file) return {};
    const saved = text === undefined ? undefined : await this.#read(file);
    const isCompared = text !== undefined && saved !== undefined;
    return {
      path: relative(this.#root, file).replaceAll(sep, '/'),
      line: isCompared && line ? movedLine(text, saved, line) : line,
      isSame: isCompared && isSameText(text, saved),
      changedAt: (await stat(file)).mtimeMs,
    };
  }

  async #read(file: string): Promise<string | undefined> {
    return (await stat(file)).size <= LARGEST_READ ? readFile(file, 'utf8') : undefined;
  }

  #namesakesOf(name: string): Promise<string[]> {
    if (!this.#index) setTimeout(() => (this.#index = undefined), INDEX_KEPT).unref();
    return (this.#index ??= listSourceFiles(this.#root)).then((files) =>
      files.filter((file) => basename(file) === name),
    );
  }

  async #withText(files: string[], text: string | undefined): Promise<string | undefined> {
    if (text === undefined) return undefined;
    for (const file of files.slice(0, MOST_NAMESAKES))
      if (isSameText((await this.#read(file).catch(() => undefined)) ?? '', text)) return file;
    return undefined;
  }

  async #find(path: string, text: string | undefined): Promise<string | undefined> {
    if (isAbsolute(path) && (await isFile(path)))
      return /^(\.\.[/\\]|\w:)/.test(relative(this.#root, path)) ? undefined : path;
    // Nothing above the project.
    const parts = path.split(/[/\\]/).filter((part) => !/^\.{0,2}$/.test(part));
    const tails = parts.map((_, index) => parts.slice(index));
    const direct: { file: string; isLikely: boolean }[] = [];
    for (const tail of tails) {
      for (const file of this.#served.map((folder) => join(folder, ...tail)))
        if (await isFile(file)) direct.push({ file, isLikely: tail.length >= Math.min(2, parts.length) });
    }
    const likely = direct.find(({ isLikely }) => isLikely)?.file;
    const files = direct.map(({ file }) => file);
    const found = text === undefined ? likely : await this.#withText(files, text);
    if (found) return found;

    const namesakes = await this.#namesakesOf(parts.at(-1) ?? '');
    const endingAlike = namesakes.filter((file) => file.endsWith(sep + parts.join(sep)));
    const same = await this.#withText([...new Set([...endingAlike, ...namesakes])], text);
    return same ?? likely ?? (endingAlike.length === 1 ? endingAlike[0] : undefined);
  }
}
