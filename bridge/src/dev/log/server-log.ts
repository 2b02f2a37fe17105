// The dev server's log as it may leave the process: mapped to source, and without secrets.

import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import type { ServerError } from '../../base/dev-news.js';
import { REDACTED } from '../../base/mask.js';
import type { Fields } from '../../base/util.js';
import { latest } from '../../capture/ring.js';
import { namesSecret } from '../../privacy/names.js';
import { scrub } from '../../privacy/redact.js';
import { projectFolderOf, readCredentials } from '../project.js';
import { capturedOutput, type Written } from './output.js';
import { type Mapped, mapMessages } from './stacks.js';

const LONGEST_MESSAGE = 8000;
const LONGEST_HEADLINE = 300;
const HEADLINE_LINES = 3;
const MOST_ERRORS = 50;
/** In bytes. The answer has to fit one message to the relay. */
const LARGEST_ANSWER = 400_000;
/** A worker's line may come after its answer. */
const TIME_TO_LOG = 250;
const SHORTEST_SECRET = 8;
/** What a page's console has sent to the terminal. The page tells of that itself. */
const FROM_A_PAGE = /^\[browser\]|^.{0,30}\[vite\] (\(client\) )?\[(console\.\w+|Unhandled \w+)\]/;
const OPENING = /^(\d+[:.]\d\d[:.]\d\d( ?[AP]M)? )?(\[vite\] )?[⨯✘ ]*/;

export class ServerLog {
  readonly #project: string;
  readonly #served: string;
  readonly #output = capturedOutput();
  /** After an edit, the map that was right for an entry is gone. */
  readonly #mapped = new WeakMap<Written, Mapped>();

  constructor(project: string, served: string) {
    [this.#project, this.#served] = [project, served];
  }

  /** The result of `wu_console`. */
  async read({ level = 'all', limit = 50 }: Fields): Promise<Fields> {
    const { entries } = this.#output.ring;
    const wanted = latest(
      entries.filter((entry) => level === 'all' || entry.level === level),
      Number(limit),
    );
    const [mapped, clean] = [await this.#map(wanted), this.#cleaner()];
    let room = LARGEST_ANSWER;
    const messages = wanted
      .map(({ level, at }, index) => ({
        level,
        message: clean(mapped[index]?.text ?? '', LONGEST_MESSAGE),
        timestamp: at,
      }))
      .reverse()
      .filter((message) => (room -= Buffer.byteLength(JSON.stringify(message))) >= 0)
      .reverse();
    return { messages, total: entries.length, showing: messages.length };
  }

  async errorsSince(time: number, isExpected = false): Promise<ServerError[]> {
    const find = (): Written[] =>
      this.#output.ring.entries.filter(
        ({ level, at, text }) => level === 'error' && at > time && !FROM_A_PAGE.test(text),
      );
    if (isExpected && !find().length)
      await once(this.#output.events, 'error', { signal: AbortSignal.timeout(TIME_TO_LOG) }).catch(() => {});
    const errors = find().slice(-MOST_ERRORS);
    if (!errors.length) return [];
    const [mapped, clean] = [await this.#map(errors), this.#cleaner()];
    return mapped.map(({ text, place }, index) => {
      const [words = ''] = text.replace(OPENING, '').split(/\n\s+(?:at |… )/);
      const lines = clean(words, LONGEST_MESSAGE).split(/\s*\n\s*/);
      const headline = scrub(lines.slice(0, HEADLINE_LINES).join(' '), LONGEST_HEADLINE);
      return { at: (errors[index] as Written).at, headline: place ? `${headline} (${place})` : headline };
    });
  }

  async #map(entries: Written[]): Promise<Mapped[]> {
    const fresh = entries.filter((entry) => !this.#mapped.has(entry));
    const folders = { project: projectFolderOf(this.#project), served: realpathSync.native(this.#served) };
    const mapped = await mapMessages(fresh, folders).catch(() => []);
    fresh.forEach((entry, index) => this.#mapped.set(entry, mapped[index] ?? { text: entry.text }));
    return entries.map((entry) => this.#mapped.get(entry) as Mapped);
  }

  /** A server may print a variable's value with no name beside it. */
  #cleaner(): (text: string, length: number) => string {
    const ofEnvironment = Object.entries(process.env).flatMap(([name, value = '']) =>
      namesSecret(name) && !/^(OLD)?PWD$/.test(name) && value.length >= SHORTEST_SECRET ? value : [],
    );
    const secrets = [readCredentials(this.#project).token, ...ofEnvironment];
    return (text, length) =>
      scrub(
        secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text),
        length,
      );
  }
}
