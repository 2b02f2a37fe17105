// Counts each component's renders, and their causes.

import { clock } from '../base/native-clock.js';

const SHORTEST_SHARE = 8;
const MOST_COMPONENTS = 2000;
const MOST_CAUSES = 20;

export interface Lines {
  source?: string;
  /** Where its parent renders it, and so gives it its props. */
  usedAt?: string;
}

export interface Tallied {
  name: string;
  count: number;
  /** In its own code, where the framework measures that. */
  ms: number;
  causes: Record<string, number>;
  isMemoised?: boolean;
  /** A library's inner part, which no line of the app names. */
  isInner?: boolean;
  /** Absent for a component of an earlier document. */
  locate?: () => Promise<Lines>;
}

/** A component's share of one commit, where that is long. */
export interface Rendering {
  start: number;
  ms: number;
  component: Tallied;
}

export type Subject = Omit<Tallied, 'count' | 'ms' | 'causes'>;

export const MOUNTED = 'mounted';
export const NEEDLESS = 'new but equal';

export class Tally {
  readonly components = new Map<unknown, Tallied>();
  readonly renderings: Rendering[] = [];

  /** `describe` is called once for each `kind`. */
  count(kind: unknown, describe: () => Subject, causes: string[]): Tallied | undefined {
    if (!this.components.has(kind) && this.components.size < MOST_COMPONENTS)
      this.components.set(kind, { ...describe(), count: 0, ms: 0, causes: {} });
    const tallied = this.components.get(kind);
    if (!tallied) return undefined;
    tallied.count++;
    for (const cause of causes)
      if (cause in tallied.causes || Object.keys(tallied.causes).length < MOST_CAUSES)
        tallied.causes[cause] = (tallied.causes[cause] ?? 0) + 1;
    return tallied;
  }

  /** For a commit that has just ended. */
  time(component: Tallied, ms: number): void {
    component.ms += ms;
    if (ms >= SHORTEST_SHARE && this.renderings.length < MOST_COMPONENTS)
      this.renderings.push({ start: clock.sinceStart(), ms, component });
  }
}
