import { FRAME_LINE } from '../base/frame-line.js';
import { clock } from '../base/native-clock.js';
import { patch } from '../base/patch.js';
import { describeElement } from '../base/util.js';
import { readSafely } from '../privacy/live.js';
import { format } from './console-format.js';
import { Ring } from './ring.js';

export interface ConsoleEntry {
  level: 'log' | 'warn' | 'error';
  message: string;
  timestamp: number;
}

const LEVELS = { debug: 'log', info: 'log', log: 'log', warn: 'warn', error: 'error' } as const;

/** Records the console, uncaught errors, unhandled rejections and resources that failed to load, until `stop`. */
export function captureConsole(stop: AbortSignal): Record<'console' | 'errors', Ring<ConsoleEntry>> {
  const [ring, errors] = [new Ring<ConsoleEntry>(500), new Ring<ConsoleEntry>(100)];
  const record = (level: ConsoleEntry['level'], args: unknown[]): void => {
    const entry = ring.record(() => {
      const made = { level, message: '[Unreadable]', timestamp: clock.wallTime() };
      readSafely((isInApp) => {
        // A copy, since a part of a longer text would keep all of that alive.
        made.message = structuredClone(format(args, isInApp));
      }, ring);
      return made;
    });
    if (entry && level === 'error') errors.record(() => entry);
  };

  for (const [method, level] of Object.entries(LEVELS)) {
    patch(console, method as keyof typeof LEVELS, stop, (proceed, args) => {
      record(level, args);
      return proceed();
    });
  }

  const onError = ({ target, error, message, filename, lineno, colno }: ErrorEvent): void => {
    if (target instanceof Element) {
      record('error', [
        'Failed to load',
        describeElement(target),
        target.getAttribute('src') ?? target.getAttribute('href'),
      ]);
    } else {
      // A module that does not parse or link has a place, but no stack.
      const hasPlace = !filename || (error instanceof Error && FRAME_LINE.test(error.stack ?? ''));
      record('error', ['Uncaught', error ?? message, ...(hasPlace ? [] : [`\n    at ${filename}:${lineno}:${colno}`])]);
    }
  };
  addEventListener('error', onError, { capture: true, signal: stop });
  addEventListener('unhandledrejection', ({ reason }) => record('error', ['Unhandled rejection:', reason]), {
    signal: stop,
  });
  return { console: ring, errors };
}
