// What a page asks of the dev server. Each path may follow any prefix, since the app may have a base path.

export const TOKEN_PATH = '__wu-mcp/token';
export const FILES_PATH = '@wu-mcp/';
export const SCRIPT_PATH = `${FILES_PATH}connect`;
/** A page's word that its Content-Security-Policy forbids the link. */
export const BLOCKED_PATH = `${FILES_PATH}blocked`;
/** How many of the app's modules are on their way. Request mockers warn of an unknown path, unless it names a file. */
export const MODULES_PATH = `${FILES_PATH}modules.json`;
export const MODULES_HEADER = 'wu-mcp-modules';
/** Which file of the project a page means by a path. It takes a `FileQuestion`. */
export const PROJECT_PATH = `${FILES_PATH}file.json`;
/** What has been saved, and what the dev server has logged. It takes a `NewsQuestion`, and gives `News`. */
export const NEWS_PATH = `${FILES_PATH}news.json`;
/** Where the person's tab lends its login. It takes a `LoginPart`, and gives a `LoginReceipt`. */
export const LOGIN_PATH = `${FILES_PATH}login.json`;

/** The first has no ticket. Each later one is sent below another path, and brings that path's cookies. */
export interface LoginPart {
  ticket?: number;
  storage?: Record<'local' | 'session', [key: string, value: string][]>;
  /** As `document.cookie` has them. */
  scriptCookies?: string;
}

export interface LoginReceipt {
  ticket: number;
  /** The origin to which the later parts go. */
  cookieBase?: string;
}

export interface FileQuestion {
  /** As a URL or a source map has it. */
  path: string;
  line?: number;
  /** The file's text as the page knows it. */
  text?: string;
}

/** Empty if the project has no such file. It never holds a file's text. */
export interface FileAnswer {
  /** From the project's folder. */
  path?: string;
  /** Where the line that was asked about is now, if the file still has it. */
  line?: number;
  isSame?: boolean;
  /** In ms, as `Date.now()` counts. */
  changedAt?: number;
}
