#!/usr/bin/env node
// `npx wu-mcp-server`: starts the native relay that fits this machine, or else runs the WebAssembly one.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PLATFORM = `${process.platform}-${process.arch}`;
const PROGRAM = process.platform === 'win32' ? 'wu-mcp-server.exe' : 'wu-mcp-server';
/** Keeps a launcher from starting a wrapper that starts it again. */
const TRIED = 'WU_MCP_LAUNCHER_TRIED';

/** The package's own binary, and then those on the PATH, which npm's scripts would find if we did not hide them. */
function candidates(): string[] {
  const own = fileURLToPath(new URL(`../native/${PLATFORM}/${PROGRAM}`, import.meta.url));
  const installed = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => folder && !folder.includes('node_modules'))
    .map((folder) => join(folder, PROGRAM))
    .filter((path) => existsSync(path) && !realpathSync(path).endsWith('.js'));
  const tried = process.env[TRIED]?.split(delimiter) ?? [];
  return [own, ...installed].filter((path) => existsSync(path) && !tried.includes(path));
}

async function runRelay(args: string[]): Promise<number | undefined> {
  let cause = `this package has no relay for ${PLATFORM}`;
  for (const program of candidates()) {
    process.env[TRIED] = [process.env[TRIED], program].join(delimiter);
    const relay = spawn(program, args, { stdio: 'inherit' });
    try {
      await once(relay, 'spawn');
    } catch (error) {
      cause = `${program} does not run on this machine (${(error as NodeJS.ErrnoException).code})`;
      continue;
    }
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => relay.kill(signal));
    const [code, signal] = (await once(relay, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  }
  return (await import('./portable.js')).runPortable(args, cause);
}

const args = process.argv.slice(2);
try {
  if (args[0] === 'script') await (await import('./script.js')).serveScript(args.slice(1));
  else process.exitCode = await runRelay(args);
} catch (error) {
  console.error(`wu-mcp-server: ${(error as Error).message}`);
  process.exitCode = 1;
}
