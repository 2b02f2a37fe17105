// A field that wu_fill has set, and whether it still holds that.

import { quote, REDACTED } from '../base/mask.js';
import { describeElement } from '../base/util.js';
import { selectionIn } from '../input/select.js';
import { isUndone, type Typed } from '../input/typing.js';
import { attributeOf, is, isConnected } from '../read/dom.js';
import type { Kind } from './control.js';
import { isOn } from './toggles.js';

export interface Entered {
  note?: string;
  /** Whether a mask left some of the text out. */
  isTrimmed: boolean;
  /** What it holds, for a sentence. */
  holds(): string;
  isUndone(): boolean;
}

function stateOf(kind: Kind, element: Element): string {
  if (is(element, 'select')) return selectionIn(element).join(', ');
  if (kind === 'toggle') return String(isOn(element));
  if (kind === 'slider') return is(element, 'input') ? element.value : (attributeOf(element, 'aria-valuenow') ?? '');
  return '';
}

/** `outcome` is what the setter gave: a note, or what it typed. */
export function entered(kind: Kind, element: Element, outcome: string | Typed | void, isSecret: boolean): Entered {
  if (typeof outcome === 'object') {
    return {
      note: outcome.verdict === 'as asked' ? undefined : `${describeElement(element)} changed the text as it was typed`,
      isTrimmed: outcome.verdict === 'trimmed',
      holds: () => (isSecret ? REDACTED : quote(outcome.read() ?? outcome.value, 300)),
      isUndone: () => isUndone(outcome),
    };
  }
  const state = stateOf(kind, element);
  return {
    note: outcome ?? undefined,
    isTrimmed: false,
    holds: () => quote(stateOf(kind, element), 300),
    isUndone: () => isConnected(element) && stateOf(kind, element) !== state,
  };
}
