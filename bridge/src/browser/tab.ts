// One tab or pop-up of an opened browser: where it is, and what its documents may ask for.

import type { Protocol } from 'puppeteer-core';
import type { CDPSession } from 'puppeteer-core/internal/api/CDPSession.js';
import { BINDING, type Happening, type Notice, OWN_BROWSER } from '../base/own-browser.js';
import { type Fields, isRecord, messageOf } from '../base/util.js';
import { emulate, type View } from './view.js';

/** All of the browser's commands that a page may give. */
const PASSED_ON = [
  'Input.dispatchMouseEvent',
  'Input.dispatchTouchEvent',
  'Input.dispatchKeyEvent',
  'Input.insertText',
  'Input.cancelDragging',
  'Page.captureScreenshot',
] as const;
const RECEIVE = `function (notice) { globalThis[Symbol.for(${JSON.stringify(OWN_BROWSER.description)})]?.receive(notice) }`;

export interface TabOwner {
  origins: string[];
  isVisible: boolean;
  view: View;
  /** The text of `page-script.ts`. */
  script: string;
  changeView(wanted: Fields): Promise<void>;
  noteUse(): void;
  /** The tab has moved, loaded or connected. */
  noteChange(): void;
  noteCrash(tab: Tab): void;
}

export class Tab {
  readonly id: string;
  readonly session: CDPSession;
  /** Resolves once the tab runs, with all our settings. */
  readonly ready: Promise<unknown>;
  /** Of the document, or the one that could not be reached. */
  url = 'about:blank';
  /** When the document finished loading, by `performance.now()`. */
  loadedAt?: number;
  /** Whether the document's bridge is logged in to a relay now, and whether it has begun to dial. */
  isLinked = false;
  hasBridge = false;
  /** How many documents it has had. */
  documents = 0;
  readonly #owner: TabOwner;
  /** The app's documents, and whether each is the top one. */
  readonly #contexts = new Map<number, boolean>();

  constructor(id: string, session: CDPSession, frameId: string, owner: TabOwner) {
    [this.id, this.session, this.#owner] = [id, session, owner];
    this.#listen(frameId);
    const settings = JSON.stringify({ pageId: id, origins: owner.origins });
    // The tab waits for the last of these, so its first script finds the others done.
    this.ready = Promise.all([
      session.send('Page.enable'),
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', { name: BINDING }),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: `(WU_MCP_TAB=>{${owner.script}\n})(${settings})`,
      }),
      session.send('Page.setInterceptFileChooserDialog', { enabled: !owner.isVisible }),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      emulate(session, owner.view),
      session.send('Runtime.runIfWaitingForDebugger'),
    ]);
    // A pop-up may close itself at once.
    this.ready.catch(() => {});
  }

  isInApp(): boolean {
    return URL.canParse(this.url) && this.#owner.origins.includes(new URL(this.url).origin);
  }

  #listen(mainFrame: string): void {
    const { session } = this;
    const owner = this.#owner;
    session.on('Runtime.executionContextCreated', ({ context: { id, origin, auxData } }) => {
      const { isDefault, frameId } = (auxData ?? {}) as Fields;
      if (isDefault && owner.origins.includes(origin)) this.#contexts.set(id, frameId === mainFrame);
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) =>
      this.#contexts.delete(executionContextId),
    );
    session.on('Runtime.executionContextsCleared', () => this.#contexts.clear());
    session.on('Runtime.bindingCalled', (call) => void this.#answer(call));
    session.on('Page.frameNavigated', ({ frame, type }) => {
      if (frame.id !== mainFrame) return;
      this.url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? '');
      if (type === 'Navigation') this.forgetDocument();
      owner.noteUse();
      owner.noteChange();
    });
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => frameId === mainFrame && (this.url = url));
    session.on('Page.frameStoppedLoading', ({ frameId }) => {
      if (frameId !== mainFrame) return;
      this.loadedAt = performance.now();
      owner.noteChange();
    });
    session.on('Page.javascriptDialogOpening', (dialog) => void this.#dismiss(dialog).catch(() => {}));
    session.on('Inspector.targetCrashed', () => owner.noteCrash(this));
  }

  forgetDocument(): void {
    this.documents++;
    [this.isLinked, this.hasBridge, this.loadedAt] = [false, false, undefined];
  }

  /** An act answers its own dialogs in the page. In a window, the person answers the rest. */
  async #dismiss({ type, message }: Protocol.Page.JavascriptDialogOpeningEvent): Promise<void> {
    if (this.#owner.isVisible) return;
    const isLeaving = type === 'beforeunload';
    await this.session.send('Page.handleJavaScriptDialog', { accept: isLeaving });
    if (!isLeaving) this.report({ kind: 'dialog', type, message: message.slice(0, 2000), at: Date.now() });
  }

  async #answer({ name, payload, executionContextId: from }: Protocol.Runtime.BindingCalledEvent): Promise<void> {
    if (name !== BINDING || !this.#contexts.has(from) || !this.isInApp()) return;
    let id: unknown;
    try {
      const asked = JSON.parse(payload) as Fields;
      id = asked.id;
      const result = await this.#do(asked.request, isRecord(asked.params) ? asked.params : {}, from);
      if (typeof id === 'number') this.#notify(from, { id, result });
    } catch (error) {
      if (typeof id === 'number') this.#notify(from, { id, error: `The browser refused: ${messageOf(error)}` });
    }
  }

  #do(request: unknown, params: Fields, from: number): unknown {
    const command = PASSED_ON.find((name) => name === request);
    if (command) return this.session.send(command, params as never);
    if (request === 'changeView') return this.#owner.changeView(params);
    if (request === 'used') return this.#owner.noteUse();
    if (request !== 'linked') throw new Error('a page may not ask for that');
    if (this.#contexts.get(from)) [this.hasBridge, this.isLinked] = [true, params.isLinked === true];
    return this.#owner.noteChange();
  }

  #notify(document: number, notice: Notice): void {
    const call = { functionDeclaration: RECEIVE, executionContextId: document, arguments: [{ value: notice }] };
    // The document may be gone.
    this.session.send('Runtime.callFunctionOn', call).catch(() => {});
  }

  report(happening: Happening): void {
    for (const [document, isTop] of this.#contexts) if (isTop) this.#notify(document, { happening });
  }

  announceRelay(): void {
    for (const document of this.#contexts.keys()) this.#notify(document, { relay: true });
  }

  /** Gives nothing if the page is gone or is stuck. */
  async evaluate(expression: string): Promise<unknown> {
    const answer = this.session.send('Runtime.evaluate', { expression, returnByValue: true }, { timeout: 2000 });
    return (await answer.catch(() => undefined))?.result.value;
  }
}
