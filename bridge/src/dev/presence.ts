// What the relay is told of a dev server: where it serves the app, and what keeps pages away.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Site } from '../browser/address.js';
import { DIST } from './files.js';
import { LOOPBACK_NAMES } from './guard.js';
import type { DevServer, joinLink } from './party.js';
import { readHosts } from './project.js';

/** A framework may read its config again, and make another middleware. */
const RUNNING = Symbol.for('wu-mcp-bridge/dev-servers');
const running = ((globalThis as { [RUNNING]?: Map<string, AbortController> })[RUNNING] ??= new Map<
  string,
  AbortController
>());

interface Setting extends Pick<DevServer, 'project' | 'permissions' | 'logins' | 'log'> {
  /** The pages' origins, where another server makes them. */
  origins?: string[];
  warn(line: string): void;
}

export class Presence {
  readonly #setting: Setting;
  readonly #stop = new AbortController();
  #urls?: string[];
  #trouble?: string;
  #announce?: () => void;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  get knowsUrl(): boolean {
    return !!this.#urls;
  }

  /** Logs in to the relay. Only the first call counts. A server that never gets here serves no app. */
  serveAt(urls: string[]): void {
    if (this.#urls) return;
    this.#urls = urls;
    running.get(urls.join())?.abort();
    running.set(urls.join(), this.#stop);
    this.#join().catch((error: Error) => this.#setting.warn(`wu_open will not work: ${error.message}`));
  }

  setTrouble(trouble?: string): void {
    this.#trouble = trouble;
    this.#announce?.();
  }

  stop(): void {
    this.#stop.abort();
  }

  async #join(): Promise<void> {
    const file = pathToFileURL(join(DIST, 'dev-party.js')).href;
    const party = (await import(file)) as { joinLink: typeof joinLink };
    const { project, permissions, logins, log } = this.#setting;
    const [site, trouble] = [() => this.#site(), () => this.#trouble];
    this.#announce = party.joinLink({ project, permissions, logins, log, site, trouble, stop: this.#stop.signal });
  }

  #site(): Site {
    const { project, origins } = this.#setting;
    const urls = this.#urls ?? [];
    const names = [...LOOPBACK_NAMES, ...readHosts(project)];
    const underEachName = (url: string): string[] =>
      names.map((hostname) => Object.assign(new URL(url), { hostname }).origin);
    return { urls, origins: origins ?? urls.flatMap(underEachName) };
  }
}
