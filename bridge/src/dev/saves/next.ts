import { realpathSync } from 'node:fs';
import { listSourceFiles } from '../project-files.js';
import type { Bundler } from './saves.js';

const LIST_KEPT = 5000;

/** Next tells only the page of its builds, so any source file of the project may be one that counts. */
export function nextBundler(folder: string): Bundler {
  let files: Promise<string[]> | undefined;
  let listedAt = 0;
  return {
    name: 'next',
    files() {
      const known = (files ??= listSourceFiles(realpathSync.native(folder)));
      if (listedAt && performance.now() - listedAt < LIST_KEPT) return known;
      // A new file is reached through an edit to an old one, so no call need wait for the new list.
      if (listedAt) void listSourceFiles(realpathSync.native(folder)).then((list) => (files = Promise.resolve(list)));
      listedAt = performance.now();
      return known;
    },
    describe: (file) => ({ isConfig: /[/\\](next\.config\.\w+|\.env[\w.]*)$/.test(file) || undefined }),
  };
}
