// The relay as a process: its variables, stdio and signals.

import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from './client.js';
import { ConfigError, configure, type Variables } from './config.js';
import { type Constants, constantsOf, Core } from './core.js';
import { Hub } from './hub.js';
import { isTaken } from './listeners.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

async function exitWhenDone(hub: Hub, client: Client, signalled: Promise<void>, graces: Constants): Promise<void> {
  await Promise.race([client.left, signalled]);
  client.endInput();
  await hub.close();
  await Promise.race([client.closed, sleep(graces.outputGrace), signalled.then(() => sleep(graces.exitGrace))]);
  await Promise.race([new Promise((resolve) => process.stderr.write('', resolve)), sleep(graces.exitGrace)]);
  process.exit((await hub.stopped) ? 1 : 0);
}

/**
 * Serves MCP on stdio, and shares the port if another relay has it. It resolves once it has started, and rejects for a
 * setting that is not valid. The process ends with its input, or on SIGINT or SIGTERM.
 */
export async function main(env: Variables = process.env): Promise<void> {
  const [core, { stdin, stdout, stderr }] = [new Core(), process];
  const [{ listenHost: host, port }, constants] = [configure(core, env), constantsOf(core)];
  const log = {
    write: (line: string) => stderr.write(`wu-mcp-server: ${line}\n`),
    isFull: () => stderr.writableNeedDrain,
  };
  const hub = new Hub(core, { host, port }, log);
  stderr.on('error', () => {}).on('drain', () => hub.run(() => hub.writeLog()));
  try {
    await hub.listeners.listen();
  } catch (error) {
    if (!isTaken(error)) throw new ConfigError(constants.cannotListen + (error as NodeJS.ErrnoException).code);
    hub.run(() => core.call('share_port'));
  }
  const signalled = new Promise<void>((resolve) => SIGNALS.forEach((signal) => process.on(signal, () => resolve())));
  void exitWhenDone(hub, new Client(hub, stdin, stdout), signalled, constants);
}
