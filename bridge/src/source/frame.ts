import { FRAME_LINE } from '../base/frame-line.js';

export interface Frame {
  name?: string;
  url: string;
  line: number;
  column: number;
  raw: string;
}

/** A path may hold parentheses and `@`, so only the first of each ends the name. */
const FORMS = [
  /^\s+at (.*?) \((.*):(\d+):(\d+)\)$/,
  /^\s+at ()(?:async )?(.*):(\d+):(\d+)$/,
  /^(.*?)@(.*):(\d+):(\d+)$/,
];

export function frameOn(raw: string): Frame | undefined {
  if (!FRAME_LINE.test(raw)) return undefined;
  const [, name, url, line, column] = FORMS.map((form) => form.exec(raw)).find(Boolean) ?? [];
  if (!url) return undefined;
  // WebKit calls the top level "module code" or "global code".
  return {
    name: name && !name.endsWith(' code') ? name : undefined,
    url,
    line: Number(line),
    column: Number(column),
    raw,
  };
}
