// What Vite has made of each save.

import { basename, relative, sep } from 'node:path';
import type { Plugin, ViteDevServer } from 'vite';
import { PING_EVENT, PONG_EVENT, type Save } from '../../base/dev-news.js';
import { type Bundler, changeTimeOf } from './saves.js';

const MOST_KEPT = 5000;
/** Vite's watcher drops a change that follows another within 50 ms. */
const HASTY = 250;
const TIME_TO_NOTICE = 500;
/** These reach a page inside another module. A style sheet also depends on each component that it scans for classes. */
const IS_PART = /\.((p|post|s)?css|sass|less|styl)$|config[^/]*$/;

interface Module {
  id: string | null;
  url: string;
  file: string | null;
  importers: Set<Module>;
}

interface Graph {
  fileToModulesMap: Map<string, Set<Module>>;
}

interface Update {
  server: ViteDevServer;
  file: string;
  timestamp: number;
  modules: Pick<Module, 'file' | 'id'>[];
}

interface Handled {
  changedAt?: number;
  validFrom: number;
  isNudged?: boolean;
}

const withSlashes = (path: string): string => path.replaceAll(sep, '/');

/** A page reads a file's text as a `?raw` module. Nothing imports that, so Vite would reload the page at each later save. */
function withoutReadings<One extends { url: string; importers: Set<unknown> }>(modules: One[]): One[] | undefined {
  const imported = modules.filter(({ url, importers }) => importers.size || !/[?&]raw\b/.test(url));
  return imported.length < modules.length ? imported : undefined;
}

export class ViteBundler implements Bundler {
  #server?: ViteDevServer;
  /** No earlier save makes an update. */
  #watchedSince = 0;
  readonly #handled = new Map<string, Handled>();

  get name(): 'vite' | undefined {
    const { experimental, server } = this.#server?.config ?? {};
    return server && server.hmr !== false && !experimental?.bundledDev ? 'vite' : undefined;
  }

  attach(server: ViteDevServer): void {
    [this.#server, this.#watchedSince] = [server, Date.now()];
    this.#handled.clear();
    server.watcher.once('ready', () => (this.#watchedSince = Date.now()));
    server.ws.on(PING_EVENT, (data: unknown, client: { send(event: string, data: unknown): void }) =>
      client.send(PONG_EVENT, data),
    );
  }

  /** For a plugin. */
  readonly hooks: Pick<Plugin, 'hotUpdate' | 'handleHotUpdate'> = (() => {
    const note = this.#note.bind(this);
    const finishers = new Map<string, () => void>();
    return {
      hotUpdate: {
        order: 'post',
        handler(update) {
          const [{ name }, key] = [this.environment, `${update.timestamp} ${update.file}`];
          if (name === 'client') finishers.set(key, note(update));
          // Vite sends its messages once it has asked every environment, the client first.
          const others = Object.keys(update.server.environments).filter((one) => one !== 'client');
          if (name === (others.at(-1) ?? 'client')) {
            finishers.get(key)?.();
            finishers.delete(key);
          }
          return withoutReadings(update.modules);
        },
      },
      // Vite 5 has only this one.
      handleHotUpdate: {
        order: 'post',
        handler(update) {
          note(update)();
          return withoutReadings(update.modules);
        },
      },
    };
  })();

  #note(update: Update): () => void {
    const { server, file, timestamp } = update;
    // A framework may run a second Vite, for its server.
    if (server.config !== this.#server?.config) return () => {};
    const changedAt = changeTimeOf(file);
    return () =>
      void setImmediate(() => {
        // Read only now: a plugin after ours may have dropped the modules whose code has stayed the same.
        const isChanged = update.modules.some((one) => one.file === file && (one.id || IS_PART.test(file)));
        const validFrom = Math.max(isChanged ? timestamp : 0, this.#handled.get(file)?.validFrom ?? 0);
        this.#handled.delete(file);
        this.#handled.set(file, { changedAt, validFrom });
        if (this.#handled.size > MOST_KEPT) this.#handled.delete(this.#handled.keys().next().value as string);
      });
  }

  #graphs(): { client?: Graph; others: Graph[] } {
    const server = this.#server;
    if (!server?.environments) return { client: server?.moduleGraph, others: [] };
    const { client, ...others } = server.environments;
    return { client: client.moduleGraph, others: Object.values(others).map(({ moduleGraph }) => moduleGraph) };
  }

  *files(): Iterable<string> {
    for (const file of this.#graphs().client?.fileToModulesMap.keys() ?? [])
      if (!/\/node_modules\/|^\0/.test(file)) yield file;
  }

  describe(path: string, changedAt: number): Partial<Save> {
    const [file, { client, others }] = [withSlashes(path), this.#graphs()];
    const { root = '', configFileDependencies = [] } = this.#server?.config ?? {};
    const modules = [...(client?.fileToModulesMap.get(file) ?? [])];
    const hosts = IS_PART.test(file) ? modules.flatMap(({ id, importers }) => (id ? [] : [...importers])) : [];
    const loaded = [...modules.filter(({ id }) => id), ...hosts];
    // One module may be asked for under several URLs.
    const urlsOf = ({ url, file: own }: Module): string[] => [
      url.replace(/\?.*/s, ''),
      ...(own ? [own, `/@fs/${own.replace(/^\//, '')}`, `/${withSlashes(relative(root, own))}`] : []),
    ];
    return {
      validFrom: this.#validFrom(file, changedAt),
      urls: [...new Set(loaded.flatMap(urlsOf))],
      isOnServer: others.some((graph) => graph.fileToModulesMap.has(file)) || undefined,
      isConfig: configFileDependencies.includes(file) || /^\.env(\.|$)/.test(basename(file)) || undefined,
    };
  }

  #validFrom(file: string, changedAt: number): number | undefined {
    const handled = this.#handled.get(file);
    if (handled ? handled.changedAt === changedAt : changedAt < this.#watchedSince) return handled?.validFrom ?? 0;
    const wasDropped =
      handled && changedAt - (handled.changedAt ?? 0) < HASTY && Date.now() - changedAt > TIME_TO_NOTICE;
    if (wasDropped && !handled.isNudged) {
      handled.isNudged = true;
      this.#server?.watcher.emit('change', file);
    }
    return undefined;
  }
}
