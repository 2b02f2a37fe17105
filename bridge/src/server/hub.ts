// The relay on Node's event loop. After each thing that happens, it does the tasks that the core gives.

import { connect, type NetConnectOpts, type Socket } from 'node:net';
import { type Core, CoreFailure, TASK } from './core.js';
import type { Driver } from './driver.js';
import { type FileRequest, readFile } from './files.js';
import { Listeners } from './listeners.js';
import { Outlet } from './outlet.js';

export interface Log {
  write(line: string): void;
  /** Lines then wait in the core, which keeps only the newest. */
  isFull?(): boolean;
}

/** A socket or an MCP client. */
export interface Party {
  flush(): void;
  /** The core has failed, or has forgotten it. */
  cut(): void;
}

type Outcome = { result: unknown } | { error: { message: string } };

export class Hub implements Driver {
  readonly core: Core;
  readonly listeners: Listeners;
  readonly clients = new Map<number, Party>();
  /** Resolves once the relay has shut down and no socket is left, with the cause if that was the core's failure. */
  readonly stopped: Promise<CoreFailure | undefined>;
  readonly #log: Log;
  readonly #sockets = new Map<number, Party>();
  readonly #callers = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #onStopped?: (failure?: CoreFailure) => void;
  #timer?: NodeJS.Timeout;
  #wakesAt = Infinity;
  #isBusy = false;
  #isStopping = false;
  #failure?: CoreFailure;

  constructor(core: Core, address: { host: string; port: number }, log: Log) {
    [this.core, this.#log] = [core, log];
    this.listeners = new Listeners(this, address);
    this.stopped = new Promise((resolve) => (this.#onStopped = resolve));
  }

  /** Runs `step` on the core, and then the tasks that follow from it. Gives nothing once the core has failed. */
  run<Value>(step: (core: Core) => Value): Value | undefined {
    const isOutermost = !this.#isBusy;
    this.#isBusy = true;
    try {
      const value = step(this.core);
      if (isOutermost) this.#doTasks();
      return value;
    } catch (error) {
      if (!(error instanceof CoreFailure)) throw error;
      return void this.#fail(error);
    } finally {
      this.#isBusy = !isOutermost;
    }
  }

  #doTasks(): void {
    const { core } = this;
    for (let task; (task = core.call('poll_task'));) {
      const [kind, handle] = [task % TASK.kinds, Math.floor(task / TASK.kinds)];
      if (kind === TASK.send) this.#sockets.get(handle)?.flush();
      else if (kind === TASK.write) this.clients.get(handle)?.flush();
      else if (kind === TASK.cut) this.#sockets.get(handle)?.cut();
      else if (kind === TASK.listen) void this.listeners.takePort();
      else if (kind === TASK.dial) this.serve(handle, connect({ ...core.json<NetConnectOpts>(), allowHalfOpen: true }));
      else if (kind === TASK.read) void readFile(this, handle, core.json<FileRequest>());
      else if (kind === TASK.changed) this.writeLog();
    }
    for (let call; this.#callers.size && (call = core.call('poll_outcome'));) this.#settle(call);
    this.#keepTime(core.call('poll_timeout'));
    if (this.#isStopping && core.call('is_finished')) this.#stop();
  }

  writeLog(): void {
    while (!this.#log.isFull?.() && this.core.call('poll_event')) this.#log.write(this.core.json());
  }

  /** A timer that comes too early does no harm, so it is set again only for a sooner time. */
  #keepTime(time: number): void {
    if (time >= this.#wakesAt || !this.#onStopped) return;
    clearTimeout(this.#timer);
    this.#wakesAt = time;
    const wake = (): void => {
      this.#wakesAt = Infinity;
      this.run((core) => core.call('handle_timeout'));
    };
    this.#timer = setTimeout(wake, Math.min(Math.max(0, Math.ceil(time - performance.now())), 2 ** 31 - 1));
  }

  serve(handle: number, socket: Socket): void {
    const { core } = this;
    let isLast = false;
    const take = (): Buffer | undefined => {
      if (core.call('poll_bytes', handle)) isLast = true;
      return core.output();
    };
    const outlet = new Outlet(socket, take, () => this.run(party.flush));
    const party = {
      flush: (): void => void (outlet.flush() && isLast && socket.end()),
      cut: (): void => {
        socket.destroy();
        if (this.#sockets.delete(handle)) this.run(() => core.call('handle_disconnect', handle));
      },
    };
    this.#sockets.set(handle, party);
    socket.setNoDelay().on('data', (bytes) => this.run(() => core.call('handle_bytes', handle, bytes)));
    for (const event of ['end', 'error', 'close']) socket.on(event, party.cut);
    party.flush();
  }

  /** `request` is what the core's `call` takes. */
  call(request: string): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.run((core) => {
        const call = core.call('call', 0, request);
        this.#callers.set(call, { resolve, reject });
        if (!call) this.#settle(call);
      });
      if (this.#failure) reject(this.#failure);
    });
  }

  #settle(call: number): void {
    const [caller, outcome] = [this.#callers.get(call), this.core.json<Outcome>()];
    this.#callers.delete(call);
    if ('result' in outcome) caller?.resolve(outcome.result);
    else caller?.reject(Object.assign(new Error(outcome.error.message), outcome.error));
  }

  /** Fails every call, and closes the port and every socket. Clients may still have output. */
  async close(): Promise<void> {
    this.listeners.close();
    this.#isStopping = true;
    this.run((core) => core.call('shut_down'));
    await this.stopped;
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#onStopped?.(this.#failure);
    this.#onStopped = undefined;
  }

  #fail(failure: CoreFailure): void {
    if (this.#failure) return;
    this.#failure = failure;
    this.#log.write(failure.message);
    this.listeners.close();
    for (const caller of this.#callers.values()) caller.reject(failure);
    for (const party of [...this.#sockets.values(), ...this.clients.values()]) party.cut();
    this.#stop();
  }
}
