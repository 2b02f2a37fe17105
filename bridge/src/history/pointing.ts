// Alt+Shift+click points at an element, in place of clicking it.

import { carryOver, takeOver } from '../base/carry-over.js';
import { clip } from '../base/mask.js';
import type { Fields } from '../base/util.js';
import type { Call } from '../page/page.js';
import { isControl } from '../read/controls.js';
import { boxOf, within } from '../read/dom.js';
import { query } from '../read/find.js';
import { labelOf } from '../read/label.js';
import { print } from '../read/lines.js';
import { outline } from '../read/outline.js';
import { type Pointed, pointing } from '../read/pointed.js';
import { showRef } from '../read/shown.js';
import { closest, isVisible, lineage } from '../read/tree.js';
import { selectorOf } from './locator.js';
import { type Listen, targetOf } from './real-events.js';

const MEMORY = 'pointed';
const MOST_SEARCHED = 500;
const MOST_TOLD = 16;
const OUTLINE = { outline: '3px solid #e0309a', outlineOffset: '-2px' };

/** An animation that has ended and keeps its styles. It needs no element of ours, and shows inside a modal too. */
let shown: Animation | undefined;

function outlineOnly(element?: Element): void {
  shown?.cancel();
  shown = element && Element.prototype.animate.call(element, [OUTLINE, OUTLINE], { fill: 'forwards' });
}

/** For as long as `work` reads or draws the page. */
export async function withoutOutline<Result>(work: () => Promise<Result>): Promise<Result> {
  const effect = shown?.effect as KeyframeEffect | undefined;
  const target = effect?.target;
  if (effect) effect.target = null;
  try {
    return await work();
  } finally {
    if (effect && target) effect.target = target;
  }
}

/** A disabled control often lets the pointer through, so that the event's target is round it. */
function elementAt(event: PointerEvent): Element {
  const isUnder = (element: Element): boolean => {
    const { left, right, top, bottom } = boxOf(element);
    return event.clientX >= left && event.clientX <= right && event.clientY >= top && event.clientY <= bottom;
  };
  const passed = within(targetOf(event), ':disabled,[aria-disabled=true],[disabled]').slice(0, MOST_SEARCHED);
  const part = passed.findLast((one) => isUnder(one) && isVisible(one)) ?? targetOf(event);
  return lineage(part).find(isControl) ?? closest(part, 'svg') ?? part;
}

const isPointing = ({ altKey, shiftKey, ctrlKey, metaKey, button }: MouseEvent): boolean =>
  altKey && shiftKey && !ctrlKey && !metaKey && !button;

export function watchPointing(listen: Listen, stop: AbortSignal): void {
  const state = pointing();
  state.current ??= takeOver<Pointed>(MEMORY);
  /** From the press to the click, whenever the keys are let go. */
  let isSwallowing = false;
  function swallow(event: Event): void {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  listen('pointerdown', (event) => {
    isSwallowing = isPointing(event);
    if (!isSwallowing) return outlineOnly();
    swallow(event);
    const element = elementAt(event);
    state.current = {
      element: new WeakRef(element),
      selector: selectorOf(element),
      path: location.pathname,
      toldTo: [],
    };
    outlineOnly(element);
  });
  // A click by the keyboard has no `detail`.
  for (const type of ['mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'] as const)
    listen(type, (event) => isSwallowing && (type === 'pointerup' || event.detail > 0) && swallow(event));

  addEventListener('pagehide', () => state.current && carryOver(MEMORY, { ...state.current, element: undefined }), {
    signal: stop,
  });
  stop.addEventListener('abort', () => {
    outlineOnly();
    state.current = undefined;
  });
}

async function sourceOf(element: Element, { page }: Call): Promise<string | undefined> {
  if (!page.host.allows('readComponents')) return undefined;
  const { componentOf } = await import('../inspect/element.js');
  return ((await componentOf(page, element)).component as { source?: string } | undefined)?.source;
}

/** For `meanwhile`, once for each client. */
export async function takePointed(call: Call): Promise<Fields | undefined> {
  const { current } = pointing();
  if (!current || current.toldTo.includes(call.client.tag) || !call.page.host.allows('readDOM')) return undefined;
  const [element] = query('pointed');
  if (!element) return undefined;
  current.toldTo = [...current.toldTo.slice(1 - MOST_TOLD), call.client.tag];
  const [item] = isControl(element)
    ? outline(element, { isPassword: call.page.secrets.isPassword, withBackdrop: true })
    : [];
  return {
    line: item ? clip(print({ item, inlined: [], depth: 0 }), 200) : labelOf(element).replace(/ \[ref=e\d+\]$/, ''),
    ref: showRef(element).replace('ref=', ''),
    source: clip((await sourceOf(element, call)) ?? '', 150) || undefined,
  };
}
