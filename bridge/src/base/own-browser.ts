// What a page has of the browser that `wu_open` started. In a person's tab there is none.

export const OWN_BROWSER = Symbol.for('wu-mcp-bridge/browser');
/** The function by which a document speaks to the dev server. It is gone before the app's code runs. */
export const BINDING = '__wuMcpBinding';

/** What a page may ask for, beside those of the browser's own commands that `browser/tab.ts` lists. */
export type Request = 'linked' | 'used' | 'changeView' | `${'Input' | 'Page'}.${string}`;

export const LONGEST_DOWNLOAD_URL = 300;

/** What the browser has seen, and the page could not. */
export type Happening = { at: number } & (
  { kind: 'dialog'; type: string; message: string } | { kind: 'download'; name: string; url: string }
);

/** What the dev server sends to a document. */
export type Notice = { id: number; result?: unknown; error?: string } | { happening: Happening } | { relay: true };

/** Its event `relay` says that there is a relay to dial. */
export interface OwnBrowser extends EventTarget {
  pageId: string;
  happenings: Happening[];
  /** No answer comes while the page is loading another document. */
  ask(request: Request, params?: object): Promise<unknown>;
  /** As `ask`, with no answer. */
  tell(request: Request, params?: object): void;
  receive(notice: Notice): void;
}

export const ownBrowser = (): OwnBrowser | undefined => (globalThis as { [OWN_BROWSER]?: OwnBrowser })[OWN_BROWSER];
