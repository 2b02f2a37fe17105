// A command may have lain in the socket while a dialog or a debugger held the page, with its cancel right behind it.

import { clock } from '../base/native-clock.js';

/** It doubles with each question, so that a busy page gets through too. */
const FIRST_PATIENCE = 100;

/** Resolves once the relay has just said that the command may start. `ask` gives how many ms the call has left. */
export async function askUntilFresh(ask: () => Promise<number>): Promise<void> {
  for (let patience = FIRST_PATIENCE; ; patience *= 2) {
    const asked = clock.now();
    // That time counts from before the question, which needs no common clock.
    const left = await ask();
    if (clock.now() - asked < Math.min(patience, left)) return;
  }
}
