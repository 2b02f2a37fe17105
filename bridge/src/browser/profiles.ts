// The folders of opened browsers. Each names its dev server's process, so that a later one can clear it away.

import { mkdtempSync, rmSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PREFIX = 'wu-mcp-browser-';
const NAME = new RegExp(`^${PREFIX}(\\d+)-\\w{6}$`);
const WHOLLY = { recursive: true, force: true, maxRetries: 5 };

/** Only this user can enter it. */
export const makeProfile = (): string => mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`));

/** One that cannot be removed now is left to `removeAbandonedProfiles`. */
export const removeProfile = (folder: string): Promise<void> => rm(folder, WHOLLY).catch(() => {});

export function removeProfileNow(folder: string): void {
  try {
    rmSync(folder, WHOLLY);
  } catch {
    // As above.
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

export async function removeAbandonedProfiles(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = NAME.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) await removeProfile(join(tmpdir(), name));
  }
}
