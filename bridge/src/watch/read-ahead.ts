import { nextTask } from './clock.js';

const QUIET_TASKS = 5;

/** Resolves once some tasks in a row have brought no frame. That finds a waiting cancel from a relay too old to ask. */
export async function readAhead(framesRead: () => number): Promise<void> {
  for (let quiet = 0; quiet < QUIET_TASKS;) {
    const before = framesRead();
    await nextTask();
    quiet = before === framesRead() ? quiet + 1 : 0;
  }
}
