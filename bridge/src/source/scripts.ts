// The page's scripts, as the dev server makes them now. A hot update leaves the page with frames of older versions.

import type { TraceMap } from '@jridgewell/trace-mapping';
import { escapeRegExp } from '../base/util.js';
import { whileConnected } from '../page/connection-state.js';
import type { Page } from '../page/page.js';
import { fetchOwn, isLibrary, lineAt, loadedUrls, pathOf } from './files.js';
import { mapAt, mapNamedIn, type Original, originalOf } from './maps.js';

/** A page's own address is no script, and fetching it might do something. */
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte|astro)($|\?)|\?html-proxy/;
/** A module that a bundle runs with `eval`. */
const EVALUATED = /^webpack[\w-]*:/;
/** React's name for a server component's code. */
export const ON_SERVER = /^about:\/\/React\/[^/]+\//;
const MOST_KEPT = 30;
const KEPT = 60_000;

export class Script {
  readonly url: string;
  /** Empty where only the map can be had. */
  readonly code: string;
  readonly #read: () => Promise<TraceMap | undefined>;
  #map?: Promise<TraceMap | undefined>;

  constructor(page: Page, url: string, code: string, mapUrl = mapNamedIn(code)) {
    [this.url, this.code] = [url, code];
    this.#read = () => mapAt(page, mapUrl, url.startsWith('http') ? url : location.href);
  }

  map(): Promise<TraceMap | undefined> {
    return (this.#map ??= this.#read());
  }

  async originalAt(line: number, column: number): Promise<Original | undefined> {
    const map = await this.map();
    return map && originalOf(map, this.url, line, column);
  }
}

/** So that a map is parsed once for as long as its script stays the same. */
const recent = whileConnected(() => new Map<string, Script>());

function remembered(script: Script): Script {
  const [known, { url, code }] = [recent(), script];
  const same = known.get(url);
  if (same?.code === code) return same;
  AbortSignal.timeout(KEPT).onabort = () => known.delete(url);
  known.set(url, script);
  if (known.size > MOST_KEPT) known.delete(known.keys().next().value as string);
  return script;
}

/** The text that a bundle gives to `eval` under this name. */
function evaluatedIn(bundle: string, name: string): string | undefined {
  const at = bundle.indexOf(`sourceURL=${JSON.stringify(`${name}\n`).slice(1, -1)}`);
  if (at < 0) return undefined;
  const line = bundle.slice(bundle.lastIndexOf('\n', at), (bundle.indexOf('\n', at) + 1 || Infinity) - 1);
  try {
    return JSON.parse(line.slice(line.indexOf('"', line.indexOf('eval(')), line.lastIndexOf('"') + 1)) as string;
  } catch {
    return undefined;
  }
}

/** Turbopack runs an updated module alone, under the URL of its chunk and its own id. */
function moduleIdIn(url: string): string | undefined {
  const id = url.startsWith('http') && new URL(url).searchParams.get('id');
  return id ? JSON.stringify(new URLSearchParams(`id=${id}`).get('id')) : undefined;
}

export const appScriptUrls = (): string[] =>
  loadedUrls().filter((url) => SCRIPT.test(url) && !/\.hot-update\./.test(url) && !isLibrary(pathOf(url)));

/** One call's view of them, in which each is fetched once. */
export class Scripts {
  readonly page: Page;
  readonly #fetched = new Map<string, Promise<Script | undefined>>();

  constructor(page: Page) {
    this.page = page;
  }

  at(url: string): Promise<Script | undefined> {
    if (!this.#fetched.has(url)) this.#fetched.set(url, this.#fetch(url));
    return this.#fetched.get(url) as Promise<Script | undefined>;
  }

  async #fetch(url: string): Promise<Script | undefined> {
    const { page } = this;
    if (ON_SERVER.test(url)) {
      const filename = decodeURI(url.replace(ON_SERVER, '').replace(/\?\d+$/, ''));
      return new Script(page, url, '', `/__nextjs_source-map?${new URLSearchParams({ filename })}`);
    }
    if (EVALUATED.test(url)) {
      for (const bundle of appScriptUrls().reverse()) {
        const code = evaluatedIn((await this.at(bundle))?.code ?? '', url);
        if (code) return remembered(new Script(page, url, code));
      }
      return undefined;
    }
    if (!SCRIPT.test(url)) return undefined;
    const served = await fetchOwn(page, url, isLibrary(pathOf(url)) ? 'force-cache' : 'no-store');
    return served && remembered(new Script(page, url, served.text, served.headers.get('sourcemap') ?? undefined));
  }

  /** The script's code as it was when the page loaded it, where the browser's cache hands that out. */
  async asLoaded(url: string): Promise<string | undefined> {
    return SCRIPT.test(url) && !moduleIdIn(url) ? (await fetchOwn(this.page, url, 'only-if-cached'))?.text : undefined;
  }
}

/** When the page loaded a script, at the earliest. Gives nothing for a name under which each new version runs. */
export function loadTimeOf(url: string): number | undefined {
  if (!url.startsWith('http') || moduleIdIn(url)) return undefined;
  const [entry] = performance.getEntriesByName(url, 'resource');
  // Vite puts the time of a hot update in the URL.
  const updated = Number(/[?&]t=(\d{13})\b/.exec(url)?.[1] ?? 0);
  return Math.max(updated, performance.timeOrigin + (entry?.startTime ?? 0));
}

/** A frame's line in its whole script. Gives nothing if the script no longer has the frame's module. */
export function lineIn({ url, code }: Script, line: number): number | undefined {
  const id = moduleIdIn(url);
  const start = id ? code.search(new RegExp(`${escapeRegExp(id)},\\s*\\(`)) : 0;
  return start < 0 ? undefined : line + (id ? lineAt(code, code.indexOf('(', start + id.length)) - 1 : 0);
}
