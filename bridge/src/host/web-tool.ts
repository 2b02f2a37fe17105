// A WebMCP tool, as the browser lists it.

import type { Annotations, Tool } from '../types.js';
import { toSchema } from './schema.js';

export interface WebMcpTool {
  name: string;
  title?: string;
  description: string;
  inputSchema?: unknown;
  annotations?: Annotations & { consequentialHint?: boolean };
  source?: Window | null;
  /** The name of `source` before Chrome 160, and in polyfills. */
  window?: Window;
}

export interface ModelContext extends EventTarget {
  getTools(): Promise<WebMcpTool[]>;
  executeTool(tool: WebMcpTool, input: object, options: { signal?: AbortSignal }): Promise<unknown>;
}

export const currentModelContext = (): ModelContext | undefined =>
  (document as { modelContext?: ModelContext }).modelContext;

export function describe({ name, title, description, inputSchema, annotations }: WebMcpTool): Tool {
  return {
    name,
    description,
    parameters: toSchema({
      ...((typeof inputSchema === 'string' ? JSON.parse(inputSchema || '{}') : inputSchema) as object),
      type: 'object',
    }),
    annotations: {
      ...(title && { title }),
      ...(annotations?.consequentialHint && { destructiveHint: true }),
      ...annotations,
    },
  };
}
