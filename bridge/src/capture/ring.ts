/** The latest entries, up to a fixed number. */
export class Ring<Entry> {
  readonly entries: Entry[] = [];
  /** How many there have been, the dropped ones too. */
  count = 0;
  readonly #capacity: number;
  #recording = false;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** What is still kept of those that came after `count` was `mark`. */
  since(mark: number): Entry[] {
    return this.entries.slice(Math.max(0, this.entries.length - (this.count - mark)));
  }

  /** Runs `work`, which reads the app's objects, so it may throw or log; neither reaches the app. */
  quietly<Value>(work: () => Value): Value | undefined {
    if (this.#recording) return undefined;
    this.#recording = true;
    try {
      return work();
    } catch {
      return undefined;
    } finally {
      this.#recording = false;
    }
  }

  /** Adds what `make` returns, which is run quietly. */
  record(make: () => Entry): Entry | undefined {
    return this.quietly(() => {
      const entry = make();
      this.count++;
      if (this.entries.push(entry) > this.#capacity) this.entries.shift();
      return entry;
    });
  }
}

export const latest = <Entry>(entries: Entry[], limit: number): Entry[] => entries.slice(-Math.max(1, limit));
