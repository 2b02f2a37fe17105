// The files that a page hands to the browser to save.

import { patchNative } from '../base/patch.js';
import { is, isConnected } from '../read/dom.js';

export interface Download {
  name: string;
  url: string;
  /** Where the page made the file itself. */
  content?: Blob;
}

const MOST_KEPT = 100;

function contentOfDataUrl(url: string): Blob | undefined {
  const [, type = '', isBase64, data = ''] = /^data:([^,]*?)(;base64)?,(.*)$/s.exec(url) ?? [];
  try {
    const text = decodeURIComponent(data);
    return new Blob([isBase64 ? Uint8Array.from(atob(text), (one) => one.charCodeAt(0)) : text], { type });
  } catch {
    return undefined;
  }
}

/** Returns what gives the downloads that have begun, up to `stop`. */
export function noteDownloads(stop: AbortSignal): () => Download[] {
  const blobs = new Map<string, Blob>();
  const clicks = new Map<Event, Download>();
  patchNative(URL, 'createObjectURL', stop, (proceed, [source]) => {
    const url = proceed() as string;
    if (source instanceof Blob && blobs.size < MOST_KEPT) blobs.set(url, source);
    return url;
  });

  function note(click: Event): void {
    const link = click.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link?.href || !link.hasAttribute('download') || clicks.size >= MOST_KEPT) return;
    const isMade = /^(blob|data):$/.test(link.protocol);
    // The browser ignores the attribute on a link to another origin.
    if (!isMade && link.origin !== location.origin) return;
    clicks.set(click, {
      name: link.download || (!isMade && link.pathname.split('/').at(-1)) || 'download',
      url: link.href,
      content: link.protocol === 'data:' ? contentOfDataUrl(link.href) : blobs.get(link.href),
    });
  }
  addEventListener('click', note, { capture: true, signal: stop });
  // The link is often in no document.
  const listenOn = (proceed: () => unknown, _args: unknown[], self: unknown): unknown => {
    if (self instanceof Element && is(self, 'a') && !isConnected(self))
      self.addEventListener('click', note, { capture: true, signal: stop });
    return proceed();
  };
  patchNative(HTMLElement.prototype, 'click', stop, listenOn);
  patchNative(EventTarget.prototype, 'dispatchEvent', stop, listenOn);
  return () => [...clicks].filter(([click]) => !click.defaultPrevented).map(([, download]) => download);
}
