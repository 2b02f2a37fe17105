// Runs a WebMCP tool, and makes sense of the text that the browser gives for its result.

import { ours } from '../base/authorship.js';
import { type Fields, isRecord, messageOf } from '../base/util.js';
import type { Outcome } from '../types.js';
import { findFault } from './schema.js';
import { currentModelContext, describe, type WebMcpTool } from './web-tool.js';

/** The browser writes a value as JSON but leaves a string bare. What it cannot have written so was a string. */
function revive(text: unknown): unknown {
  if (typeof text !== 'string') return text;
  try {
    const value: unknown = JSON.parse(text);
    return /^[[{]/.test(text) || (typeof value !== 'string' && JSON.stringify(value) === text) ? value : text;
  } catch {
    return text === 'undefined' ? undefined : text;
  }
}

/** Masking would only damage a picture or a sound. */
const toBlock = (block: Fields): Fields =>
  block.type === 'image' || block.type === 'audio'
    ? { type: block.type, format: ours(block.mimeType), base64: ours(block.data) }
    : { ...block, type: ours(block.type) };

function contentOf(result: Fields): Fields[] | undefined {
  const { content, structuredContent } = result;
  const isBlock = (block: unknown): block is Fields =>
    isRecord(block) && /^(text|image|audio|resource(_link)?)$/.test(String(block.type));
  const hasMore = Object.keys(result).some((key) => !/^(content|structuredContent|isError|_meta)$/.test(key));
  if (hasMore || !Array.isArray(content) || !content.length || !content.every(isBlock)) return undefined;
  const blocks = content.map(toBlock);
  const text = JSON.stringify(structuredContent) as string | undefined;
  return text && !blocks.some((block) => block.text === text) ? [...blocks, { type: 'text', text }] : blocks;
}

/** Browsers take an object, and polyfills JSON text. To try one and then the other could run a tool twice. */
const asObjectAndText = (params: object): object =>
  Object.defineProperty({ ...params }, Symbol.toPrimitive, { value: () => JSON.stringify(params) });

export async function runWebTool(
  tool: WebMcpTool,
  params: object,
  signal: AbortSignal,
  isAgent: boolean,
): Promise<Outcome & { $content?: Fields[] }> {
  // The browser does not check a tool's input against its schema.
  const reason = findFault(describe(tool).parameters, params);
  if (reason) return { success: false, reason };
  try {
    const context = currentModelContext();
    if (!context) return { success: false, reason: 'The page has removed its WebMCP tools. List the actions again' };
    const text = await context.executeTool(tool, asObjectAndText(params), { signal });
    const result = revive(text);
    // Tools written for MCP report a failure in their result.
    const success = !isRecord(result) || result.isError !== true;
    const $content = isAgent && isRecord(result) && contentOf(result);
    if ($content) return { $content, success };
    return success ? { success, result } : { success, reason: typeof text === 'string' ? text : JSON.stringify(text) };
  } catch (error) {
    return { success: false, reason: messageOf(error) };
  }
}
