import type { Tool } from '../types.js';
import type { Host } from './host.js';
import { describe, type ModelContext, type WebMcpTool } from './web-tool.js';

/** The host's actions and the page's WebMCP tools, as one list. On a clash of names the action wins. */
export interface Catalog {
  list(): Tool[];
  /** Calls `listener` soon, and after each batch of changes, until `stop`. */
  watch(listener: () => void, stop: AbortSignal): void;
  /** The WebMCP tool that this name stands for, if it stands for one. */
  webTool(name: string): WebMcpTool | undefined;
}

export function openCatalog(host: Host, stop: AbortSignal): Catalog {
  const { modelContext } = document as { modelContext?: ModelContext };
  const changes = new EventTarget();
  let webTools = new Map<string, WebMcpTool>();
  let isBatching = false;
  let restUntil = 0;

  // Start-up and hot reload register many actions in a row, with or without waiting between them.
  function changed(): void {
    if (isBatching) return;
    isBatching = true;
    const rest = restUntil - performance.now();
    if (rest > 0) setTimeout(announce, rest);
    else queueMicrotask(announce);
  }

  function announce(): void {
    isBatching = false;
    const started = performance.now();
    changes.dispatchEvent(new Event('change'));
    restUntil = started + (performance.now() - started) * 20;
  }

  async function readWebTools(): Promise<void> {
    try {
      const all = (await modelContext?.getTools()) ?? [];
      webTools = new Map();
      // A frame, which may be a third party's, must not take a name from the page.
      for (const tool of all) if (tool.window === window || !webTools.has(tool.name)) webTools.set(tool.name, tool);
      changed();
    } catch (error) {
      console.warn("[wu-mcp-bridge] Cannot list the page's WebMCP tools:", error);
    }
  }

  stop.addEventListener('abort', host.onChange(changed));
  modelContext?.addEventListener?.('toolchange', () => void readWebTools(), { signal: stop });
  void readWebTools();

  return {
    list() {
      const actions = host.tools();
      const taken = new Set(actions.map(({ name }) => name));
      return [...actions, ...[...webTools.values()].filter(({ name }) => !taken.has(name)).map(describe)];
    },
    watch(listener, until) {
      changes.addEventListener('change', listener, { signal: until });
      changed();
    },
    webTool: (name) =>
      webTools.has(name) && !host.tools().some((action) => action.name === name) ? webTools.get(name) : undefined,
  };
}
