import type { Hands } from '../input/hands.js';
import type { Candidates } from '../read/find.js';

/** What setting a control needs of the act that it is a part of. */
export interface FormHands extends Hands {
  /** Awaits a part of the control, such as an option. */
  find(aim: { search(): Candidates; choose(candidates: Candidates): Element }): Promise<Element>;
}
