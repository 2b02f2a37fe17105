// What Next's client and its server say to each other. Its client may speak only once, before our other code has loaded.

import { patch } from '../base/patch.js';

const SOCKET = /\/_next\/(webpack-)?hmr\b/;
const MOST_MISSED = 50;

export type Frame = [way: 'sent' | 'heard', data: unknown];

export interface HotSocket {
  /** Those from before there was a listener. */
  missed: Frame[];
  listener?: (frame: Frame) => void;
}

export function captureHotSocket(stop: AbortSignal): HotSocket {
  const hot: HotSocket = { missed: [] };
  let known: unknown;
  function note(...frame: Frame): void {
    if (hot.listener) hot.listener(frame);
    else if (hot.missed.push(frame) > MOST_MISSED) hot.missed.shift();
  }
  patch(WebSocket.prototype, 'send', stop, (proceed, [data], self) => {
    const socket = self as WebSocket;
    if (socket !== known && SOCKET.test(socket.url)) {
      known = socket;
      // Ahead of Next's own listener.
      socket.addEventListener('message', ({ data }) => note('heard', data), { capture: true, signal: stop });
    }
    if (socket === known) note('sent', data);
    return proceed();
  });
  return hot;
}
