// One mock, from a call's arguments.

import { quote } from '../base/mask.js';
import { byteLength, refuse } from '../base/util.js';
import type { Args } from '../page/tool.js';
import { faultOf } from './glob.js';

const LONGEST_URL = 2000;
const LARGEST_BODY = 1_000_000;
const LONGEST_HEADERS = 16_000;
const LONGEST_DELAY = 300_000;
const WITHOUT_BODY = [204, 205, 304];
const REDIRECTS = [301, 302, 303, 307, 308];

export const RULE_ARGS = {
  url: 'name?',
  method: 'name?',
  operation: 'name?',
  status: 'number?',
  body: 'any?',
  headers: 'object?',
  delay: 'number?',
  fail: 'boolean?',
  times: 'number?',
} as const;

type Given = Args<typeof RULE_ARGS>;

export interface Answer {
  status: number;
  headers: [name: string, value: string][];
  /** Absent where the status allows none. */
  body?: string;
}

/** With neither `answer` nor `fail`, it only delays the real request. */
export interface Rule {
  url: string;
  method?: string;
  operation?: string;
  answer?: Answer;
  fail?: true;
  delay?: number;
  times?: number;
  hits: number;
}

function demandWithin(name: string, value: number | undefined, least: number, most: number): void {
  if (value !== undefined && !(Number.isInteger(value) && value >= least && value <= most))
    throw refuse(`"${name}" must be an integer from ${least} to ${most}`);
}

function headersOf(given: object): Headers {
  if (Array.isArray(given) || JSON.stringify(given).length > LONGEST_HEADERS)
    throw refuse(`"headers" must be an object of at most ${LONGEST_HEADERS} characters`);
  const headers = new Headers();
  for (const [name, value] of Object.entries(given) as [string, string | object][]) {
    if (/^set-cookie/i.test(name)) throw refuse('A mock cannot set a cookie. Use wu_storage');
    try {
      if (typeof value === 'object') throw new TypeError();
      headers.append(name, value);
    } catch {
      throw refuse(
        `The header ${quote(name, 60)} is not valid. A name has no spaces, and a value is one line of Latin text`,
      );
    }
  }
  return headers;
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

function answerOf({ status = 200, body: given = '', headers: named = {} }: Given): Answer {
  const [body, headers] = [typeof given === 'string' ? given : JSON.stringify(given), headersOf(named)];
  const size = byteLength(body);
  if (size > LARGEST_BODY) throw refuse(`The body has ${size} bytes, and the limit is ${LARGEST_BODY}`);
  if (REDIRECTS.includes(status) && headers.has('location'))
    throw refuse('An app never sees a redirect, since the browser follows it. Mock the answer that it leads to');
  if (WITHOUT_BODY.includes(status)) {
    if (body) throw refuse(`An answer with the status ${status} has no body`);
    return { status, headers: [...headers] };
  }
  if (body && !headers.has('content-type'))
    headers.set(
      'content-type',
      typeof given !== 'string' || isJson(body) ? 'application/json' : 'text/plain; charset=utf-8',
    );
  headers.set('content-length', String(size));
  return { status, headers: [...headers], body };
}

export function ruleOf(given: Given): Rule {
  const { status, body, headers, delay, fail, times } = given;
  const [url, method, operation] = [given.url, given.method?.toUpperCase(), given.operation].map(
    (text) => text?.trim() || undefined,
  );
  if (!url && !operation) throw refuse('A mock needs "url": a part of the URL, or a glob such as **/api/orders/*');
  const fault = url && (url.length > LONGEST_URL ? `is longer than ${LONGEST_URL} characters` : faultOf(url));
  if (fault) throw refuse(`The url ${quote(url, 100)} ${fault}`);
  if (method && !/^[A-Z-]{1,20}$/.test(method)) throw refuse('"method" must be one method, such as POST');
  if (operation && !/^\w{1,200}$/.test(operation)) throw refuse('"operation" must be a name alone, such as GetOrders');
  demandWithin('status', status, 200, 599);
  demandWithin('delay', delay, 0, LONGEST_DELAY);
  demandWithin('times', times, 1, 1000);
  const answers = (status ?? body ?? headers) !== undefined;
  if (answers && fail) throw refuse('A request that fails has no status, body or headers. Give "fail" or those');
  if (!answers && !fail && !delay) throw refuse('Say what the mock does: give "status", "body", "fail" or "delay"');
  const answer = answers ? answerOf(given) : undefined;
  return { url: url ?? '**', method, operation, answer, fail: fail || undefined, delay, times, hits: 0 };
}
