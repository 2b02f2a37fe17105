// After a reload, the app's first requests wait for the code that knows the tab's mocks.

import type { Mocker, Network } from './network.js';

export const isSynchronous = (opened: unknown[]): boolean => opened.length > 2 && !opened[2];

export function holdRequests(network: Network, loading: Promise<unknown>): void {
  const loaded = loading.catch(() => {}).then(() => network.mocker === gate && delete network.mocker);
  const gate: Mocker = {
    fetch: (args, proceed, entry) => loaded.then(() => network.mocker?.fetch(args, proceed, entry) ?? proceed()),
    send(sending, proceed, entry) {
      const { xhr, opened } = sending;
      if (isSynchronous(opened)) return proceed();
      const own = xhr as unknown as Record<string, ((...args: unknown[]) => unknown) | undefined>;
      let isHeld = true;
      function release(): void {
        isHeld = false;
        delete own.abort;
        delete own.open;
      }
      own.open = (...args) => (release(), own.open?.(...args));
      // The browser does not know that it was sent, and would tell nobody.
      own.abort = () => (release(), ['abort', 'loadend'].forEach((type) => xhr.dispatchEvent(new ProgressEvent(type))));
      void loaded.then(
        () => isHeld && (release(), network.mocker ? network.mocker.send(sending, proceed, entry) : proceed()),
      );
    },
  };
  network.mocker = gate;
}
