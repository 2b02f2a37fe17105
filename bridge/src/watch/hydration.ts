// A page that a server rendered looks ready before its scripts have taken it over, and loses what is done to it.

import { clock } from '../base/native-clock.js';
import { sinceScriptsRan } from '../base/waiting.js';
import { isElement, matches, parentNodeOf } from '../read/dom.js';
import { fiberOf, rootIn } from '../read/react.js';
import { isDevOverlay, lineage, wholePage } from '../read/tree.js';
import { isLoadedLater } from '../source/own-code.js';

/**
 * `certain` is worth an error. So is `waking`, where scripts are still loading or are at work on it. A page that is only
 * `likely` to be waiting may as well be plain HTML.
 */
export type Dormancy = 'waking' | 'certain' | 'likely' | undefined;

/** Attributes that stay until the part is hydrated. */
const DORMANT = '[ssr][client],[defer-hydration],[data-server-rendered],[ngh]';
/** The comments with which servers mark fragments, boundaries and joined texts. */
const SERVER_MARK = /^(\[[!\d]*|\$[?!]?| |#)$/;
const MOUNT_POINT = '#root,#app,[id^=__]';
/** After this long, a page with marks is taken to be static, and one with only a mount point after the shorter time. */
const PATIENCE = { marks: 10_000, mountPoint: 1500 };
const MOST_NODES = 5000;

/** Frameworks hang their own fields on the nodes that they have taken over. */
const isAlive = (node: Node): boolean =>
  Reflect.ownKeys(node).some((key) => typeof key === 'symbol' || /^[_$]/.test(key));

/** A dev server's own tools come alive before the app does, and a framework marks the files that it has asked for. */
const isAside = (node: Node): boolean =>
  isElement(node) && lineage(node).some((one) => isDevOverlay(one) || matches(one, 'script,link,style'));

/** A dev server's modules come one after another, long after the document's own scripts have run. */
function sinceLastScript(): number {
  const loads = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const last = loads.findLast(({ initiatorType, name }) => initiatorType === 'script' && !isLoadedLater(name));
  return clock.now() - (last?.responseEnd ?? 0);
}

/** React takes over a root, and then each Suspense boundary, in a step of its own. */
function awaitsReact(line: Element[]): boolean {
  const root = [...line, document].map(rootIn).find(Boolean);
  if (!root) return false;
  if (root.current?.memoizedState?.isDehydrated) return true;
  const owned = line.findIndex((element) => fiberOf(element) ?? rootIn(element));
  const top = line[owned - 1];
  let depth = 0;
  for (const node of top ? (parentNodeOf(top)?.childNodes ?? []) : []) {
    if (node === top) break;
    if (node instanceof Comment) depth += node.data === '$' ? 1 : node.data === '/$' ? -1 : 0;
  }
  return depth > 0;
}

export function dormancyOf(element: Element): Dormancy {
  const line = lineage(element);
  const age = sinceScriptsRan();
  const certain = document.readyState === 'complete' ? 'certain' : 'waking';
  if (awaitsReact(line)) return 'waking';
  if (line.some((one) => matches(one, DORMANT))) return certain;
  if (age > PATIENCE.marks || line.some(isAlive) || !document.scripts.length) return undefined;
  const walker = document.createTreeWalker(wholePage(), NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_COMMENT);
  let isMarked = false;
  for (let node, seen = 0; (node = walker.nextNode()) && seen < MOST_NODES; seen++) {
    if (isAlive(node) && !isAside(node)) return undefined;
    isMarked ||= node instanceof Comment && SERVER_MARK.test(node.data);
  }
  if (isMarked) return certain;
  const isMountPoint = (one: Element): boolean =>
    matches(one, MOUNT_POINT) || (one === wholePage() && one === element && !!one.querySelector(MOUNT_POINT));
  return Math.min(age, sinceLastScript()) < PATIENCE.mountPoint && line.some(isMountPoint) ? 'likely' : undefined;
}
