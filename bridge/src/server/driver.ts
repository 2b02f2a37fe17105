import type { Socket } from 'node:net';
import type { Core } from './core.js';

/** What the parts that do I/O need of the `Hub`. */
export interface Driver {
  run<Value>(step: (core: Core) => Value): Value | undefined;
  serve(handle: number, socket: Socket): void;
}
