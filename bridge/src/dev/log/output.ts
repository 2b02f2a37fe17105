// Records what this process writes to its terminal, and changes none of it.

import { stripVTControlCharacters } from 'node:util';
import { FRAME_LINE } from '../../base/frame-line.js';
import { patch } from '../../base/patch.js';
import { Ring } from '../../capture/ring.js';

export type Level = 'log' | 'warn' | 'error';

export interface Written {
  level: Level;
  text: string;
  at: number;
}

export interface Output {
  ring: Ring<Written>;
  /** Its event `error` tells of an entry of that level. */
  events: EventTarget;
}

const MOST_KEPT = 500;
/** In bytes. It is more than is ever shown, so that no secret is cut in half before it is hidden. */
const LONGEST_KEPT = 32_000;
/** A dev server that restarts, or reads its config again, stays in its process. So does its log. */
const OUTPUT = Symbol.for('wu-mcp-bridge/output');

/** For what did not come through this thread's console: a worker's lines, and a logger's own. */
function guessLevel(text: string, isErrorStream: boolean): Level {
  const namesError = /error|exception|⨯|✘/i.test(text.slice(0, 500));
  if (isErrorStream) return namesError || FRAME_LINE.test(text) ? 'error' : 'warn';
  return namesError && FRAME_LINE.test(text) ? 'error' : 'log';
}

function capture(): Output {
  const output: Output = { ring: new Ring(MOST_KEPT), events: new EventTarget() };
  const forGood = new AbortController().signal;
  let levelNow: Level | undefined;

  for (const level of ['warn', 'error'] as const) {
    patch(console, level, forGood, (proceed) => {
      levelNow = level;
      try {
        return proceed();
      } finally {
        levelNow = undefined;
      }
    });
  }

  for (const stream of [process.stdout, process.stderr]) {
    const record = (chunk: string | Uint8Array): void => {
      const text = stripVTControlCharacters(Buffer.from(chunk.slice(0, LONGEST_KEPT)).toString()).trim();
      if (!text) return;
      const level = levelNow ?? guessLevel(text, stream === process.stderr);
      output.ring.record(() => ({ level, text, at: Date.now() }));
      if (level === 'error') output.events.dispatchEvent(new Event(level));
    };
    // These lie below `write`, which loggers wrap and then go round.
    patch(stream, '_write', forGood, (proceed, [chunk]) => (record(chunk as string), proceed()));
    patch(stream, '_writev', forGood, (proceed, [chunks]) => {
      for (const { chunk } of chunks as { chunk: string }[]) record(chunk);
      return proceed();
    });
  }
  return output;
}

export const capturedOutput = (): Output => ((globalThis as { [OUTPUT]?: Output })[OUTPUT] ??= capture());
