import type { Writable } from 'node:stream';

const NOTHING = Buffer.alloc(0);

/** Takes bytes from the core only as fast as the stream does, so that what waits stays there, where it is bounded. */
export class Outlet {
  readonly #stream: Writable;
  readonly #take: () => Buffer | undefined;
  readonly #onRoom: () => void;
  #isWaiting = false;

  /** `onRoom` is called once a write that had to wait has left. */
  constructor(stream: Writable, take: () => Buffer | undefined, onRoom: () => void) {
    [this.#stream, this.#take, this.#onRoom] = [stream, take, onRoom];
  }

  /** Gives whether all has been written. */
  flush(): boolean {
    const stream = this.#stream;
    for (let bytes; !this.#isWaiting && stream.writable && (bytes = this.#take());) {
      stream.write(bytes);
      // Most writes leave at once, and need no callback.
      if (!stream.writableLength) continue;
      this.#isWaiting = true;
      stream.write(NOTHING, () => {
        this.#isWaiting = false;
        this.#onRoom();
      });
    }
    return !this.#isWaiting;
  }
}
