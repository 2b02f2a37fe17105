// The file that an agent means by a path.

import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export type Named = { file: string } | { problem: string };

export function isInside(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below !== '..' && !below.startsWith(`..${sep}`) && !isAbsolute(below);
}

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** Without the quotes and the line that a path often has when it is copied. */
function tidied(typed: string): string {
  const bare = typed.trim().replace(/^(["'`])(.*)\1$/, '$2');
  const path = /^file:\/\/\//.test(bare) && !/%2f|%5c/i.test(bare) ? fileURLToPath(bare) : bare;
  return path.replaceAll('\\', '/').replace(/(:\d+){1,2}$/, '');
}

/** Both folders are real paths. No answer tells whether something exists outside the project. */
export function fileNamed(typed: string, project: string, served: string): Named {
  const path = tidied(typed);
  // `/src/App.tsx` is how a URL has it.
  const meant = [resolve(project, path), resolve(served, path), join(project, path), join(served, path)];
  const found = meant.flatMap((one) => realPathOf(one) ?? []).find((one) => isInside(project, one));
  if (found && statSync(found).isFile()) return { file: found };
  if (found) return { problem: 'is a folder. Name the file that was saved' };
  const remedy = `Give its path from the project's folder, ${project}`;
  const isOutside = !isInside(project, realPathOf(meant[0] as string) ?? (meant[0] as string));
  return { problem: isOutside ? `is outside the project. ${remedy}` : `does not exist. ${remedy}` };
}
