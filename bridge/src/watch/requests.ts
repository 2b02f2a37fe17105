// Follows what an act asks of servers, workers and the browser.

import { clip } from '../base/mask.js';
import { clock } from '../base/native-clock.js';
import { patchNative } from '../base/patch.js';
import type { NetworkEntry } from '../capture/network-entry.js';
import type { Page } from '../page/page.js';
import { enter } from './cause.js';
import type { Work } from './work.js';

/** A message to a socket or a worker may have no answer. */
const PATIENCE = { socket: 250, worker: 1000, stream: 1000 };

/** Times and random numbers in a URL only get it past caches. */
const identityOf = ({ method, url }: NetworkEntry): string => `${method} ${url.replace(/\d*\.\d{6,}|\d{9,}/g, '')}`;

export const describeRequest = ({ host }: Page, { method, url }: NetworkEntry): string =>
  host.allows('readDiagnostics') ? `${method} ${clip(url, 150)}` : 'a request';

/** Returns the list of the act's requests, which grows until `stop`. */
export function followRequests(page: Page, work: Work, stop: AbortSignal): NetworkEntry[] {
  const { network } = page;
  const ours: NetworkEntry[] = [];
  const earlier = [...network.ring.entries];
  let polled: Set<string> | undefined;

  network.observer = (entry, xhr) => {
    // One that comes from nowhere is polling if it has been made before.
    const known = work.causeNow();
    const isPolled = (): boolean => (polled ??= new Set(earlier.map(identityOf))).has(identityOf(entry));
    const cause = known === 'message' && work.hasAsked ? 'act' : (known ?? (isPolled() ? 'background' : 'act'));
    if (xhr) work.sources.set(xhr, cause);
    const end = cause === 'act' ? work.begin(describeRequest(page, entry)) : undefined;
    if (end) {
      ours.push(entry);
      work.effects++;
      work.lastShown = clock.now();
      work.hasAsked = true;
    }
    return () => {
      if (stop.aborted) return;
      end?.();
      enter(cause);
    };
  };
  stop.addEventListener('abort', () => delete network.observer);
  return ours;
}

/** Holds the act for something that may never end, but for no longer than `patience`. */
export function beginBriefly(work: Work, description: string, patience: number): () => void {
  const end = work.begin(description);
  const timer = clock.startTimer(end, patience);
  return () => {
    clock.stopTimer(timer);
    end();
  };
}

/** The browser's promises that apps wait for between a request and what they draw. */
export function followPromises(work: Work, stop: AbortSignal): void {
  function follow(owner: object | undefined, methods: string, description: string, patience?: number): void {
    for (const method of methods.split(' ').filter((name) => owner && name in owner)) {
      patchNative(owner as Record<string, unknown>, method, stop, (proceed) => {
        const cause = work.causeNow() ?? (patience ? undefined : work.likelyCause);
        const promise = proceed() as Promise<unknown>;
        if (!cause) return promise;
        const end =
          cause !== 'act' ? undefined : patience ? beginBriefly(work, description, patience) : work.begin(description);
        return promise.finally(() => {
          end?.();
          if (!stop.aborted) enter(cause);
        });
      });
    }
  }
  follow(Response.prototype, 'json text blob arrayBuffer bytes formData', "a response's body");
  follow(ReadableStreamDefaultReader.prototype, 'read', 'a stream', PATIENCE.stream);
  follow(window.CacheStorage?.prototype, 'open match', 'the cache');
  follow(window.Cache?.prototype, 'match put', 'the cache');
  follow(window.Clipboard?.prototype, 'writeText write', 'the clipboard', PATIENCE.worker);
  follow(Blob.prototype, 'text arrayBuffer', 'reading a file');
  follow(
    window.SubtleCrypto?.prototype,
    'digest encrypt decrypt sign verify deriveBits deriveKey importKey',
    'cryptography',
  );
}

/** The next message from a socket or a worker that the act wrote to is taken for the answer. */
export function followChannels(work: Work, stop: AbortSignal): void {
  const expectAnswer =
    (description: string, patience: number) => (proceed: () => unknown, _args: unknown[], self: unknown) => {
      const outcome = proceed();
      const channel = self as EventTarget;
      if (work.causeNow() !== 'act') return outcome;
      work.hasAsked = true;
      work.sources.set(channel, 'act');
      const end = beginBriefly(work, description, patience);
      const onAnswer = (): void => {
        work.sources.delete(channel);
        end();
      };
      channel.addEventListener('message', onAnswer, { once: true, signal: stop });
      return outcome;
    };
  patchNative(WebSocket.prototype, 'send', stop, expectAnswer("a socket's answer", PATIENCE.socket));
  patchNative(Worker.prototype, 'postMessage', stop, expectAnswer("a worker's answer", PATIENCE.worker));
  // The answer comes on another channel, if at all.
  patchNative(window.BroadcastChannel?.prototype, 'postMessage', stop, (proceed) => {
    work.hasAsked ||= work.causeNow() === 'act';
    return proceed();
  });
}
