// A request's headers and bodies as they may leave the page.

import { ours, theirs } from '../base/authorship.js';
import { clip, mask, REDACTED } from '../base/mask.js';
import { type Fields, isRecord } from '../base/util.js';
import type { Exchange, Message } from '../capture/bodies.js';
import type { NetworkEntry } from '../capture/network-entry.js';
import type { Page } from '../page/page.js';
import { redactBody } from '../privacy/bodies.js';
import { namesSecret } from '../privacy/names.js';
import { scrub } from '../privacy/redact.js';

/** Where a body was cut, a secret may have been cut with it, and would not be recognised. */
const UNSAFE_TAIL = 4096;
const MOST_GRAPHQL_ERRORS = 3;

function bodyOf({ type, size, text, isCut }: Message, hasFailed?: boolean): string {
  if (text === undefined)
    return `[not kept: ${clip(type, 100) || 'binary'}, ${size ? `${size} bytes` : 'size unknown'}]`;
  const shown = redactBody(text, type, hasFailed);
  if (!isCut) return mask(shown);
  return `${mask(shown).slice(0, -UNSAFE_TAIL)}… [cut: ${clip(type, 100)}, ${size ? `${size} bytes in all` : 'longer, or still arriving'}]`;
}

const headersOf = ({ headers }: Message): Fields =>
  Object.fromEntries(
    headers.map(([name, value]) => [name, namesSecret(name) || /(^|-)key$/.test(name) ? REDACTED : scrub(value, 1000)]),
  );

function graphqlErrorsIn({ url }: NetworkEntry, { request, response }: Exchange): string[] | undefined {
  const text = response?.text ?? '';
  if (!text.includes('"errors"')) return undefined;
  const isAsked =
    /graphql|gql|[?&]query=/i.test(url) || /"(query|operationName|persistedQuery)"/.test(request?.text ?? '');
  let messages: unknown[];
  try {
    const answers = [JSON.parse(text) as unknown]
      .flat()
      .filter(isRecord)
      .filter((answer) => isAsked || 'data' in answer);
    messages = answers.flatMap(({ errors }) =>
      Array.isArray(errors) ? errors.filter(isRecord).map(({ message }) => message) : [],
    );
  } catch {
    messages = isAsked ? [/"errors"\s*:\s*\[\s*\{\s*"message"\s*:\s*"((?:\\.|[^"\\])*)"/.exec(text)?.[1]] : [];
  }
  const texts = messages.filter((message) => typeof message === 'string').slice(0, MOST_GRAPHQL_ERRORS);
  return texts.length ? texts.map((message) => scrub(message, 150)) : undefined;
}

async function exchangeOf({ host, network }: Page, id: number): Promise<Exchange | undefined> {
  const exchange = network.exchanges.get(id);
  await Promise.all(
    [exchange?.request?.reading, exchange?.response?.reading].filter((reading) => reading !== undefined),
  );
  return host.allows('readBodies') ? exchange : undefined;
}

/** A GraphQL server answers a failure with status 200. */
export function graphqlErrorsOf({ host, network }: Page, entry: NetworkEntry): string[] | undefined {
  const exchange = host.allows('readBodies') ? network.exchanges.get(entry.id) : undefined;
  return exchange && graphqlErrorsIn(entry, exchange);
}

/** Resolves once the bodies that are on their way have come, or `patience` has. */
export async function bodiesRead(page: Page, entries: NetworkEntry[], patience: () => Promise<void>): Promise<void> {
  const unread = entries.filter(({ id }) => {
    const response = page.network.exchanges.get(id)?.response;
    return response?.reading && response.text === undefined;
  });
  if (unread.length) await Promise.race([Promise.all(unread.map(({ id }) => exchangeOf(page, id))), patience()]);
}

export async function detailsOf(page: Page, entry: NetworkEntry): Promise<Fields> {
  const exchange = await exchangeOf(page, entry.id);
  const { request, response } = exchange ?? {};
  const why = entry.isLoad
    ? 'the browser made this request itself'
    : 'readBodies was off at the time, or newer ones have taken their room';
  return {
    graphqlErrors: graphqlErrorsOf(page, entry),
    requestHeaders: request && theirs(headersOf(request)),
    requestBody: request && bodyOf(request, false),
    responseHeaders: response && theirs(headersOf(response)),
    responseBody: response && bodyOf(response, entry.status >= 400 || undefined),
    note: request ? undefined : ours(`Its headers and bodies were not kept: ${why}`),
  };
}
