// One instance of the core, built for WebAssembly. bridge/wasm has the other side of these calls.

import { randomFillSync } from 'node:crypto';
import { readFileSync } from 'node:fs';

/** Each takes the time and a handle. */
export type Method =
  | `poll_${'task' | 'timeout' | 'event' | 'bytes' | 'output' | 'outcome'}`
  | `handle_${'timeout' | 'listening' | 'twin_taken' | 'port_taken' | 'bytes' | 'disconnect'}`
  | `handle_${'input' | 'input_end' | 'file' | 'file_error'}`
  | `is_${'finished' | 'connected' | 'origin_allowed' | 'reserved_event'}`
  | `${'open' | 'close'}_client`
  | 'constants'
  | 'configure'
  | 'share_port'
  | 'shut_down'
  | 'accept'
  | 'admit_file'
  | 'call';

type Exports = Record<Method, (now: number, handle: number) => number> & {
  memory: WebAssembly.Memory;
  input(length: number): number;
  output(): number;
  output_length(): number;
};

export const TASK = { send: 1, write: 2, cut: 3, listen: 4, dial: 5, read: 6, changed: 7, kinds: 8 } as const;

/** After one, the instance's memory cannot be trusted. */
export class CoreFailure extends Error {
  constructor(cause: unknown) {
    const why = `The relay's WebAssembly core has stopped (${String(cause)}): it ran out of memory, or met a fault of ours`;
    super(`${why}. Start the relay again`, { cause });
  }
}

let compiled: WebAssembly.Module | undefined;

export class Core {
  readonly #exports: Exports;
  #memory = Buffer.alloc(0);
  #failure?: CoreFailure;

  constructor() {
    compiled ??= new WebAssembly.Module(readFileSync(new URL('relay.wasm', import.meta.url)));
    const fill_random = (place: number, length: number): void =>
      void randomFillSync(this.#bytes(), place >>> 0, length);
    this.#exports = new WebAssembly.Instance(compiled, { host: { fill_random } }).exports as Exports;
  }

  /** A view of the memory is emptied when that grows. */
  #bytes(): Buffer {
    if (!this.#memory.length) this.#memory = Buffer.from(this.#exports.memory.buffer);
    return this.#memory;
  }

  call(method: Method, handle = 0, given?: Uint8Array | string): number {
    if (this.#failure) throw this.#failure;
    try {
      if (given !== undefined) {
        const bytes = typeof given === 'string' ? Buffer.from(given) : given;
        const place = this.#exports.input(bytes.length) >>> 0;
        this.#bytes().set(bytes, place);
      }
      return this.#exports[method](performance.now(), handle);
    } catch (error) {
      throw (this.#failure = new CoreFailure(error));
    }
  }

  /** A copy of the bytes that the last call gave, if it gave any. */
  output(): Buffer | undefined {
    const length = this.#exports.output_length();
    const place = length && this.#exports.output() >>> 0;
    return length ? Buffer.from(this.#bytes().subarray(place, place + length)) : undefined;
  }

  json<Value>(): Value {
    return JSON.parse(String(this.output())) as Value;
  }
}

/** JSON that Rust can read, which half of a surrogate pair is not. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value, (_key, part: unknown) => (typeof part === 'string' ? Buffer.from(part).toString() : part));

export interface Constants {
  version: string;
  help: string;
  outputGrace: number;
  exitGrace: number;
  /** The start of a sentence, which the system's error ends. */
  cannotListen: string;
}

export function constantsOf(core: Core): Constants {
  core.call('constants');
  return core.json();
}
