// The port, and its twin on IPv6.

import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import type { Driver } from './driver.js';

export const isTaken = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'EADDRINUSE';

export class Listeners {
  readonly #hub: Driver;
  readonly #address: { host: string; port: number };
  readonly #servers: Server[] = [];
  #isClosed = false;

  constructor(hub: Driver, address: { host: string; port: number }) {
    [this.#hub, this.#address] = [hub, address];
  }

  address(): AddressInfo | null {
    return (this.#servers[0]?.address() as AddressInfo | undefined) ?? null;
  }

  async #bind(address: { host: string; port: number }): Promise<AddressInfo> {
    const hub = this.#hub;
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      hub.run((core) => hub.serve(core.call('accept', 0, socket.remoteAddress ?? ''), socket));
    });
    await once(server.listen({ ...address, exclusive: true }), 'listening');
    // An `accept` that fails, as when no file descriptor is left, costs only its own connection.
    this.#servers.push(server.on('error', () => {}));
    if (!this.#isClosed) return server.address() as AddressInfo;
    this.close();
    throw new Error('The relay was closed before it could listen');
  }

  /** Throws the system's error. */
  async listen(): Promise<void> {
    const { address, port } = await this.#bind(this.#address);
    const twin = this.#hub.run((core) => (core.call('handle_listening', port, address), core.json<string | null>()));
    // Some machines have no IPv6.
    await (twin &&
      this.#bind({ host: twin, port }).catch(
        (error) => isTaken(error) && this.#hub.run((core) => core.call('handle_twin_taken')),
      ));
  }

  /** For a relay that shares the port, whose holder may have gone. */
  async takePort(): Promise<void> {
    await this.listen().catch(() => this.#hub.run((core) => core.call('handle_port_taken')));
  }

  /** The twin goes first, so that whoever takes the port next finds it free too. */
  close(): void {
    this.#isClosed = true;
    for (const server of this.#servers.splice(0).reverse()) server.close();
  }
}
