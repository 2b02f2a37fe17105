// What a page and the dev server say to each other about saved files and the server's errors.
// All times are in ms, as the dev server's `Date.now()` counts.

/** Vite's events, with which a page makes sure that it has had every message that was sent before. */
export const PING_EVENT = 'wu-mcp:ping';
export const PONG_EVENT = 'wu-mcp:pong';

/** The dev servers whose hot updates a page can follow. */
export type BundlerName = 'vite' | 'next';

export interface NewsQuestion {
  savedSince?: number;
  /** A path as an agent wrote it. */
  file?: string;
  errorsSince?: number;
  /** A request has failed, so the answer may wait a moment for its error. */
  expectsError?: boolean;
}

/** A file as it is on disk. */
export interface Save {
  /** From the project's folder. */
  path: string;
  changedAt: number;
  /** From the folder that is served, as a bundler names it. */
  servedPath: string;
  /** Vite alone tells the rest. This is absent until it has sent its messages for this save. */
  validFrom?: number;
  /** The paths, without the base, under which a page may have loaded it. */
  urls?: string[];
  isOnServer?: boolean;
  /** A change to it restarts the dev server. */
  isConfig?: boolean;
}

export interface ServerError {
  at: number;
  /** Its first words, and the source line that threw. */
  headline: string;
}

export interface News {
  now: number;
  saves?: Save[];
  /** Or why there is no such file. */
  file?: Save | string;
  errors?: ServerError[];
}
