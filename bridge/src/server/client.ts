// One MCP client, on a stream in and a stream out.

import type { Readable, Writable } from 'node:stream';
import type { Hub, Party } from './hub.js';
import { Outlet } from './outlet.js';

export class Client implements Party {
  /** Resolves as soon as the input has ended or a write has failed. */
  readonly left: Promise<void>;
  /** Resolves once nothing more will be written. */
  readonly closed: Promise<void>;
  readonly #hub: Hub;
  readonly #handle: number;
  readonly #input: Readable;
  readonly #outlet: Outlet;
  /** What the core has not taken, because the client has left too much unread. */
  #untaken?: Buffer;
  #state: 'reading' | 'ending' | 'ended' = 'reading';
  #onLeft?: () => void;
  #onClosed?: () => void;

  constructor(hub: Hub, input: Readable, output: Writable) {
    const { core } = hub;
    const handle = core.call('open_client');
    [this.#hub, this.#handle, this.#input] = [hub, handle, input];
    this.left = new Promise((resolve) => (this.#onLeft = resolve));
    this.closed = new Promise((resolve) => (this.#onClosed = resolve));
    const take = (): Buffer | undefined => (core.call('poll_output', handle) ? core.output() : undefined);
    this.#outlet = new Outlet(output, take, () => hub.run(() => this.flush()));
    hub.clients.set(handle, this);
    input.on('data', (bytes: Buffer) => this.#state === 'reading' && hub.run(() => this.#offer(bytes)));
    for (const event of ['end', 'error']) input.on(event, () => this.endInput());
    output.on('error', () => this.cut());
  }

  #offer(bytes: Buffer): void {
    const taken = this.#hub.core.call('handle_input', this.#handle, bytes);
    const wasHeld = !!this.#untaken;
    this.#untaken = taken < bytes.length ? bytes.subarray(taken) : undefined;
    if (this.#untaken) this.#input.pause();
    else if (wasHeld) this.#input.resume();
  }

  /** Calls in flight are answered with an error, and then the client is closed. */
  endInput(): void {
    if (this.#state === 'reading') this.#state = 'ending';
    this.#hub.run(() => this.flush());
  }

  flush(): void {
    let isWritten = this.#outlet.flush();
    if (this.#untaken) this.#offer(this.#untaken);
    if (this.#state === 'ending' && !this.#untaken) {
      this.#state = 'ended';
      this.#hub.core.call('handle_input_end', this.#handle);
      this.#onLeft?.();
      isWritten = this.#outlet.flush();
    }
    if (this.#state === 'ended' && isWritten) this.cut();
  }

  cut(): void {
    if (!this.#hub.clients.delete(this.#handle)) return;
    this.#state = 'ended';
    this.#hub.run((core) => core.call('close_client', this.#handle));
    this.#onLeft?.();
    this.#onClosed?.();
  }
}
