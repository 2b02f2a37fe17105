import { clock, soon } from '../base/native-clock.js';
import type { Tool } from '../types.js';
import type { Host } from './host.js';
import { WebToolList } from './web-tool-list.js';
import { describe, type WebMcpTool } from './web-tool.js';

/** The host's actions and the page's WebMCP tools, as one list. On a clash of names the action wins. */
export interface Catalog {
  list(): Tool[];
  /** Takes in the tools of a WebMCP polyfill that has come since the last call. */
  refresh(): Promise<void>;
  /** Calls `listener` soon, and after each batch of changes, until `stop`. */
  watch(listener: () => void, stop: AbortSignal): void;
  /** The WebMCP tool that this name stands for, if it stands for one. */
  webTool(name: string): WebMcpTool | undefined;
}

export function openCatalog(host: Host, stop: AbortSignal): Catalog {
  const changes = new EventTarget();
  let isBatching = false;
  let restUntil = 0;

  // Start-up and hot reload register many actions in a row, with or without waiting between them.
  function changed(): void {
    if (isBatching) return;
    isBatching = true;
    const rest = restUntil - clock.now();
    if (rest > 0) clock.startTimer(announce, rest);
    else soon(announce);
  }

  function announce(): void {
    isBatching = false;
    const started = clock.now();
    changes.dispatchEvent(new Event('change'));
    restUntil = started + (clock.now() - started) * 20;
  }

  stop.addEventListener('abort', host.onChange(changed));
  const webTools = new WebToolList(changed, stop);

  return {
    list() {
      const actions = host.tools();
      const taken = new Set(actions.map(({ name }) => name));
      return [...actions, ...[...webTools.byName.values()].filter(({ name }) => !taken.has(name)).map(describe)];
    },
    refresh: () => webTools.refresh(),
    watch(listener, until) {
      changes.addEventListener('change', listener, { signal: until });
      changed();
    },
    webTool: (name) =>
      webTools.byName.has(name) && !host.tools().some((action) => action.name === name)
        ? webTools.byName.get(name)
        : undefined,
  };
}
