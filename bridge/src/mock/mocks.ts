// The mocks in force in this tab. They pass from document to document, until they are cleared or the agent is idle.

import { carryOver, isCarriedOver, takeOver } from '../base/carry-over.js';
import { clock } from '../base/native-clock.js';
import { refuse } from '../base/util.js';
import type { NetworkEntry } from '../capture/network-entry.js';
import type { Mocker, Sending } from '../capture/network.js';
import type { Call, Page } from '../page/page.js';
import { isIdleSince, whenIdle } from '../watch/idle-agent.js';
import { Badge } from './badge.js';
import { answerFetch } from './fetch.js';
import { fits } from './glob.js';
import { type Asked, askedOf, operationOf } from './request.js';
import type { Rule } from './rule.js';
import { answerXhr } from './xhr.js';

const MEMORY = 'mocks';
const MOST_RULES = 50;
const EXPIRED = 'They expired after 10 minutes with no call';

interface Carried {
  rules: Rule[];
  usedAt: number;
}

const isSame = (one: Rule, other: Rule): boolean =>
  one.url === other.url && one.method === other.method && one.operation === other.operation;

class Mocks implements Mocker {
  readonly #page: Page;
  /** The newest first, which is the one that answers. */
  #rules: Rule[] = [];
  #badge?: Badge;
  #inForce?: AbortController;
  #carriedUse = 0;
  /** Why they ended, where the agent did not end them, and the clients that know. */
  ending?: { why: string; told: WeakSet<object> };

  constructor(page: Page) {
    this.#page = page;
    this.#takeOver();
    page.stop.addEventListener('abort', () => this.#keep([]));
  }

  get rules(): readonly Rule[] {
    return this.#rules;
  }

  #takeOver(): void {
    const { rules = [], usedAt = 0 } = takeOver<Carried>(MEMORY) ?? {};
    this.#carriedUse = usedAt;
    if (rules.length && isIdleSince(usedAt)) this.#end(EXPIRED);
    else this.#keep(this.#page.host.allows('mockNetwork') ? rules : []);
  }

  #carry(): void {
    carryOver(MEMORY, { rules: this.#rules, usedAt: Math.max(this.#carriedUse, this.#page.usedAt ?? 0) });
  }

  canOutlastReload(): boolean {
    this.#carry();
    return isCarriedOver(MEMORY) && !!takeOver(MEMORY);
  }

  #keep(rules: Rule[]): void {
    this.#rules = rules;
    if (!rules.length) {
      this.#inForce?.abort();
      return void (this.#inForce = undefined);
    }
    this.#badge ??= new Badge(() => this.#end('The person ended them'));
    const count = rules.length === 1 ? '1 mock' : `${rules.length} mocks`;
    this.#badge.show(`An agent fakes requests here (${count}). Click to end`, rules.map(({ url }) => url).join('\n'));
    if (!this.#inForce) this.#comeIntoForce((this.#inForce = new AbortController()).signal);
  }

  #comeIntoForce(signal: AbortSignal): void {
    const { network, host, lifecycle } = this.#page;
    [network.mocker, this.ending] = [this, undefined];
    const unsubscribe = host.onChange(() => host.allows('mockNetwork') || this.#end('mockNetwork was switched off'));
    signal.addEventListener('abort', () => {
      unsubscribe();
      delete network.mocker;
      this.#badge?.hide();
    });
    lifecycle.addEventListener('pagehide', () => this.#carry(), { signal });
    whenIdle(this.#page, this.#carriedUse || clock.wallTime(), signal, () => this.#end(EXPIRED));
  }

  /** A document that comes back from the browser's cache has missed what was done in the others. */
  comeBack(): void {
    this.#takeOver();
  }

  #end(why: string): void {
    this.#keep([]);
    this.ending = { why, told: new WeakSet() };
  }

  /** Gives the rule whose place it takes. One with `times` goes in front of a lasting one. */
  add(rule: Rule): Rule[] {
    const replaced = this.#rules.filter((old) => isSame(old, rule) && !(rule.times && !old.times));
    if (this.#rules.length - replaced.length >= MOST_RULES)
      throw refuse(`A tab has at most ${MOST_RULES} mocks. Clear some`);
    this.#keep([rule, ...this.#rules.filter((old) => !replaced.includes(old))]);
    return replaced;
  }

  remove(isMeant: (rule: Rule) => boolean): Rule[] {
    const removed = this.#rules.filter(isMeant);
    this.#keep(this.#rules.filter((rule) => !removed.includes(rule)));
    return removed;
  }

  #candidates(asked: Asked | undefined): Rule[] {
    if (!asked || !this.#page.host.allows('mockNetwork')) return [];
    return this.#rules.filter(({ url, method = asked.method }) => method === asked.method && fits(url, asked.url));
  }

  #take(asked: Asked, body: unknown, entry?: NetworkEntry): Rule | undefined {
    const rule = this.#candidates(asked).find(({ operation }) => !operation || operation === operationOf(asked, body));
    if (!rule) return undefined;
    if (++rule.hits === rule.times) this.remove((one) => one === rule);
    if (entry) entry.mocked = true;
    if (entry && !rule.answer && !rule.fail) entry.delayedOnly = true;
    return rule;
  }

  fetch(args: unknown[], proceed: () => unknown, entry?: NetworkEntry): unknown {
    const [input, init] = args as [unknown, RequestInit | null | undefined];
    const request = input instanceof Request ? input : undefined;
    const asked = askedOf(
      init?.method ?? request?.method ?? 'GET',
      request?.url ?? input,
      init?.headers ?? request?.headers,
    );
    const candidates = this.#candidates(asked);
    if (!asked || !candidates.length) return proceed();
    const answer = (body: unknown): unknown => {
      const rule = this.#take(asked, body, entry);
      return rule ? answerFetch(rule, args, asked.url, proceed) : proceed();
    };
    const mustRead = !init?.body && request?.bodyUsed === false && candidates.some(({ operation }) => operation);
    return mustRead ? request.clone().text().then(answer) : answer(init?.body);
  }

  send(sending: Sending, proceed: () => unknown, entry?: NetworkEntry): unknown {
    const asked = askedOf(sending.opened[0], sending.opened[1]);
    const rule = asked && this.#take(asked, sending.body, entry);
    return rule ? answerXhr(rule, sending, asked.url, proceed) : proceed();
  }
}

const byPage = new WeakMap<Page, Mocks>();

export function mocksOf(page: Page): Mocks {
  const known = byPage.get(page);
  if (known) return known;
  const mocks = new Mocks(page);
  byPage.set(page, mocks);
  addEventListener('pageshow', ({ persisted }) => persisted && mocks.comeBack(), { signal: page.stop });
  return mocks;
}

/** For `meanwhile`, once for each client. */
export function takeEndOfMocks({ page, client }: Call): string | undefined {
  const { ending } = mocksOf(page);
  if (!ending || ending.told.has(client)) return undefined;
  ending.told.add(client);
  return ending.why;
}
