// Keeps requests' headers and the start of their text bodies, while the page allows that. They are redacted when read.

import { mask } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import type { Host } from '../host/host.js';

const LONGEST = 65_536;
const MOST_KEPT = 8 << 20;
/** Of a larger body not even the start is read. */
const LARGEST_READ = 1 << 20;
/** While we read a copy, the app's own cancel waits for ours. So a body that is slow to end counts as a stream. */
const LONGEST_READING = 1000;
const TEXT = /^$|^text\/|json|xml|urlencoded|graphql/;
const STREAM = /stream|ndjson|jsonl|json-seq|multipart/;

/** A request or a response. */
export interface Message {
  headers: [string, string][];
  type: string;
  size?: number;
  text?: string;
  isCut?: boolean;
  reading?: Promise<void>;
}

export type Side = 'request' | 'response';

export interface Exchange extends Partial<Record<Side, Message>> {
  /** In characters. */
  weight: number;
}

export interface Bodies {
  /** By the request's id, oldest first. */
  kept: Map<number, Exchange>;
  /** `body` is what `fetch` or XHR takes, or the `Request` or `Response` to read it from. */
  keep(id: number, side: Side, headers: HeadersInit | undefined, body: unknown): void;
}

/** A field that is given several times has a list of its values. */
function fieldsOf(form: FormData): object {
  const valuesOf = (name: string): string[] =>
    form.getAll(name).map((value) => (typeof value === 'string' ? value : `[${value.name}, ${value.size} bytes]`));
  const fields = Array.from(new Set(form.keys()), (name) => [name, valuesOf(name)] as const);
  return Object.fromEntries(fields.map(([name, values]) => [name, values.length > 1 ? values : values[0]]));
}

export function keepBodies(host: Host, stop: AbortSignal): Bodies {
  const kept = new Map<number, Exchange>();
  let total = 0;

  /** Drops the oldest until the rest fit. The list of requests has no more than 500. */
  function trim(most: number): void {
    for (const [id, { weight }] of kept) {
      if (total <= most && kept.size <= 500) break;
      total -= weight;
      kept.delete(id);
    }
  }
  stop.addEventListener(
    'abort',
    host.onChange(() => host.allows('readBodies') || trim(-1)),
  );

  function weigh(id: number, { length }: string): void {
    const exchange = kept.get(id);
    if (!exchange) return;
    exchange.weight += length;
    total += length;
    trim(MOST_KEPT);
  }

  function store(id: number, message: Message, text: string, isCut = text.length > LONGEST): void {
    // A copy, since a slice would keep all of the original alive.
    weigh(id, (message.text = structuredClone(mask(text.slice(0, LONGEST)))));
    message.isCut = isCut;
  }

  async function read(id: number, message: Message, decoder: TextDecoder, copy: Body): Promise<void> {
    const reader = (copy.body as ReadableStream<Uint8Array>).getReader();
    let [text, isCut] = ['', false];
    const giveUp = (): void => {
      isCut = true;
      reader.cancel().catch(() => undefined);
    };
    const timer = clock.startTimer(giveUp, LONGEST_READING);
    try {
      for (let part; !isCut && !(part = await reader.read()).done;)
        if ((text += decoder.decode(part.value, { stream: true })).length > LONGEST) giveUp();
    } catch {
      isCut = true;
    }
    clock.stopTimer(timer);
    store(id, message, text, isCut);
  }

  return {
    kept,
    keep(id, side, given, body) {
      const headers = new Headers(given);
      const {
        size,
        byteLength,
        type: ownType,
      } = (body instanceof Response ? {} : (body ?? {})) as Partial<Blob & ArrayBuffer>;
      const type = headers.get('content-type') ?? ownType ?? '';
      const message: Message = {
        headers: [...headers],
        type,
        size: Number(headers.get('content-length') ?? size ?? byteLength),
      };
      kept.set(id, { weight: 0, ...kept.get(id), [side]: message });
      weigh(id, String(message.headers));
      if (body instanceof FormData) body = JSON.stringify(fieldsOf(body));
      if (body instanceof URLSearchParams) [body, message.type] = [String(body), 'urlencoded'];
      if (body instanceof Blob) body = new Response(body);
      if (body instanceof Response || body instanceof Request) {
        if (!body.body) message.text = '';
        else if (TEXT.test(type) && !STREAM.test(type) && !(Number(message.size) > LARGEST_READ)) {
          // A script's request is always UTF-8.
          const charset = body instanceof Response ? /charset="?([\w-]+)/i.exec(type)?.[1] : undefined;
          message.reading = read(id, message, new TextDecoder(charset), body.clone());
        }
      } else if (typeof (body ??= '') === 'string') {
        message.size = body.length;
        if (message.size <= LARGEST_READ && (side === 'request' || TEXT.test(type))) store(id, message, body);
      }
    },
  };
}
