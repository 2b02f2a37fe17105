// Has the browser that `wu_open` started make an event, as it does for a person's hand.

import type { OwnBrowser, Request } from '../base/own-browser.js';
import { attachedPages } from '../page/connection-state.js';
import { nearRoots } from '../read/tree.js';
import { enter, heldCause, recogniseOwnInput } from '../watch/cause.js';
import { FRAME, pause } from '../watch/clock.js';
import type { Modifiers } from './keys.js';

/** All that follows at once from a hand. */
// prettier-ignore
const EVENTS = [
  ...['over', 'enter', 'move', 'down', 'up', 'out', 'leave'].flatMap((step) => [`pointer${step}`, `mouse${step}`]),
  ...['', 'start', 'enter', 'over', 'leave', 'end'].map((step) => `drag${step}`),
  'pointercancel', 'click', 'auxclick', 'dblclick', 'contextmenu', 'wheel', 'drop', 'touchstart', 'touchmove', 'touchend',
  'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change', 'cut', 'copy', 'paste', 'focus', 'blur', 'focusin',
  'focusout', 'invalid', 'submit', 'reset', 'cancel',
];

/** As the browser's protocol counts them. */
export const bitsOf = ({ altKey, ctrlKey, metaKey, shiftKey }: Modifiers = {}): number =>
  [altKey, ctrlKey, metaKey, shiftKey].reduce((bits, isHeld, place) => bits | (Number(!!isHeld) << place), 0);

/** An action may ask for the person's consent, and the app tells that by `isTrusted`, which these events have too. */
export const mayAwaitConsent = (): boolean =>
  [...attachedPages()].some(({ host, actionsRunning }) => actionsRunning || host.awaitsConsent());

export const allViews = (): Window[] => nearRoots().flatMap((root) => (root as Document).defaultView ?? []);

/** Calls back once the app has had each event of this type, wherever it stops it, and before the default action. */
export function afterApp(view: Window, type: string, stop: AbortSignal, listener: (event: Event) => void): void {
  const options = { signal: stop, passive: false };
  function follow(event: Event): void {
    const isLast = (heard: Event): boolean => heard === event && (heard.currentTarget === view || heard.cancelBubble);
    for (const node of event.isTrusted ? event.composedPath() : [])
      EventTarget.prototype.addEventListener.call(node, type, (heard) => isLast(heard) && listener(heard), options);
  }
  view.addEventListener(type, follow, { ...options, capture: true });
}

export class RealInput {
  readonly #browser: OwnBrowser;
  #act?: { end: AbortController; leaving: Promise<unknown> };
  #underWay = 0;

  constructor(browser: OwnBrowser) {
    this.#browser = browser;
  }

  /** Resolves once the page has had the events, or `until` does if that is later. */
  async send(request: Request, params: object = {}, until?: () => Promise<unknown>): Promise<void> {
    const [cause, { leaving }] = [heldCause(), (this.#act ??= this.#listen())];
    // Nothing depends on a key's release, so a page that is being left does not wait for it.
    const isRelease = 'type' in params && params.type === 'keyUp';
    this.#underWay++;
    try {
      await Promise.race([
        this.#browser.ask(request, params).then(until),
        leaving.then(() => (isRelease ? undefined : pause(FRAME))),
      ]);
    } finally {
      this.#underWay--;
      if (cause) enter(cause);
    }
  }

  #listen(): { end: AbortController; leaving: Promise<unknown> } {
    const end = new AbortController();
    const options = { capture: true, passive: true, signal: end.signal };
    let heard: Event[] = [];
    const isDispatched = ({ eventPhase }: Event): boolean => eventPhase !== Event.NONE;
    const claim = (event: Event): void => {
      if (!event.isTrusted || !this.#underWay) return;
      heard = [...heard.filter(isDispatched), event];
      // For an action that began after the act did.
      if (mayAwaitConsent()) event.stopImmediatePropagation();
    };
    for (const view of allViews()) for (const type of EVENTS) view.addEventListener(type, claim, options);
    // A listener that the app added before ours hears of an event first.
    const isEarly = ({ event } = window): boolean =>
      this.#underWay > 0 && !!event?.isTrusted && EVENTS.includes(event.type);
    recogniseOwnInput(() => heard.some(isDispatched) || isEarly(), end.signal);
    return { end, leaving: new Promise((resolve) => addEventListener('beforeunload', resolve, options)) };
  }

  endAct(): void {
    this.#act?.end.abort();
    this.#act = undefined;
  }
}
