import { REDACTED } from '../privacy/mask.js';
import { isSensitiveKey, scrub } from '../privacy/redact.js';
import { ENTRY_LENGTH, toEntry } from '../privacy/serialize.js';
import { FRAME_LINE } from '../source/frame-line.js';
import { describeElement } from '../util.js';
import { clock } from './native-clock.js';
import { patch } from './patch.js';
import { Ring } from './ring.js';

export interface ConsoleEntry {
  level: 'log' | 'warn' | 'error';
  message: string;
  timestamp: number;
}

const LEVELS = { debug: 'log', info: 'log', log: 'log', warn: 'warn', error: 'error' } as const;

function show(value: unknown): string {
  if (value instanceof Error) {
    const heading = `${value.name}: ${value.message}`;
    const stack = value.stack ?? '';
    // Only Chromium starts a stack with the message.
    return stack.includes(value.message && `: ${value.message}`) ? stack : `${heading}\n${stack}`;
  }
  if (typeof value === 'string') return value;
  const plain = toEntry(value);
  return typeof plain === 'object' ? JSON.stringify(plain) : `${plain as string}`;
}

/** The line that the browser's console would show, with `%s` and its kin filled in. */
function format(args: unknown[]): string {
  const isLabel = (value: unknown): boolean => isSensitiveKey(value) && /^\S+( \S+)?$/.test(value as string);
  const parts = args.map((value, index) =>
    typeof value !== 'object' && isLabel(args[index - 1]) ? REDACTED : show(value),
  );
  if (typeof args[0] === 'string') {
    const template = parts.shift() ?? '';
    const fill = (mark: string): string => {
      const part = parts.shift();
      return part === undefined ? mark : mark === '%c' ? '' : part;
    };
    const filled = template.replace(/%[sdifoOc](?![\dA-F]%)/g, fill);
    parts.unshift(filled);
  }
  return scrub(parts.join(' '), ENTRY_LENGTH);
}

/** Records the console, uncaught errors, unhandled rejections and resources that failed to load, until `stop`. */
export function captureConsole(stop: AbortSignal): Record<'console' | 'errors', Ring<ConsoleEntry>> {
  const [ring, errors] = [new Ring<ConsoleEntry>(500), new Ring<ConsoleEntry>(100)];
  const record = (level: ConsoleEntry['level'], args: unknown[]): void => {
    const entry = ring.record(() => ({ level, message: format(args), timestamp: clock.wallTime() }));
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
