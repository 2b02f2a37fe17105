// Reads the files that the relay asks for.

import { constants } from 'node:fs';
import { type FileHandle, open, realpath, stat } from 'node:fs/promises';
import { isAbsolute, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { toJson } from './core.js';
import type { Driver } from './driver.js';

export interface FileRequest {
  folder: string;
  path: string;
  limit: number;
}

const NOT_PLAIN = new Error('');
/** Without O_NONBLOCK, a pipe that is swapped in would hold a thread for ever. */
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK | constants.O_NOCTTY;

/** Node cannot open a path from its folder down, so a link that was swapped in on the way is looked for afterwards. */
async function isStill(path: string, file: FileHandle): Promise<boolean> {
  if (process.platform === 'linux') return (await realpath(`/proc/self/fd/${file.fd}`)) === path;
  const [opened, now] = [await file.stat(), await stat(path)];
  return (await realpath(path)) === path && opened.ino === now.ino && opened.dev === now.dev;
}

async function readPlain(path: string, limit: number): Promise<Buffer> {
  // Merely opening a device can do something.
  if (!(await stat(path)).isFile()) throw NOT_PLAIN;
  const file = await open(path, FLAGS);
  try {
    if (!(await file.stat()).isFile()) throw NOT_PLAIN;
    if (!(await isStill(path, file))) throw new Error('it was moved while it was being opened');
    return await buffer(file.createReadStream({ end: limit - 1, autoClose: false }));
  } finally {
    await file.close();
  }
}

export async function readFile(hub: Driver, read: number, { folder, path, limit }: FileRequest): Promise<void> {
  try {
    // Not by `join`, which would take `..` away before the links ahead of it are resolved.
    const resolved = [await realpath(folder), await realpath(isAbsolute(path) ? path : folder + sep + path)] as const;
    const names = toJson(resolved.map((one) => one.split(sep).filter(Boolean)));
    if (!hub.run((core) => core.call('admit_file', read, names))) return;
    const bytes = await readPlain(resolved[1], limit);
    hub.run((core) => core.call('handle_file', read, bytes));
  } catch (error) {
    // Node's message ends with the resolved path, which is not the client's to learn.
    const why = (error as Error).message.replace(/, \w+ '.*/s, '');
    hub.run((core) => core.call('handle_file_error', read, why));
  }
}
