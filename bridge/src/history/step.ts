import type { Fields } from '../base/util.js';

/** A call that `wu_run` can repeat, with what followed it. It is plain data, since it outlasts its document. */
export interface Step {
  by: 'person' | 'agent';
  tool: string;
  args: Fields;
  at: number;
  /** Where the page was, from its origin on. */
  url: string;
  /** The selectors of the frames round its element, the outermost first. */
  frames?: string[];
  /** For `wu_fill`, which kind of control each field is. */
  kinds?: string[];
  /** With their stacks. */
  errors?: { message: string; timestamp: number }[];
  requests?: Fields[];
  /** The error of an agent's call. */
  failed?: string;
  /** Why a replay may differ. */
  note?: string;
}
