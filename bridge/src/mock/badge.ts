// The badge that tells the person of mocks in their tab, and lets them end those.

import { BADGE_TAG } from '../read/tree.js';

const LOOK = `all: initial; position: fixed; inset: auto auto 8px 50%; translate: -50%; z-index: 2147483647; padding: 6px 12px;
  border-radius: 16px; font: 600 13px system-ui; background: #ffd34d; color: #000; box-shadow: 0 1px 6px #0006; cursor: pointer;
  outline: revert; pointer-events: auto`;
/** The app would take these for a click outside its menu or dialog. */
const KEPT_FROM_APP = ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'focusin', 'keydown'];

let shown: HTMLButtonElement | undefined;
/** How many commands want it out of their way, and how many out of sight. */
const wishes = { inert: 0, hidden: 0 };

function followWishes(): void {
  if (!shown) return;
  shown.inert = wishes.inert > 0;
  shown.style.visibility = wishes.hidden ? 'hidden' : 'visible';
}

/** For as long as `work` points at the page, or draws it. */
export async function withBadge<Result>(how: keyof typeof wishes, work: () => Promise<Result>): Promise<Result> {
  wishes[how]++;
  followWishes();
  try {
    return await work();
  } finally {
    wishes[how]--;
    followWishes();
  }
}

export class Badge {
  readonly #host = document.createElement(BADGE_TAG);
  readonly #button = document.createElement('button');
  /** A framework that renders the whole document may take it away. */
  readonly #keeper = new MutationObserver(() => this.#place());

  constructor(onPress: () => void) {
    // Set from a script, which a Content-Security-Policy allows.
    this.#host.style.cssText = 'display: contents !important';
    this.#button.style.cssText = LOOK;
    this.#button.popover = 'manual';
    this.#button.addEventListener('click', ({ isTrusted }) => isTrusted && onPress());
    for (const type of KEPT_FROM_APP) this.#button.addEventListener(type, (event) => event.stopPropagation());
    this.#host.attachShadow({ mode: 'open' }).append(this.#button);
  }

  #place(): void {
    if (shown !== this.#button || this.#host.isConnected) return;
    // Outside the body, where no selector or layout of the app counts it.
    document.documentElement.append(this.#host);
    (this.#button as Partial<HTMLElement>).showPopover?.();
    this.#keeper.observe(document.documentElement, { childList: true });
  }

  show(text: string, details: string): void {
    Object.assign(this.#button, { textContent: text, title: details });
    shown = this.#button;
    followWishes();
    if (document.readyState === 'complete') this.#place();
    else addEventListener('load', () => this.#place(), { once: true });
  }

  hide(): void {
    if (shown === this.#button) shown = undefined;
    this.#keeper.disconnect();
    this.#host.remove();
  }
}
