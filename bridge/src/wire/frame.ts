import { type Fields, isRecord } from '../base/util.js';

export function parseFrame(data: unknown): Fields | undefined {
  try {
    const frame: unknown = JSON.parse(data as string);
    return isRecord(frame) ? frame : undefined;
  } catch {
    return undefined;
  }
}
