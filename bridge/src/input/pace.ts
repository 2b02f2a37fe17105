/** How a gesture of several steps keeps step with the page. */
export interface Pace {
  signal: AbortSignal;
  /** Resolves once the page has done what the last step set off, or after `cap` ms. */
  lull(cap: number): Promise<void>;
}
