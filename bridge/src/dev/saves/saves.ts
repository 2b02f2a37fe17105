// Which of the project's files have been saved. It reads the disk each time, since a call can beat any watcher.

import { realpathSync, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { BundlerName, Save } from '../../base/dev-news.js';
import { projectFolderOf } from '../project.js';
import { fileNamed } from './named-file.js';

const MOST_LOOKED_AT = 5000;
const MOST_TOLD = 50;

/** What a dev server knows of the files that it builds. */
export interface Bundler {
  /** Absent where it tells a page nothing that we can follow. */
  readonly name: BundlerName | undefined;
  /** Those that a page may run. */
  files(): Iterable<string> | Promise<string[]>;
  describe(file: string, changedAt: number): Partial<Save>;
}

export const changeTimeOf = (file: string): number | undefined => {
  try {
    return statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  } catch {
    return undefined;
  }
};

const from = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, '/');

export class Saves {
  readonly #project: string;
  readonly #served: string;
  readonly #bundler?: Bundler;

  constructor(project: string, served: string, bundler?: Bundler) {
    [this.#project, this.#served, this.#bundler] = [project, served, bundler];
  }

  /** The newest last. */
  async since(time: number): Promise<Save[]> {
    const files = [...((await this.#bundler?.files()) ?? [])].slice(0, MOST_LOOKED_AT);
    const saved = files.map((file) => ({ file, at: changeTimeOf(file) ?? 0 })).filter(({ at }) => at > time);
    saved.sort((a, b) => a.at - b.at);
    return saved.slice(-MOST_TOLD).map(({ file, at }) => this.#describe(file, at));
  }

  /** Gives the cause and the remedy where the path names no file of the project. */
  named(path: string): Save | string {
    const found = fileNamed(path, projectFolderOf(this.#project), realpathSync.native(this.#served));
    return 'file' in found ? this.#describe(found.file, changeTimeOf(found.file) ?? 0) : found.problem;
  }

  #describe(file: string, changedAt: number): Save {
    return {
      path: from(projectFolderOf(this.#project), file),
      servedPath: from(realpathSync.native(this.#served), file),
      changedAt,
      ...this.#bundler?.describe(file, changedAt),
    };
  }
}
