// The dev server's link to the relay. It dials again quietly, and never keeps the process alive.

import WebSocket from 'ws';
import { type Fields, isRecord, messageOf } from '../base/util.js';
import { askUntilFresh } from '../wire/clearance.js';
import { parseFrame } from '../wire/frame.js';
import { type Login, startLogin } from '../wire/login.js';
import { readCredentials } from './project.js';

/** No web page can send it. */
const ORIGIN = 'wu-mcp://peer';
const INTRODUCTION = { features: ['dev-server/1'] };
const RETRY = 400;
/** After a relay that is too old, or has another token. */
const RETRY_WHEN_REFUSED = 5000;
const LOGIN_TIMEOUT = 5000;
/** Progress keeps a call alive, also under the shortest time-out that people set. */
const PROGRESS_EVERY = 500;
const LARGEST_FRAME = 1 << 20;

export interface Party {
  /** Called after each login. */
  onLinked(): void;
  /** Gives nothing for a command that it does not know. */
  run(command: string, params: Fields, signal: AbortSignal): Promise<Fields | undefined>;
}

/** Runs the commands that come on one socket. */
function serve(party: Party, send: (frame: Fields) => void, closed: AbortSignal): (frame: Fields) => void {
  const calls = new Map<unknown, { cancel: AbortController; onGo?: (left: number) => void }>();
  closed.addEventListener('abort', () => calls.forEach(({ cancel }) => cancel.abort()));

  async function answer(id: string, command: string, params: Fields): Promise<void> {
    const cancel = new AbortController();
    const ask = (): Promise<number> =>
      new Promise((onGo) => {
        calls.set(id, { cancel, onGo });
        cancel.signal.addEventListener('abort', () => onGo(Infinity));
        send({ type: 'ask', id });
      });
    let progress = 0;
    const beat = setInterval(() => send({ type: 'progress', id, progress: ++progress }), PROGRESS_EVERY).unref();
    try {
      // A dev server that was busy building may read a command long after its caller gave up.
      await askUntilFresh(ask);
      cancel.signal.throwIfAborted();
      const result = await party.run(command, params, cancel.signal);
      send(result ? { id, result } : { id, error: `Unknown command: ${command.slice(0, 100)}` });
    } catch (error) {
      if (!cancel.signal.aborted) send({ id, result: { error: messageOf(error) } });
    } finally {
      clearInterval(beat);
      calls.delete(id);
    }
  }

  return ({ type, id, command, params, left }) => {
    if (type === 'cancel') calls.get(id)?.cancel.abort();
    else if (type === 'go') calls.get(id)?.onGo?.(Number(left));
    else if (typeof id === 'string' && typeof command === 'string' && !calls.has(id))
      void answer(id, command, isRecord(params) ? params : {});
  };
}

/** Gives what sends a frame. With no relay, that does nothing. */
export function keepLinked(project: string, party: Party, stop: AbortSignal): (frame: Fields) => void {
  let sendIfLinked: ((frame: Fields) => void) | undefined;
  const dialAfter = (ms: number): void => void setTimeout(dial, ms).unref();

  function dial(): void {
    if (stop.aborted) return;
    let credentials;
    try {
      // Read each time, so that running `init` needs no restart.
      credentials = readCredentials(project);
    } catch {
      return dialAfter(RETRY * 2);
    }
    const socket = new WebSocket(credentials.url, {
      origin: ORIGIN,
      perMessageDeflate: false,
      maxPayload: LARGEST_FRAME,
      finishRequest: (request) => request.on('socket', (tcp) => tcp.unref()).end(),
    });
    const closed = new AbortController();
    const send = (frame: Fields): void => socket.send(JSON.stringify(frame), () => {});
    const handle = serve(party, send, closed.signal);
    const patience = setTimeout(() => socket.terminate(), LOGIN_TIMEOUT).unref();
    let login: Login | undefined;

    stop.addEventListener('abort', () => socket.terminate(), { signal: closed.signal });
    socket.on('error', () => {});
    socket.on('open', () => (login = startLogin(credentials.token, 'peer', INTRODUCTION, send)));
    socket.on('message', (data) => {
      const frame = parseFrame((data as Buffer).toString());
      if (!frame) return;
      if (!login) return handle(frame);
      try {
        if (!login.handle(frame)) return;
      } catch {
        return socket.terminate();
      }
      clearTimeout(patience);
      [login, sendIfLinked] = [undefined, send];
      party.onLinked();
    });
    socket.on('close', () => {
      clearTimeout(patience);
      closed.abort();
      sendIfLinked = undefined;
      dialAfter(login ? RETRY_WHEN_REFUSED : RETRY);
    });
  }

  dial();
  return (frame) => sendIfLinked?.(frame);
}
