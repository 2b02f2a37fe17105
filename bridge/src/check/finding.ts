/** One fault, before its source lines are looked up. */
export interface Finding {
  kind: string;
  /** 0 is the worst. */
  rank: number;
  element?: Element;
  /** Made only for a finding that is shown, since it hands out refs. */
  message: () => string;
  /** Where the rule that causes it may be: the first of these that a rule or a `style` sets counts. */
  suspects?: Suspect[];
  /** Findings of one kind that have the same are repeats. */
  likeness: string;
  /** Findings that have the same are one fault, wherever they are written. */
  cause?: unknown;
}

export interface Findings {
  found: Finding[];
  /** What was not looked at, in words. */
  skipped: string[];
}

export type Suspect = [element: Element, longhands: RegExp];

export const RANKS = { critical: 0, serious: 1, moderate: 2, minor: 3 };

export const px = (length: number): string => `${Math.round(length)} px`;
