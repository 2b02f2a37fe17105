import type { AddressInfo } from 'node:net';
import { configure, variablesOf, type WuMcpConfig } from './config.js';
import { Core, toJson } from './core.js';
import { Hub } from './hub.js';

export interface PuenteOptions {
  /** By default the console, whose `error` writes to stderr. */
  logger?: { error(...args: unknown[]): void };
}

export interface WuMcpToolResult {
  content: ({ type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string })[];
  isError: boolean;
}

const hubs = new WeakMap<object, Hub>();

export function hubOf(puente: Puente): Hub {
  const hub = hubs.get(puente);
  if (!hub) throw new TypeError('Give a Puente, as `new Puente(loadConfig())` makes it');
  return hub;
}

async function call(hub: Hub, command: string, params: object, isTool: boolean): Promise<unknown> {
  if (typeof command !== 'string') throw new TypeError("A command is a bridge command's name, such as list_actions");
  return hub.call(toJson([command, JSON.stringify(params) ?? '', isTool]));
}

/** The relay's port. It starts to listen as it is made. */
export class Puente {
  readonly #hub: Hub;
  readonly #listening: Promise<void>;

  /** Port 0 takes any that is free. */
  constructor(config: WuMcpConfig, { logger = console }: PuenteOptions = {}) {
    if (typeof logger?.error !== 'function') throw new TypeError('A logger needs an error(...args) method');
    const core = new Core();
    const { listenHost: host, port } = configure(core, variablesOf(config));
    const log = { write: (line: string) => queueMicrotask(() => logger.error(`wu-mcp-server: ${line}`)) };
    this.#hub = new Hub(core, { host, port: config.port === 0 ? 0 : port }, log);
    hubs.set(this, this.#hub);
    this.#listening = this.#hub.listeners.listen();
    this.#listening.catch(() => this.close());
  }

  /** Resolves once it listens, and rejects if it cannot. It does not wait for a page. */
  async ready(): Promise<Puente> {
    await this.#listening;
    return this;
  }

  address(): AddressInfo | null {
    return this.#hub.listeners.address();
  }

  /** Whether a page is logged in now. */
  conectado(): boolean {
    return !!this.#hub.run((core) => core.call('is_connected'));
  }

  /** Sends a bridge command, such as `list_actions`. A rejection has a `code` and `mayHaveRun`. */
  enviar(command: string, params: object = {}): Promise<unknown> {
    return call(this.#hub, command, params, false);
  }

  /** Rejects the calls that are pending, and closes the port and every socket, for good. */
  close(): Promise<void> {
    return this.#hub.close();
  }
}

/** Gives what runs a bridge command, and answers as an MCP tool does. */
export function createCommandRunner(
  puente: Puente,
): (commandName: string, params?: object) => Promise<WuMcpToolResult> {
  const hub = hubOf(puente);
  return (commandName, params = {}) => call(hub, commandName, params, true) as Promise<WuMcpToolResult>;
}
