// Whether the changes at one place of the page are that place's own doing, as a clock's are.

/** Of a place that has changed for no cause that we can trace to the act. */
export interface History {
  /** In how many batches of changes, and when the first and the last came. */
  count: number;
  first: number;
  last: number;
  /** Each time only digits changed, and no message from outside brought them. */
  isLikeClock: boolean;
  /** It changed for a request that is made again and again. */
  isPolled: boolean;
  /** It changed for a message, though the act had asked for nothing. */
  isPushed: boolean;
  /** It changed just before the act, too. */
  wasChanging: boolean;
}

/** A place that changes this often never rests. */
export const RESTLESS = 3;
/** A busy page may miss some beats. */
const SLACK = 1000;

export const isStillChanging = ({ count, first, last }: History, now: number): boolean =>
  now - last < SLACK + (count > 1 ? (RESTLESS * (last - first)) / (count - 1) : 0);

/** Enough to leave it out of an act's `changes`. If that was wrong, the place comes to rest and `meanwhile` has it. */
export const seemsOwnDoing = ({ count, isLikeClock, isPolled, isPushed, wasChanging }: History): boolean =>
  isLikeClock || isPolled || isPushed || (wasChanging && count > 1);

/** Enough to leave it out of `meanwhile` as well, for as long as it goes on. */
export const isOwnDoing = ({ count, isLikeClock, isPolled, isPushed, wasChanging }: History): boolean =>
  isPolled ||
  count >= (isLikeClock && wasChanging ? 1 : isPushed || wasChanging ? 2 : isLikeClock ? RESTLESS : Infinity);
