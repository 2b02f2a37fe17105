// The list of actions as a frame. Each entry is one's JSON, or empty where that could not be written.

import { byteLength } from '../base/util.js';

export const actionsFrame = (entries: string[]): string => `{"type":"actions","actions":[${entries.join()}]}`;

/** Leaves out the largest. */
export function actionsThatFit(entries: string[], maxPayload: number): string {
  let room = maxPayload - actionsFrame([]).length;
  const smallestFirst = [...entries].sort((a, b) => a.length - b.length);
  const fitting = new Set(smallestFirst.filter((entry) => entry && (room -= byteLength(entry) + 1) >= 0));
  const count = entries.length - fitting.size;
  console.warn(`[wu-mcp-bridge] ${count} actions are not offered as tools: the list is over WU_MCP_MAX_PAYLOAD`);
  return actionsFrame(entries.filter((entry) => fitting.has(entry)));
}
