// One client's browser: its page, its pop-ups and its view. It closes when nobody uses it.

import { EventEmitter, once } from 'node:events';
import type { Protocol } from 'puppeteer-core';
import { LONGEST_DOWNLOAD_URL } from '../base/own-browser.js';
import type { Fields } from '../base/util.js';
import type { BrowserProcess } from './launch.js';
import { Tab, type TabOwner } from './tab.js';
import { changed, emulate, type View } from './view.js';

export const IDLE_MINUTES = 10;
/** The page and its pop-ups. The relay has eight places for all. */
const MOST_TABS = 4;
/** In pixels, above a window's page. */
const TOOLBARS = 140;

interface Setting {
  id: string;
  origins: string[];
  isVisible: boolean;
  view: View;
  script: string;
  /** Called once, with the cause unless a client asked for it. */
  onEnd(cause?: string): void;
  /** `ended` is the id of a pop-up that is gone. */
  onChange(ended?: string): void;
}

export class Browser implements TabOwner {
  readonly id: string;
  readonly origins: string[];
  readonly isVisible: boolean;
  readonly script: string;
  view: View;
  hasEnded = false;
  readonly #process: BrowserProcess;
  readonly #setting: Setting;
  /** By session. The first is the page itself. */
  readonly #tabs = new Map<string, Tab>();
  readonly #changes = new EventEmitter();
  readonly #idle = setTimeout(
    () => void this.close(`was closed after ${IDLE_MINUTES} idle minutes`),
    IDLE_MINUTES * 60_000,
  ).unref();
  #tabsOpened = 0;

  constructor(process: BrowserProcess, setting: Setting) {
    [this.#process, this.#setting] = [process, setting];
    ({ id: this.id, origins: this.origins, isVisible: this.isVisible, script: this.script, view: this.view } = setting);
    const { connection, ended } = process;
    void ended.then(() => this.close('crashed, or was ended'));
    connection.on('Target.attachedToTarget', (event) => this.#attach(event));
    connection.on('Target.detachedFromTarget', (event) => this.#detach(event.sessionId));
    connection.on('Browser.downloadWillBegin', (event) => this.#noteDownload(event));
  }

  /** Opens its page, which is blank. */
  async start(): Promise<Tab> {
    const { connection } = this.#process;
    const window = { newWindow: true, width: this.view.width, height: this.view.height + TOOLBARS };
    // A window's clipboard is the person's, and they can answer its prompt.
    const permissions: Protocol.Browser.PermissionType[] = ['clipboardReadWrite', 'clipboardSanitizedWrite'];
    await Promise.all([
      connection.send('Target.setAutoAttach', {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter: [{ type: 'page' }],
      }),
      connection.send('Browser.setDownloadBehavior', { behavior: 'deny', eventsEnabled: true }),
      ...(this.isVisible ? [] : this.origins).map((origin) =>
        connection.send('Browser.grantPermissions', { origin, permissions }),
      ),
      connection.send('Target.createTarget', { url: 'about:blank', ...(this.isVisible && window) }),
    ]);
    while (!this.page) await this.nextChange(1000);
    await this.page.ready;
    return this.page;
  }

  get page(): Tab | undefined {
    return [...this.#tabs.values()].find(({ id }) => id === this.id);
  }

  #attach({ sessionId, targetInfo: { targetId, subtype } }: Protocol.Target.AttachedToTargetEvent): void {
    const { connection } = this.#process;
    const session = connection.session(sessionId);
    if (!session) return;
    // A page that is prepared out of sight is no tab.
    if (subtype || this.#tabs.size >= MOST_TABS) {
      session.send('Runtime.runIfWaitingForDebugger').catch(() => {});
      if (!subtype) connection.send('Target.closeTarget', { targetId }).catch(() => {});
      return;
    }
    const id = this.#tabsOpened++ ? `${this.id}-${this.#tabsOpened}` : this.id;
    this.#tabs.set(sessionId, new Tab(id, session, targetId, this));
    this.noteChange();
  }

  #detach(sessionId: string): void {
    const tab = this.#tabs.get(sessionId);
    this.#tabs.delete(sessionId);
    if (tab?.id === this.id) void this.close('was closed, or crashed');
    else if (tab) this.#setting.onChange(tab.id);
  }

  /** A download may begin in a frame, or in a window that opens only for it. */
  #noteDownload({ suggestedFilename: name, url }: Protocol.Browser.DownloadWillBeginEvent): void {
    const download = { kind: 'download', name, url: url.slice(0, LONGEST_DOWNLOAD_URL), at: Date.now() } as const;
    for (const tab of this.#tabs.values()) tab.report(download);
  }

  async changeView(wanted: Fields): Promise<void> {
    const { hasTouch: hadTouch } = this.view;
    this.view = changed(this.view, wanted);
    await Promise.all([...this.#tabs.values()].map(({ session }) => emulate(session, this.view, hadTouch)));
  }

  noteUse(): void {
    if (!this.hasEnded) this.#idle.refresh();
  }

  noteChange(): void {
    this.#changes.emit('change');
    this.#setting.onChange();
  }

  noteCrash(tab: Tab): void {
    if (tab.id === this.id) void this.close('crashed');
    else tab.session.send('Page.close').catch(() => {});
  }

  announceRelay(): void {
    for (const tab of this.#tabs.values()) tab.announceRelay();
  }

  /** Resolves when a tab has changed, or after `ms`. Throws once the browser has ended. */
  async nextChange(ms: number): Promise<void> {
    if (!this.hasEnded) await once(this.#changes, 'change', { signal: AbortSignal.timeout(ms) }).catch(() => {});
    if (this.hasEnded) throw new Error('The browser ended before the app was open. Call wu_open again');
  }

  async close(cause?: string): Promise<void> {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearTimeout(this.#idle);
    this.#changes.emit('change');
    this.#setting.onEnd(cause);
    await this.#process.close();
  }
}
