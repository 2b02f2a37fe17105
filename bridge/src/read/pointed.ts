// What the person has pointed at, which the selector `pointed` means.

import { whileConnected } from '../page/connection-state.js';
import { isConnected } from './dom.js';

export interface Pointed {
  element?: WeakRef<Element>;
  /** It finds the element again, once an edit has replaced it or the page has reloaded. */
  selector: string;
  path: string;
  /** The tags of the clients that know of it. */
  toldTo: string[];
}

export const pointing = whileConnected((): { current?: Pointed } => ({}));

export const isPointedSelector = (selector: string): boolean => /^\s*\[?pointed\]?\s*$/i.test(selector);

export function pointedElements(query: (selector: string) => Element[]): Element[] {
  const { current } = pointing();
  const element = current?.element?.deref();
  if (element && isConnected(element)) return [element];
  const found = current?.path === location.pathname ? query(current.selector) : [];
  return found.length === 1 ? found : [];
}
