/** Data whose shape only the app knows. It is `any` so that untyped snippets compile as they are. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type AppData = any;

export type Unsubscribe = () => void;

export type Permission =
  | 'executeActions'
  | 'readStore'
  | 'writeStore'
  | 'emitEvents'
  | 'readDOM'
  | 'modifyDOM'
  | 'readDiagnostics'
  | 'navigate'
  | 'network'
  | 'readComponents'
  | 'readBodies'
  | 'runScripts'
  | 'copyLogin'
  | 'readServerLog'
  | 'watchPerson'
  | 'mockNetwork'
  | 'useStorage';

export type Permissions = Partial<Record<Permission, boolean>>;

/** Hints that tell an MCP client how careful to be with an action. */
export interface Annotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** A handler's second argument. An optional member is there if the action declared its permission. */
export interface ActionContext {
  /** Aborted when the caller cancels, runs out of time or goes away. */
  signal: AbortSignal;
  /** Reaches a client that asked for progress. `done` must rise. */
  progress: (done: number, total?: number, message?: string) => void;
  /** With `readStore`. */
  getState?: Store['get'];
  /** With `writeStore`. */
  setState?: Store['set'];
  /** With `emitEvents`. */
  emit?: (event: string, data?: unknown) => void;
  /** With `network`. */
  fetch?: typeof fetch;
}

export interface Action<Params = AppData> {
  description?: string;
  /** A JSON Schema of type `object`, or the short form `{ sku: 'string', n: { type: 'integer', required: true } }`. */
  parameters?: object;
  handler: (params: Params, context: ActionContext) => unknown;
  permissions?: readonly Permission[];
  /** Further permissions for these arguments, which have not been validated yet. */
  permissionsWhen?: (params: Params) => readonly Permission[] | undefined;
  /** Emits `ai:tool:confirm`, and runs only after `confirmTool`. */
  confirm?: boolean;
  annotations?: Annotations;
}

export interface Tool {
  name: string;
  description: string;
  parameters: object;
  annotations?: Annotations;
}

export interface Outcome {
  success: boolean;
  result?: AppData;
  reason?: string;
}

export type ExecuteOptions = Partial<Pick<ActionContext, 'signal' | 'progress'>>;

export interface Ai {
  init(options?: { permissions?: Permissions }): Ai;
  permissions: {
    /** Changes the flags given and keeps the others. */
    configure(flags: Permissions): void;
    check(flag: Permission): boolean;
  };
  /** Registers an action, replacing any of the same name. */
  action<Params = AppData>(name: string, action: Action<Params>): Ai;
  removeAction(name: string): Ai;
  tools(): Tool[];
  /** Never throws. Checks permissions, then arguments, then confirmation, and runs the handler. */
  execute(name: string, params?: object, options?: ExecuteOptions): Promise<Outcome>;
  confirmTool(callId: string): void;
  rejectTool(callId: string): void;
  /** Refuses pending confirmations, removes all actions and resets the permissions. */
  destroy(): void;
}

export interface Store {
  /** The value at a dotted path; the whole state without one. */
  get(path?: string): AppData;
  set(path: string, value: unknown): void;
  /** A path's listener gets `(value, path)`. With `*` for a segment, it gets `{ path, value }`. */
  on(path: string, listener: (value: AppData, path: string) => void): Unsubscribe;
}

/** State that lives elsewhere. A Zustand store is one as it is, and so is a Redux store, for reading. */
export interface StoreAdapter<State = AppData> {
  getState(): State;
  /** Receives the whole next state. Without it the store is read-only. */
  setState?(next: State): unknown;
  subscribe?(listener: () => void): Unsubscribe;
}

export interface WuEvent {
  name: string;
  data: AppData;
  timestamp: number;
  /** Who emitted it. */
  appName: string;
}

export interface Lifecycle {
  mount(container: HTMLElement): unknown;
  unmount?(container: HTMLElement): unknown;
}

export type ErrorCode =
  | 'WU_MCP_TOKEN_REQUIRED'
  | 'WU_MCP_INSECURE_URL'
  | 'WU_MCP_INVALID_URL'
  | 'WU_MCP_UNSUPPORTED'
  | 'WU_MCP_LOGIN_REFUSED'
  | 'WU_MCP_RELAY_UNTRUSTED'
  | 'WU_MCP_RELAY_FULL';

export interface BridgeError extends Error {
  code: ErrorCode;
}

export interface Status {
  /** `failed` is final: the bridge has stopped, and `error` says why. */
  state: 'connecting' | 'connected' | 'disconnected' | 'failed';
  error?: BridgeError;
}

export interface ConnectOptions {
  /** The relay's token. It is never sent. */
  token?: string;
  /** Connects without a token, to a relay on loopback that has none. */
  insecure?: boolean;
  /** Called on each change. The same object is emitted as the event `wu:mcp:status`. */
  onStatus?: (status: Status) => void;
}

export interface Bridge {
  /**
   * Starts recording the console and the network, for a page that has yet to fetch its token. `connect` goes on
   * from there. Returns what ends the recording, unless `connect` has been called.
   */
  capture(): Unsubscribe;
  /** Resolves once connecting has begun. Does nothing while connecting or connected. */
  connect(url?: string, options?: ConnectOptions): Promise<void>;
  /** Stops reconnecting, and undoes all that `connect` patched or subscribed to. */
  disconnect(): void;
  /** True once both sides are authenticated. */
  isConnected(): boolean;
}

export interface Wu {
  mcp: Bridge;
  ai: Ai;
  aiReady(): Promise<Ai>;
  store: Store;
  /** Puts the app's own state behind `store`, in place of what was there. */
  attachStore<State>(store: StoreAdapter<State>): void;
  /** `*` in the name matches any text. */
  on(event: string, listener: (event: WuEvent) => void): Unsubscribe;
  emit(event: string, data?: unknown, options?: { appName?: string }): void;
  define(name: string, lifecycle: Lifecycle): void;
  /** Without a container: the one last used, `[data-wu-app="<name>"]`, or the element whose id is the name. */
  mount(name: string, container?: string | Element): Promise<void>;
  unmount(name: string): Promise<void>;
  /** Disconnects, destroys `ai`, unmounts every app and removes every listener. */
  destroy(): Promise<void>;
}
