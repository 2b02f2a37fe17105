// The page's WebMCP tools. A polyfill may install or replace `document.modelContext` at any time, and no event tells.

import { pollUntil } from '../base/waiting.js';
import { currentModelContext, type ModelContext, type WebMcpTool } from './web-tool.js';

/** A polyfill answers after a timer, which the app may have faked. */
const LONGEST_READ = 1000;

export class WebToolList {
  byName = new Map<string, WebMcpTool>();
  readonly #onChange: () => void;
  readonly #stop: AbortSignal;
  #context?: ModelContext;
  #newestRead?: object;

  constructor(onChange: () => void, stop: AbortSignal) {
    this.#onChange = onChange;
    this.#stop = stop;
    stop.addEventListener('abort', () => this.#context?.removeEventListener?.('toolchange', this.#read));
    void this.refresh();
  }

  /** Follows the page's present context, and waits for a list that is on its way. */
  refresh(): Promise<void> {
    const context = currentModelContext();
    if (context !== this.#context && !this.#stop.aborted) {
      this.#context?.removeEventListener?.('toolchange', this.#read);
      context?.addEventListener?.('toolchange', this.#read);
      this.#context = context;
      this.#read();
    }
    return pollUntil(() => !this.#newestRead, LONGEST_READ);
  }

  readonly #read = (): void => {
    const read = listTools(this.#context).then((tools) => {
      if (read !== this.#newestRead) return;
      this.#newestRead = undefined;
      this.byName = tools ?? this.byName;
      this.#onChange();
    });
    this.#newestRead = read;
  };
}

async function listTools(context?: ModelContext): Promise<Map<string, WebMcpTool> | undefined> {
  try {
    const tools = new Map<string, WebMcpTool>();
    // A frame, which may be a third party's, must not take a name from the page.
    for (const tool of (await context?.getTools()) ?? [])
      if ((tool.source ?? tool.window) === window || !tools.has(tool.name)) tools.set(tool.name, tool);
    return tools;
  } catch (error) {
    console.warn("[wu-mcp-bridge] Cannot list the page's WebMCP tools:", error);
    return undefined;
  }
}
