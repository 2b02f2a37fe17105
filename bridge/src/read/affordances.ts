// What a person can do with an element beyond what its role says. This goes by its listeners, by handler properties,
// by the fields that frameworks hang on a node, and by looks.

import { builtIn } from '../base/util.js';
import { within } from './dom.js';
import { canScroll, extentOf } from './scroll-extent.js';
import { matchingNear, parentOf, wholePage } from './tree.js';
import { listenersOf } from './wiring.js';

export type Affordance = 'clickable' | 'dblclick' | 'contextmenu' | 'draggable' | 'droppable';

const HANDLERS = new Map<string, Affordance>([
  ['click', 'clickable'],
  ['mousedown', 'clickable'],
  ['pointerdown', 'clickable'],
  ['dblclick', 'dblclick'],
  ['doubleclick', 'dblclick'],
  ['contextmenu', 'contextmenu'],
  ['dragstart', 'draggable'],
  ['drop', 'droppable'],
]);
const DRAGGED = '[draggable=true],[aria-roledescription*=drag i],[aria-roledescription*=sort i]';
const GRABS = /grab|move|resize/;
const ZONE = /drop-?(zone|area|target|pable)/i;
const MOST_DRAGGED = 200;
/** An element that listens and holds more than this, with controls among them, listens on their behalf. */
const LARGEST_TARGET = 20;

const affordanceOf = (handler: string): Affordance | undefined =>
  HANDLERS.get(handler.replace(/^(on|_+)|Once$|Capture$/g, '').toLowerCase());

/** A library's own object on a list, with methods for both ends of a drag. A framework's props are a plain object. */
const isSorter = (value: unknown): boolean =>
  typeof value === 'object' &&
  !!value &&
  Object.getPrototypeOf(value) !== Object.prototype &&
  [/dragstart$/i, /drop$/i].every((method) => Object.keys(value).some((name) => method.test(name)));

const isReactRoot = (element: Element): boolean =>
  Object.keys(element).some((key) => key.startsWith('_reactListening'));

function byFields(element: Element, found: Set<Affordance>): void {
  for (const key of Reflect.ownKeys(element)) {
    // A node's fiber holds no handlers, and a root has listeners for everything.
    if (typeof key === 'string' && /^(__react(Fiber|Container)|_reactListening|\d)/.test(key)) continue;
    const value: unknown = Object.getOwnPropertyDescriptor(element, key)?.value;
    const names = typeof value === 'object' && value && !Array.isArray(value) ? Object.keys(value) : [];
    for (const name of names) {
      const affordance = affordanceOf(name);
      if (affordance && Object.getOwnPropertyDescriptor(value, name)?.value) found.add(affordance);
    }
    const own = typeof key === 'string' && value ? affordanceOf(key) : undefined;
    if (own) found.add(own);
    if (names.length && isSorter(value)) found.add('droppable');
  }
}

function byListeners(element: Element, found: Set<Affordance>): void {
  const listeners = listenersOf(element);
  if (!listeners.length || isReactRoot(element)) return;
  const isDelegate =
    Element.prototype.getElementsByTagName.call(element, '*')[LARGEST_TARGET] &&
    Element.prototype.querySelector.call(element, 'a[href],button,input,[tabindex]');
  for (const { type } of listeners) if (!isDelegate || type === 'drop') found.add(HANDLERS.get(type) as Affordance);
}

const sortsItsChildren = (element: Element | null): boolean =>
  !!element && Object.keys(element).some((key) => isSorter(Object.getOwnPropertyDescriptor(element, key)?.value));

/** `cursor` is the element's own, where it differs from its parent's. `subject` is safe to read. */
export function affordancesOf(element: Element, subject: Element, cursor: string, isInZone: boolean): Set<Affordance> {
  const found = new Set<Affordance>();
  const html = subject as HTMLElement;
  if (cursor === 'pointer') found.add('clickable');
  // React sets `onclick` on whatever has an onClick, but also on the containers that it renders into.
  if (html.onclick && !isReactRoot(element)) found.add('clickable');
  if (html.ondblclick) found.add('dblclick');
  if (html.oncontextmenu) found.add('contextmenu');
  if (html.ondrop) found.add('droppable');
  if (html.onmousedown ?? html.onpointerdown) found.add('clickable');
  if (html.ondragstart || (cursor && GRABS.test(cursor)) || (isInZone && sortsItsChildren(parentOf(element))))
    found.add('draggable');
  if (subject.hasAttributes()) {
    if (subject.hasAttribute('tabindex') && html.tabIndex >= 0) found.add('clickable');
    if (subject.getAttribute('draggable') === 'true') found.add('draggable');
    if (ZONE.test(subject.getAttribute('class') ?? '')) found.add('droppable');
  }
  byFields(element, found);
  byListeners(element, found);
  return found;
}

/** What holds draggable things, and its like: a board's columns. Libraries seldom mark those. */
export function likelyDropTargets(top: Element, isNarrowed: boolean): Set<Element> {
  const dragged = (isNarrowed && top === wholePage() ? matchingNear([document], DRAGGED) : within(top, DRAGGED)).slice(
    0,
    MOST_DRAGGED,
  );
  const holders = new Set(dragged.map(({ parentElement }) => parentElement).filter((holder) => holder !== null));
  const alike = (holder: Element): Element[] => {
    const className = builtIn(holder, 'className');
    const pool = className ? document.getElementsByClassName(className) : (parentOf(holder)?.children ?? []);
    return [...pool].filter(({ localName }) => localName === holder.localName).slice(0, MOST_DRAGGED);
  };
  return new Set([...holders].flatMap(alike));
}

/** Such as `scroll=120/9000`: how far it is scrolled, and how far it can be. */
export function scrollMarksOf(element: Element, style: CSSStyleDeclaration): string[] {
  if (!/auto|scroll/.test(style.getPropertyValue('overflow'))) return [];
  const axes = (['y', 'x'] as const).filter((axis) => canScroll(element, axis, style));
  return axes.map((axis) => {
    const { position, most } = extentOf(element, axis);
    return `${axis === 'x' ? 'scrollX' : 'scroll'}=${Math.round(position)}/${most}`;
  });
}
