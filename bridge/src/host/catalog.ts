import type { Annotations, ExecuteOptions, Outcome, Tool } from '../types.js';
import { isRecord, messageOf } from '../util.js';
import type { Host } from './host.js';
import { findFault, toSchema } from './schema.js';

interface WebMcpTool {
  name: string;
  description: string;
  inputSchema?: unknown;
  annotations?: Annotations;
}

interface ModelContext extends EventTarget {
  getTools(): Promise<WebMcpTool[]>;
  executeTool(tool: WebMcpTool, input: object, options: { signal?: AbortSignal }): Promise<unknown>;
}

/** The host's actions and the page's WebMCP tools, as one list. On a clash of names the action wins. */
export interface Catalog {
  list(): Tool[];
  /** Calls `listener` soon, and after each batch of changes, until `stop`. */
  watch(listener: () => void, stop: AbortSignal): void;
  execute(name: string, params: object, options: ExecuteOptions): Promise<Outcome>;
}

/** WebMCP hands over as text what was an object. */
function revive(value: unknown): unknown {
  try {
    return typeof value === 'string' && /^[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function describe({ name, description, inputSchema, annotations }: WebMcpTool): Tool {
  return {
    name,
    description,
    parameters: toSchema({ ...(revive(inputSchema) as object), type: 'object' }),
    annotations,
  };
}

export function openCatalog(host: Host, stop: AbortSignal): Catalog {
  const { modelContext } = document as { modelContext?: ModelContext };
  const changes = new EventTarget();
  let webTools = new Map<string, WebMcpTool>();
  let isBatching = false;

  // Start-up and hot reload register many actions in a row.
  function changed(): void {
    if (isBatching) return;
    isBatching = true;
    queueMicrotask(() => {
      isBatching = false;
      changes.dispatchEvent(new Event('change'));
    });
  }

  async function readWebTools(): Promise<void> {
    try {
      webTools = new Map((await modelContext?.getTools())?.map((tool) => [tool.name, tool]));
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
    async execute(name, params, options) {
      const tool = webTools.get(name);
      if (!tool || !modelContext || host.tools().some((action) => action.name === name)) {
        return host.execute(name, params, options);
      }
      // The browser does not check a tool's input against its schema.
      const reason = findFault(describe(tool).parameters, params);
      if (reason) return { success: false, reason };
      try {
        const text = await modelContext.executeTool(tool, params, { signal: options.signal });
        const result = revive(text);
        // Tools written for MCP report a failure in their result.
        if (isRecord(result) && result.isError === true) return { success: false, reason: text as string };
        return { success: true, result: text === 'undefined' ? undefined : result };
      } catch (error) {
        return { success: false, reason: messageOf(error) };
      }
    },
  };
}
