// The events that a person's own hand makes.

import type { Page } from '../page/page.js';
import { isElement } from '../read/dom.js';
import { isDevOverlay } from '../read/tree.js';
import { heldCause } from '../watch/cause.js';

export type Listen = <Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
) => void;

const elementsIn = (event: Event): Element[] =>
  event.composedPath().filter((one) => one instanceof Node && isElement(one));

export const targetOf = (event: Event): Element => elementsIn(event)[0] ?? document.documentElement;

/** In an opened page an agent's input is trusted too. A dev server's overlay is no part of the app. */
const isPersons = (event: Event): boolean =>
  event.isTrusted && heldCause() !== 'act' && !elementsIn(event).some((one) => isDevOverlay(one));

/** What a listener throws does not reach the app. */
export const listening =
  (page: Page, stop: AbortSignal): Listen =>
  (type, listener) =>
    addEventListener(type, (event) => void (isPersons(event) && page.errors.quietly(() => listener(event))), {
      capture: true,
      signal: stop,
    });
