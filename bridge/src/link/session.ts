import { clip } from '../base/mask.js';
import { repeat } from '../base/native-clock.js';
import { byteLength, type Fields, isRecord, tabMemory } from '../base/util.js';
import { startUpLeft } from '../base/waiting.js';
import { actionsFrame } from '../host/action-list.js';
import { clientOf } from '../page/clients.js';
import type { Page } from '../page/page.js';
import { scrub } from '../privacy/redact.js';
import { maskResult } from '../privacy/result.js';
import { TooLarge, toPlain } from '../privacy/serialize.js';
import { runCommand, UNKNOWN } from '../tools/dispatch.js';
import { later } from '../tools/later.js';
import { askUntilFresh } from '../wire/clearance.js';

const DEFAULT_MAX_PAYLOAD = 1_048_576;
// No event tells of every change of URL or title, or of a WebMCP polyfill.
const POLL = 500;

/** What the page says on one socket: replies, progress, its actions and where it is. It ends with `closed`. */
export class Session {
  readonly #socket: WebSocket;
  readonly #page: Page;
  readonly #closed: AbortSignal;
  readonly #running = new Map<string, AbortController>();
  /** Commands are cleared one by one, which keeps their order. */
  #clearing: Promise<unknown> = Promise.resolve();
  #onGo?: (id: string, left: number) => void;
  #framesRead = 0;
  #maxPayload = DEFAULT_MAX_PAYLOAD;
  #lastActions?: string;
  #lastLocation?: string;

  constructor(socket: WebSocket, page: Page, closed: AbortSignal) {
    this.#socket = socket;
    this.#page = page;
    this.#closed = closed;
    closed.addEventListener('abort', () => this.#running.forEach((call) => call.abort()));
  }

  /** Called once the relay has accepted the page. */
  start(maxPayload: unknown): void {
    if (typeof maxPayload === 'number') this.#maxPayload = maxPayload;
    const stopPolling = repeat(() => {
      this.#sendLocation();
      void this.#page.catalog.refresh();
      if (!this.#lastActions) this.#sendActions();
    }, POLL);
    this.#closed.addEventListener('abort', stopPolling);
    this.#sendLocation();
    this.#page.catalog.watch(() => this.#sendActions(), this.#closed);
  }

  handle({ type, id, command, params, ask, left }: Fields): void {
    this.#framesRead++;
    if (type === 'ping') return this.send({ type: 'pong' });
    if (typeof id !== 'string' || !id) return;
    if (type === 'cancel') this.#running.get(id)?.abort();
    else if (type === 'go') this.#onGo?.(id, left as number);
    else if (typeof command === 'string') void this.#answer(id, command, isRecord(params) ? params : {}, !!ask);
  }

  send(frame: Fields): void {
    this.#sendText(JSON.stringify(frame));
  }

  /** Returns false for a frame over the limit, for which the relay would cut the link. */
  #sendText(text: string): boolean {
    if (text.length * 3 > this.#maxPayload && byteLength(text) > this.#maxPayload) return false;
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
    return true;
  }

  async #answer(id: string, name: string, params: Fields, mayAsk: boolean): Promise<void> {
    const call = new AbortController();
    const clear = () =>
      mayAsk
        ? askUntilFresh(() => this.#ask(id, call.signal))
        : later(this.#page).then(
            ({ readAhead }) => readAhead(() => this.#framesRead),
            () => {},
          );
    this.#running.set(id, call);
    const result = await runCommand(name, params, {
      page: this.#page,
      client: clientOf(this.#page, params.$client),
      isAgent: params.$agent === true,
      signal: call.signal,
      maxPayload: this.#maxPayload,
      mayStart: async (changes = true) => {
        if (changes) this.#clearing = this.#clearing.then(clear);
        await this.#clearing;
        call.signal.throwIfAborted();
      },
      progress: (done, total, message) => this.#sendProgress(id, done, total, message),
    });
    this.#running.delete(id);
    if (call.signal.aborted) return;
    if (result === UNKNOWN) return this.send({ id, error: `Unknown command: ${clip(name, 100)}` });
    // So that the caller never lists a URL older than the click that it has just made.
    if (this.#lastLocation) this.#sendLocation();
    try {
      const text = JSON.stringify(maskResult(toPlain(result, this.#maxPayload)));
      if (!this.#sendText(`{"id":${JSON.stringify(id)},"result":${text}}`)) throw new TooLarge();
    } catch (error) {
      const code = await later(this.#page).catch(() => undefined);
      const said = code?.unsendable(name, result, error instanceof TooLarge ? this.#maxPayload : error);
      this.send({ id, error: said ?? 'The command ran, but its result cannot be sent' });
    }
  }

  /** A call that is no longer wanted gets no answer but its cancel. */
  #ask(id: string, cancelled: AbortSignal): Promise<number> {
    return new Promise((resolve) => {
      if (cancelled.aborted) return resolve(Infinity);
      cancelled.addEventListener('abort', () => resolve(Infinity));
      this.#onGo = (cleared, left) => cleared === id && resolve(left);
      this.send({ type: 'ask', id });
    });
  }

  #sendProgress(id: string, done: number, total?: number, message?: string): void {
    const isWanted = this.#running.get(id)?.signal.aborted === false;
    // A tight loop of reports must not pile up in front of the answer.
    if (!isWanted || !Number.isFinite(done) || this.#socket.bufferedAmount > DEFAULT_MAX_PAYLOAD) return;
    this.send({
      type: 'progress',
      id,
      progress: done,
      total: Number.isFinite(total) ? total : undefined,
      message: typeof message === 'string' ? clip(message, 1000) : undefined,
    });
  }

  #sendLocation(): void {
    const now = `${location.href}\n${document.title}`;
    if (now === this.#lastLocation) return;
    this.#lastLocation = now;
    this.#page.secrets.search();
    const room = Math.min(2000, this.#maxPayload >> 2);
    this.send({ type: 'page', url: scrub(location.href, room), title: scrub(document.title, room >> 3) });
  }

  /** Sends the list if it has changed. Where it is over the limit, the largest actions are left out. */
  #sendActions(): void {
    const entries = this.#page.catalog.list().map((tool) => {
      try {
        return JSON.stringify(toPlain(tool, this.#maxPayload));
      } catch {
        return '';
      }
    });
    // The relay keeps the list from before a reload. A shorter one, while the app starts, would withdraw its tools.
    if (!this.#lastActions && entries.length < Number(tabMemory('actions')) && startUpLeft() > 0) return;
    tabMemory('actions', String(entries.length));
    const whole = actionsFrame(entries);
    if (whole === this.#lastActions) return;
    this.#lastActions = whole;
    if (entries.includes('') || !this.#sendText(whole)) {
      void later(this.#page).then(
        ({ actionsThatFit }) =>
          whole === this.#lastActions && this.#sendText(actionsThatFit(entries, this.#maxPayload)),
        console.warn,
      );
    }
  }
}
