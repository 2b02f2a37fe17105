import { describeElement } from '../base/util.js';
import type { Lifecycle, Wu } from '../types.js';
import type { AppState } from './host.js';

interface App {
  lifecycle: Lifecycle;
  container?: HTMLElement;
  /** The lifecycle that is mounted; hot reload may have defined a newer one. */
  running?: Lifecycle;
  /** Mounts and unmounts of one app take turns. */
  turn: Promise<unknown>;
}

export interface Apps {
  define: Wu['define'];
  mount: Wu['mount'];
  unmount: Wu['unmount'];
  list: () => AppState[];
  release(): Promise<void>;
}

function findContainer(name: string, app: App, container?: string | Element): HTMLElement {
  const found =
    typeof container === 'string'
      ? document.querySelector(container)
      : (container ??
        (app.container?.isConnected ? app.container : null) ??
        document.querySelector(`[data-wu-app="${CSS.escape(name)}"]`) ??
        document.getElementById(name));
  if (found) return found as HTMLElement;
  throw new Error(
    typeof container === 'string' ? `Container not found: ${container}` : `App "${name}" needs a container`,
  );
}

async function stop(app: App): Promise<void> {
  if (app.container) await app.running?.unmount?.(app.container);
  app.running = undefined;
}

export function createApps(): Apps {
  const apps = new Map<string, App>();

  async function inTurn(name: string, work: (app: App) => Promise<void>): Promise<void> {
    const app = apps.get(name);
    if (!app) throw new Error(`App "${name}" is not defined. Defined: ${[...apps.keys()].join(', ') || 'none'}`);
    const done = app.turn.then(() => work(app));
    app.turn = done.catch(() => undefined);
    await done;
  }

  return {
    define(name, lifecycle) {
      if (typeof lifecycle?.mount !== 'function') throw new TypeError(`App "${name}" needs a mount function`);
      apps.set(name, Object.assign(apps.get(name) ?? { turn: Promise.resolve() }, { lifecycle }));
    },
    mount: (name, container) =>
      inTurn(name, async (app) => {
        const { lifecycle } = app;
        const element = findContainer(name, app, container);
        if (app.running === lifecycle && app.container === element) return;
        await stop(app);
        await lifecycle.mount(element);
        app.container = element;
        app.running = lifecycle;
      }),
    unmount: (name) => inTurn(name, stop),
    list: () =>
      [...apps].map(([name, { running, container }]) => {
        if (!running || !container) return { name, mounted: false };
        const selector = container.id ? `#${CSS.escape(container.id)}` : describeElement(container);
        return { name, mounted: true, container, selector };
      }),
    async release() {
      const stopping = [...apps.keys()].map((name) => inTurn(name, stop));
      apps.clear();
      await Promise.all(stopping);
    },
  };
}
