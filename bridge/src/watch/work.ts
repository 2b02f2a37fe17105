import { clock } from '../base/native-clock.js';
import { ownBrowser } from '../base/own-browser.js';
import { type Cause, heldCause } from './cause.js';

/** Events that follow from what was done to the page, and seldom from anything that runs by itself. */
const AFTERMATH =
  /^(scroll|scrollend|selectionchange|toggle|close|hashchange|popstate|navigatesuccess|transitionend|animationend|finish|load|loadend|success|complete|submit)$/;

/** What an act has set off and is still going on. */
export class Work {
  /** When something that the act set off last happened. */
  lastStir = clock.now();
  /** Rises with each change to the page and each request, so that a loop that achieves nothing can be told. */
  effects = 0;
  /** When the act last changed something that a person can see, or made a request. */
  lastShown = 0;
  /** Whether the act has asked a server for something, whose answer may come by another way. */
  hasAsked = false;
  hasPostedToWindow = false;
  hasTyped = false;
  /** In a document that the act loaded, a body that is being read is the act's, though its request began unwatched. */
  likelyCause: Cause;
  /** Called on every stir. */
  onStir?: () => void;
  /** When each longer timer first fired, by where it was started. */
  readonly firedTimers = new Map<string, number>();
  /** The causes of the events from a request, a socket or a worker. */
  readonly sources = new WeakMap<object, Cause>();
  /** Messages on their way through a port, as a framework's scheduler sends them. */
  readonly messages = { act: 0, message: 0, background: 0 };
  readonly #pending = new Set<{ description: string }>();

  causeNow(): Cause {
    // This is still set in the promise callbacks that follow a listener.
    const { event } = window;
    const held = heldCause();
    if (held || !event?.target) return held;
    const { target, type } = event;
    if (this.sources.has(target)) return this.sources.get(target);
    if (target instanceof MessagePort)
      return (['act', 'message', 'background'] as const).find((cause) => this.messages[cause]);
    if (target === window && type === 'message' && this.hasPostedToWindow) return 'act';
    if (event instanceof MessageEvent) return 'message';
    // In an opened page, only an act changes the window.
    if (ownBrowser() && (type === 'resize' || target instanceof MediaQueryList)) return 'act';
    return AFTERMATH.test(type) && !(target instanceof XMLHttpRequest) ? 'act' : undefined;
  }

  /** Holds the act until what it returns is called. */
  begin(description: string): () => void {
    const job = { description };
    this.#pending.add(job);
    return () => void (this.#pending.delete(job) && this.stir());
  }

  stir(): void {
    this.lastStir = clock.now();
    this.onStir?.();
  }

  pending(): string[] {
    return [...this.#pending].map(({ description }) => description);
  }
}
