// Who set off the code that is running now. A page has no way to carry that through an `await`, so a cause is held
// for the rest of its callback and for the promises that resolve straight after it.

/** A `message` came from a server or another window, and may answer the act. `undefined` is where it cannot be told. */
export type Cause = 'act' | 'background' | 'message' | undefined;

/** An `await` takes up to three. */
const MICROTASKS_HELD = 300;

let current: Cause;
let turn = 0;
let isOwnInputNow: (() => boolean) | undefined;

/** Whether the browser is dispatching an event that an act asked it for. To the page that looks like a person's. */
export const isInOwnInput = (): boolean => !!isOwnInputNow?.();

export function recogniseOwnInput(test: () => boolean, stop: AbortSignal): void {
  isOwnInputNow = test;
  stop.addEventListener('abort', () => (isOwnInputNow = undefined));
}

export const heldCause = (): Cause => current ?? (isInOwnInput() ? 'act' : undefined);

async function releaseLater(mine: number): Promise<void> {
  // eslint-disable-next-line @typescript-eslint/await-thenable -- an app may have replaced Promise
  for (let hops = 0; hops < MICROTASKS_HELD && mine === turn; hops++) await undefined;
  if (mine === turn) current = undefined;
}

export function enter(cause: Cause): void {
  current = cause;
  turn++;
  if (cause) void releaseLater(turn);
}
